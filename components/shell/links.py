"""Set a page from a link, once; and make a link on request."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

import streamlit as st

from components.shell import state, tab_storage
from components.shell.markdown import literal
from tokenprism.errors import TokenprismError
from tokenprism.figures.links import LONGEST_LINK, address
from tokenprism.i18n import _, joined, language, match_language
from tokenprism.names import notes
from tokenprism.records.pages import Lessons
from tokenprism.records.record import Record
from tokenprism.records.sharing import share
from tokenprism.settings import OWN


def readers_language() -> str:
    return (
        state.value(Record.lang)
        or match_language(st.query_params.get("lang"))
        or match_language(st.context.locale)
        or "en"
    )


def arrive(record: type[Record]) -> None:
    """Follow the address's link unless that is done, and then take it out of the address."""
    session, query = st.session_state, st.query_params.to_dict()
    if "tokenizer" in query:
        query["tokenizer"] = ",".join(st.query_params.get_all("tokenizer"))
    # Streamlit goes on sending the query that it last saw, whatever the address bar says.
    visit, first = (record.stem, tuple(query.items())), "visit" not in session
    if session.get("visit") != visit:
        session["visit"], session["ignored"] = visit, {}
        if not (first and tab_storage.is_reconnection()):
            # Only where the app is opened: Back must not undo a change of language.
            if (linked := match_language(query.pop("lang", None))) and first:
                state.choices().note({Record.lang: linked})
            for note in (note for name in query.get("tokenizer", "").split(",") for note in notes(name)):
                st.toast(note.message(literal), duration="long")
            link = record.read_link(query)
            state.choices().open(link, names_language=linked is not None)
            session["ignored"] = link.ignored
        if readers_language() != language.get():
            st.rerun()
    kept = {name: state.value(getattr(record, name)) for name in record.in_address}
    tab_storage.save({name: value for name, value in kept.items() if value}, visit)


def show_ignored() -> None:
    ignored: Mapping[str, TokenprismError | None] = st.session_state["ignored"]
    if ignored:
        message = _("The link had impossible values, which were left out: {names}.")
        reasons = [error.message(literal) for error in ignored.values() if error]
        st.warning(joined([message.format(names=", ".join(map(literal, ignored))), *reasons]))


def share_button(record: Record) -> None:
    popover = st.popover(_("Share"), icon=":material/link:", key="share", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=420):
        shared = share(record)
        if shared.text_file:
            label = _("Include the text of {name}").format(name=literal(shared.text_file))
            shared = share(record, with_file_text=st.toggle(label))
        if shared.own_tokenizers:
            message = _("Only you have {names}. The link leaves that out, and opens on other tokenizers.")
            names = (literal(name.removeprefix(OWN)) for name in shared.own_tokenizers)
            st.info(message.format(names=", ".join(names)))
        query = urlencode({**shared.parameters, "lang": language.get()}, quote_via=quote, errors="ignore")
        link = f"{st.context.url or ''}?{query}"
        _show_link(link)
        if len(link) <= LONGEST_LINK and not isinstance(record, Lessons):
            st.caption(_("As a figure in a course, for Lessons:"))
            parameters = {name: value for name, value in shared.parameters.items() if name != "present"}
            _show_code(f"![{_('Caption')}]({address(record.stem, parameters)})")


def _show_link(link: str) -> None:
    if len(link) > LONGEST_LINK:
        message = _(
            "This link would have {length:,} characters, and the limit is {limit:,}. "
            "Shorten the text, or send it as a file."
        )
        st.warning(message.format(length=len(link), limit=LONGEST_LINK))
        return
    st.caption(
        _(
            "The link holds this page's text and settings, but no upload. It opens for anyone "
            "who can reach this server."
        )
    )
    _show_code(link)


def _show_code(text: str) -> None:
    st.code(text, language=None, wrap_lines=True, height=130 if len(text) > 250 else "content")
