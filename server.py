"""What `tokenprism app` serves: `app.py`, and the route that answers keystrokes."""

import streamlit as st

from components import desk

app = st.App("app.py", routes=[desk.ROUTE])
