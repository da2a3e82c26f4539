"""Languages: what each language pays for the same meaning."""
