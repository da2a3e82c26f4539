"""Links: read one when a visit starts, and make one on request."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

import streamlit as st

from tokenprism import catalog
from tokenprism.i18n import _, language, match_language
from tokenprism.view.layout import Show

# Half of what the server accepts for a request's address and headers together.
LONGEST_LINK = 32_000

# A switch's name in links and in the session, and its default.
SWITCHES = {"whitespace": True, "special_tokens": True, "split_special_tokens": False}


def read() -> None:
    """Take the state from the address, once for each visit; then keep the language in the address."""
    state, query = st.session_state, st.query_params
    if "lang" not in state:
        state["lang"] = state["first_lang"] = (
            match_language(query.get("lang")) or match_language(st.context.locale) or "en"
        )
        if "text" in query:
            state["text"] = query["text"]
        listed = ",".join(query.get_all("tokenizer")).split(",")
        if names := [tokenizer_name(name) for name in listed if name.strip()]:
            state["tokenizer"], state["linked_tokenizers"] = names[0], names
        state.update({name: query[name] for name in ("base", "language", "model") if name in query})
        if query.get("show") in list(Show):
            state["show"] = Show(query["show"])
        state.update({name: query[name] == "1" for name in SWITCHES if query.get(name) in ("0", "1")})
    if query.get("lang", state["first_lang"]) != state["lang"]:
        query["lang"] = state["lang"]


def tokenizer_name(typed: str) -> str:
    """The catalogue's name for a tokenizer, where it has one."""
    entry = catalog.find(typed.strip())
    return entry.name if entry else typed.strip()


def share_button(parameters: Mapping[str, str]) -> None:
    popover = st.popover(_("Share"), icon=":material/link:", key="share", on_change="rerun")
    if not popover.open:
        return
    query = urlencode({**parameters, "lang": language.get()}, quote_via=quote, errors="ignore")
    link = f"{st.context.url or ''}?{query}"
    with popover:
        if len(link) > LONGEST_LINK:
            st.warning(
                _(
                    "This link would have {length:,} characters, and the limit is {limit:,}. "
                    "Shorten the text, or send it as a file."
                ).format(length=len(link), limit=LONGEST_LINK)
            )
        else:
            st.caption(_("The link holds your text. It opens for anyone who can reach this server."))
            st.code(
                link, language=None, wrap_lines=True, height=160 if len(link) > 300 else "content", width=420
            )
