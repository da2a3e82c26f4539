"""Sentiment: from text to logits, and experiments on a classifier."""
