"""A course's templates, styles and scripts. `tokenprism.courses.drawing` fills them."""

from pathlib import Path

_HERE = Path(__file__).parent
SCRIPTS = tuple(_HERE / f"{name}.js" for name in ("progress", "exercises", "course"))
"""Joined, they define `CourseView`."""
FILE_SCRIPTS = (*SCRIPTS, _HERE / "file" / "start.js")
FILE_STYLES = _HERE / "file" / "page.css"
