"""Predict: what a split does to a language model."""
