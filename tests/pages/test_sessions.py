"""What keeps two runs of one session apart."""

from concurrent.futures import ThreadPoolExecutor, wait

from streamlit.testing.v1 import AppTest


def keep_each_runs_state():
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from components.shell.streamlit_dom.sessions import share_lock

    share_lock()
    st.session_state.setdefault("runs", []).append(get_script_run_ctx().session_state)


def test_run_that_was_replaced_cannot_write_while_the_next_one_uses_the_state():
    app = AppTest.from_function(keep_each_runs_state, default_timeout=120).run().run()
    replaced, current = app.session_state["runs"]
    with ThreadPoolExecutor(1) as pool:
        with current.query_params():
            write = pool.submit(replaced.__setitem__, "late", True)
            assert not wait([write], 0.2).done
        write.result()
    assert app.session_state["late"]
