"""Streamlit views. Each takes a finished result from the core, or a choice from the visitor."""
