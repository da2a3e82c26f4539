"""Check a training set: its lengths, its loss masks, and what would go wrong in a run."""
