"""Download a course as one HTML file."""

import re

import streamlit as st

from components.lessons.figures import figure_of
from components.shell.results import results
from components.widgets.display import explained, message_of
from tokenprism.courses.course import Course
from tokenprism.courses.exporting import export, left_out
from tokenprism.i18n import _


def export_button(course: Course, *, is_public: bool) -> None:
    """The file is made when the popover opens."""
    popover = st.popover(_("Export"), icon=":material/download:", key="export", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=440), explained():
        st.caption(_("One file, which opens on a laptop or phone with no server and no network."))
        with st.container(), st.spinner(_("Computing every figure…")):
            made = results()(
                "export",
                (course.key, course.language),
                lambda: export(course, lambda _number, record: figure_of(record, is_public=is_public)),
            )
        if notice := left_out(course):
            st.caption(notice)
        if made.mistakes:
            message = _(
                "The course has mistakes, and the exported file shows each in its place. The first: {mistake}"
            )
            st.warning(message.format(mistake=message_of(made.mistakes[0])))
        name = "-".join(re.findall(r"\w+", course.title))[:60] or "course"
        data = made.html.encode(errors="replace")
        st.download_button(_("Download"), data, f"{name}.html", type="primary", on_click="ignore")
