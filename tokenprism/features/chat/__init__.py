"""Whole chat requests: what the model gets, where the tokens go, and which are trained."""
