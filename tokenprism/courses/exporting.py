"""A whole course as one HTML file, which needs no server and makes no request."""

import base64
import hashlib
from typing import NamedTuple

from tokenprism.courses.course import FORMAT, Course, Kind, Mistake, by_line
from tokenprism.courses.drawing import Compute, Drawing
from tokenprism.courses.view import FILE_SCRIPTS, FILE_STYLES
from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_, _, language, speaking
from tokenprism.view.render import render, stylesheet

MOST_MB = 30


class Exported(NamedTuple):
    html: str
    mistakes: tuple[Mistake, ...]
    """All that the course has, since every figure has been computed."""


def export(course: Course, compute: Compute, lang: str | None = None) -> Exported:
    """In `lang`, or else in the course's language. A mistake stands in the file where it was made."""
    with speaking(lang or course.language):
        return _export(course, compute)


def _export(course: Course, compute: Compute) -> Exported:
    drawing, lessons, size = Drawing(compute), [], 0
    for number, lesson in enumerate(course.lessons, 1):
        lessons.append(drawing.lesson(lesson, number))
        if (size := size + len(lessons[-1].encode(errors="replace"))) > MOST_MB * 1e6:
            template = N_("At lesson {number}, the file passes {limit} MB. Split the course into several.")
            raise TokenprismError(template, number=number, limit=MOST_MB)
    script = "\n".join(file.read_text(encoding="utf-8") for file in FILE_SCRIPTS)
    html = render(
        "courses/file.html",
        title=course.title,
        language=language.get(),
        format=FORMAT,
        css=stylesheet() + FILE_STYLES.read_text(encoding="utf-8"),
        body=drawing.course(course, lessons, notice=left_out(course)),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return Exported(html, by_line([*course.mistakes, *drawing.mistakes]))


def left_out(course: Course) -> str:
    """A sentence about the exercises that need a tokenizer, if there are any."""
    numbers = [
        str(number)
        for number, lesson in enumerate((course.introduction, *course.lessons))
        if any(exercise.kind is Kind.FIND for exercise in lesson.exercises)
    ]
    message = _(
        "Exercises that ask for a text of your own need the tokenizer, so this file cannot check them. "
        "They are in these lessons: {numbers}."
    )
    return message.format(numbers=", ".join(numbers)) if numbers else ""
