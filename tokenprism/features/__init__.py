"""A folder for each page: its record, its result, and its view."""
