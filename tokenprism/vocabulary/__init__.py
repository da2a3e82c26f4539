"""Look inside a vocabulary."""
