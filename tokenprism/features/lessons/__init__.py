"""Lessons. `tokenprism.courses` reads and draws the course that its record names."""
