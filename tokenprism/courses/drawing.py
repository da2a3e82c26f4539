"""From a lesson to HTML: the same for the app and for the exported file."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from markupsafe import Markup

from tokenprism.courses import tasks
from tokenprism.courses.course import (
    KIND_NAMES,
    Course,
    Exercise,
    FigureLink,
    Kind,
    Lesson,
    Mistake,
    OutsideImage,
    PageLink,
    Part,
    Prose,
    Quote,
    fingerprint,
)
from tokenprism.courses.figure_texts import texts_of, with_texts
from tokenprism.courses.values import in_words, look_up
from tokenprism.errors import TokenprismError
from tokenprism.features.figure import Figure
from tokenprism.i18n import N_, language
from tokenprism.records.record import Record
from tokenprism.serving.links import LONGEST_LINK, address
from tokenprism.view.render import render

LONGEST_TEXT = 10_000
"""That a reader types into a figure."""
_LONGEST_QUOTE = 300

Compute = Callable[[int, Record], Figure]
"""Gives a record's figure. The number tells apart those of one drawing, as a place to keep each."""


class Drawing:
    """One reader's view of a course.

    With `compute_edited` the figures are live. `edits` then has the reader's texts, under `KEY/NAME` of a
    figure and its box.
    """

    def __init__(
        self, compute: Compute, compute_edited: Compute | None = None, edits: Mapping[str, str] | None = None
    ) -> None:
        self._compute, self._compute_edited, self._edits = compute, compute_edited, edits or {}
        self._figures: dict[tuple[str, bool], Figure | TokenprismError] = {}
        self._quotes = 0
        self.live = compute_edited is not None
        self.mistakes: list[Mistake] = []
        """Those that showed only in computing."""

    def course(
        self, course: Course, lessons: list[str], shown: Lesson | None = None, notice: str = ""
    ) -> str:
        """Around the HTML of `lessons`. With `shown`, that is one lesson, with buttons to its neighbours."""
        at = None if shown is None else [lesson.name for lesson in course.lessons].index(shown.name)
        return render(
            "courses/course.html",
            course=course,
            key=fingerprint(course.title),
            introduction=self._slides(course.introduction) if not at else [],
            lessons=lessons,
            at=at,
            notice=notice,
            live=self.live,
        )

    def lesson(self, lesson: Lesson, number: int) -> str:
        return render("courses/lesson.html", lesson=lesson, number=number, slides=self._slides(lesson))

    def _slides(self, lesson: Lesson) -> list[Markup]:
        return [self._prose(slide, editable=self.live) for slide in lesson.slides]

    def _prose(self, prose: Prose, *, editable: bool = False) -> Markup:
        return Markup("".join(self._part(part, editable) for part in prose))

    def _part(self, part: Part, editable: bool) -> str:
        match part:
            case str():
                return part
            case FigureLink():
                return self._figure_view(part, editable=editable)
            case Quote():
                return self._quote(part, editable)
            case Exercise():
                return self._exercise(part)
            case PageLink():
                target = self._address(part.record)
                return str(Markup('<a href="{}" target="_blank">').format(target)) if target else "<a>"
            case OutsideImage():
                return render("courses/outside_image.html", description=part.description)
            case _:
                return render("courses/mistake.html", message=str(part))

    def _blame(self, line: int, error: TokenprismError) -> str:
        self.mistakes.append(error if isinstance(error, Mistake) else Mistake(line, error))
        return self._part(self.mistakes[-1], False)

    def _address(self, record: Record) -> str:
        """From the Lessons page, wherever the app is mounted. An exported file has no pages to open."""
        target = "." + address(record.stem, record.to_link() | {"lang": language.get()})
        return target if self.live and len(target.encode()) * 3 <= LONGEST_LINK else ""

    def _typed(self, link: FigureLink) -> dict[str, str]:
        keys = {name: f"{link.key}/{name}" for name in texts_of(link.record)} if self._edits else {}
        return {name: self._edits[key] for name, key in keys.items() if key in self._edits}

    def _edited(self, link: FigureLink) -> Record:
        typed = self._typed(link)
        if (length := sum(map(len, typed.values()))) > LONGEST_TEXT:
            template = N_(
                "This text has {length:,} characters, and a figure takes {limit:,}. Shorten it, or paste "
                "it into the full page."
            )
            raise TokenprismError(template, length=length, limit=LONGEST_TEXT)
        return with_texts(link.record, typed) if typed else link.record

    def _figure(self, link: FigureLink, *, edited: bool = False) -> Figure | TokenprismError:
        """Computed once, however often it is quoted."""
        edited = edited and bool(self._typed(link))
        if (link.key, edited) not in self._figures:
            number = sum(other == edited for _key, other in self._figures)
            try:
                if edited and self._compute_edited:
                    self._figures[link.key, edited] = self._compute_edited(number, self._edited(link))
                else:
                    self._figures[link.key, edited] = self._compute(number, link.record)
            except TokenprismError as error:
                self._figures[link.key, edited] = error
        return self._figures[link.key, edited]

    def _figure_view(self, link: FigureLink, *, editable: bool = False, figure: Figure | None = None) -> str:
        typed = self._typed(link) if editable else {}
        shown = figure or self._figure(link, edited=editable)
        if isinstance(shown, Figure):
            failure, target = "", self._address(self._edited(link) if typed else link.record)
        else:
            failure = (
                render("courses/mistake.html", message=str(shown)) if typed else self._blame(link.line, shown)
            )
            shown, target = Figure(""), self._address(link.record)
        return render(
            "courses/figure.html",
            link=link,
            figure=shown,
            failure=failure,
            boxes=texts_of(link.record) if editable else {},
            address=target,
            live=self.live,
        )

    def _quote(self, quote: Quote, editable: bool) -> str:
        """A value that only the reader's own text lacks is no mistake of the file's."""
        self._quotes += 1
        figure, words = self._figure(quote.figure, edited=editable), "–"
        try:
            if isinstance(figure, Figure):
                words = in_words(look_up(figure.values, quote.value))
        except TokenprismError as error:
            if not (editable and self._typed(quote.figure)):
                return self._blame(quote.line, error)
        words = words[:_LONGEST_QUOTE] + ("…" if len(words) > _LONGEST_QUOTE else "")
        key = quote.figure.key if editable else ""
        return render("courses/quote.html", words=words, key=key, number=self._quotes).strip()

    def _exercise(self, exercise: Exercise) -> str:
        task, answer, made_by, texts, tried = tasks.Task(), "", "", {}, ""
        if link := exercise.figure:
            if isinstance(figure := self._figure(link), TokenprismError):
                return self._blame(link.line, figure)
            try:
                task = tasks.task_of(exercise, figure)
            except TokenprismError as error:
                return self._blame(exercise.line, error)
            if task.merge and task.merge.step + 1 in figure.steps:
                step = task.merge.step + 1
                figure = replace(figure, html="", steps={step: figure.steps[step]}, step=step)
            answer, texts = self._figure_view(link, figure=figure), texts_of(link.record)
            made_by = figure.made_by or in_words(figure.values.get("tokenizers", ""))
            if exercise.kind is Kind.FIND and self._typed(link):
                tried = self._tried(exercise, link)
        return render(
            "courses/exercise.html",
            exercise=exercise,
            name=KIND_NAMES[exercise.kind],
            made_by=made_by,
            question=self._prose(exercise.question),
            options=[(self._prose(text), right) for text, right in exercise.options],
            task=task,
            texts=texts,
            tried=tried,
            answer=answer,
            why=self._prose(exercise.why),
            live=self.live,
        )

    def _tried(self, exercise: Exercise, link: FigureLink) -> str:
        if isinstance(figure := self._figure(link, edited=True), TokenprismError):
            return render("courses/mistake.html", message=str(figure))
        return render("courses/tried.html", checked=tasks.check(exercise.conditions, figure), figure=figure)
