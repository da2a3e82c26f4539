"""The app's server without Streamlit's widgets: the launcher, links, and what a tab has chosen."""
