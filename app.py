"""The script that Streamlit runs."""

from components import shell

shell.run()
