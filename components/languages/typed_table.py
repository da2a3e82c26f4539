"""A parallel text that the visitor types into a table."""

import pandas as pd
import streamlit as st

from components.shell import state
from components.shell.state import Input, bind
from tokenprism.features.languages.record import Languages
from tokenprism.features.languages.typed_table import edited, starter, with_columns
from tokenprism.i18n import _
from tokenprism.text.corpus import Corpus


def edit_table(page: Languages) -> None:
    table = starter() if page.table is None else page.table
    # A removed column stays in the table, hidden, so that its cells keep to their rows if it comes back.
    whole, names = with_columns(table | page.removed_columns, []), list(table)

    def keep(columns: Corpus, shown: list[str]) -> None:
        removed = {name: cells for name, cells in columns.items() if name not in shown and any(cells)}
        state.change(
            {Languages.table: {name: columns[name] for name in shown}, Languages.removed_columns: removed}
        )

    st.multiselect(
        _("Languages: type a name to add a column"),
        list(whole),
        names,
        accept_new_options=True,
        select_all=False,
        placeholder=_("Type a name"),
        **bind(Input("typed-names", names, lambda new: keep(with_columns(whole, new), new)), names),
    )
    st.caption(_("Each row is one sentence in every language. Rows pasted from a spreadsheet work too."))

    # The widget reports its edits against the data that it started with. So it keeps that data, and is
    # made anew only where the record has changed in some other way.
    session = st.session_state
    key, start, columns = session.get("typed-table", (None, {}, []))
    if key is None or key not in session or columns != names or edited(start, session[key]) != whole:
        session["typed-tables"] = session.get("typed-tables", 0) + 1
        key, start = f"typed-table-{session['typed-tables']}", whole
        session["typed-table"] = (key, start, names)
    st.data_editor(
        pd.DataFrame(start, dtype="string"),
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_order=names,
        column_config={name: st.column_config.TextColumn(width="medium") for name in names},
        key=key,
        on_change=lambda: keep(edited(start, session[key]), names),
    )
