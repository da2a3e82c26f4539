"""Replay a real tokenizer's model from its vocabulary, merges and scores, keeping every step."""
