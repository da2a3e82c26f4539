"""One lesson, with the contents beside it. `reader.js` is the browser's end."""

from pathlib import Path

import streamlit as st

from components.lessons.figures import figure_of
from components.shell import presenting, state
from components.shell.assets import component
from components.shell.results import results
from components.tokenizers import loader
from components.widgets import pictures
from tokenprism.courses.course import Course, Lesson, fingerprint
from tokenprism.courses.drawing import LONGEST_TEXT, Drawing
from tokenprism.courses.view import SCRIPTS
from tokenprism.features.figure import Figure
from tokenprism.features.lessons.record import Lessons
from tokenprism.i18n import language
from tokenprism.records.record import Record

_KEY = "course"
_MOST_EDITS = 100
_SCRIPTS: tuple[str | Path, ...] = (*pictures.SCRIPTS, "shell/storage.js", *SCRIPTS, "lessons/slides.js")


def show_lesson(course: Course, lesson: Lesson, source: str) -> None:
    def compute(slot: str, record: Record, is_public: bool) -> Figure:
        return results()(slot, (record, language.get()), lambda: figure_of(record, is_public=is_public))

    def hear() -> None:
        if message := st.session_state[_KEY].get("message"):
            st.session_state["course-heard"] = message["number"]
            if message["texts"]:
                _keep_edits(message["texts"])
            if course.lesson(name := message.get("lesson") or ""):
                state.change({Lessons.course: source, Lessons.lesson: name})

    edits = state.value(Lessons.edits)
    drawing = Drawing(
        lambda number, record: compute(f"figure-{number}", record, source != "own"),
        lambda number, record: compute(f"edited-{number}", record, False),
        edits,
    )
    # What shows while figures load stays in here, so that the lesson keeps its place on the page.
    with st.container(key="course-status"):
        html = drawing.course(course, [drawing.lesson(lesson, course.lessons.index(lesson) + 1)], lesson)
        loader.offer_retry([each.cause for each in drawing.mistakes])
    data = {
        "html": html,
        "lesson": lesson.name,
        "view": fingerprint(course.key, lesson.name, language.get(), str(len(drawing.mistakes))),
        "edits": edits,
        "heard": st.session_state.get("course-heard", 0),
        "session": st.session_state["session-id"],
        "slides": presenting.is_folded(),
        "longest": LONGEST_TEXT,
        "pictureWords": pictures.words(),
    }
    with presenting.stage():
        mount = component("course", *_SCRIPTS, "lessons/reader.js")
        mount(key=_KEY, data=data, on_message_change=hear)


def _keep_edits(texts: dict[str, str | None]) -> None:
    """A text of None is a figure's own again. The oldest edits make way."""
    kept = {name: text for name, text in state.value(Lessons.edits).items() if name not in texts}
    kept |= {name: text[: 2 * LONGEST_TEXT] for name, text in texts.items() if isinstance(text, str)}
    state.change({Lessons.edits: dict(list(kept.items())[-_MOST_EDITS:])})
