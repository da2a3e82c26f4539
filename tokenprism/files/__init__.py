"""Read users' files: as one exact text, or as rows of texts."""
