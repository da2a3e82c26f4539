"""Sentences around a view, and two views side by side."""

import re

from markupsafe import Markup, escape

from tokenprism.view.render import render


def sentence(message: str, **values: object) -> str:
    """A sentence of ours, with `**` for bold, around values that may come from anyone."""
    return str(Markup('<p class="tp-say">{}</p>').format(_marked_up(message).format(**values)))


def remark(message: str, **values: object) -> str:
    """As `sentence`, in small type."""
    html = Markup('<div class="tp"><p class="tp-note">{}</p></div>')
    return str(html.format(_marked_up(message).format(**values)))


def side_by_side(left: str, right: str) -> str:
    """Where there is no room, `right` goes under `left`."""
    return render("base/side_by_side.html", left=left, right=right)


def _marked_up(message: str) -> Markup:
    bold = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", str(escape(message)))
    return Markup(re.sub(r"`(.+?)`", r"<code>\1</code>", bold))


def ranking_note() -> str:
    return render("base/ranking_note.html")


def folded(title: str, view: str) -> str:
    return render("base/folded.html", title=title, view=view)


def code_view(code: str) -> str:
    return str(Markup('<div class="tp"><pre class="tp-program">{}</pre></div>').format(code))
