"""Save a view for slides. The browser draws it, from what is on screen, so the fonts are the reader's own."""

from typing import Literal

from components.shell.assets import SELECTORS, component, render
from tokenprism.i18n import _

SCRIPTS = (SELECTORS, "widgets/svg.js", "widgets/slide_fit.js", "widgets/picture.js")
"""Joined, they define `savePicture`."""


def words() -> dict[str, str]:
    """What a picture says when it is not the whole view."""
    return {
        "tokens": _("This picture shows {shown} of {total} tokens. The others are left out."),
        "share": _("This picture shows about {percent}% of the whole. The rest is left out."),
    }


def picture_buttons(name: str, *selectors: str, width: Literal["content", "stretch"] = "content") -> None:
    """`selectors` find the parts of the picture, from top to bottom."""
    mount = component("picture", *SCRIPTS, "widgets/picture_buttons.js", html=render("widgets/picture.html"))
    mount(
        key=f"picture-{name}",
        data={"name": name, "selectors": selectors, "label": _("Save for slides"), "words": words()},
        width=width,
    )
