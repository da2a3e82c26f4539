"""Texts as a model gets them: batches, and where transformers would differ."""
