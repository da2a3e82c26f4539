"""Build's views."""
