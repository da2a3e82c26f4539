"""Explore: one text under one tokenizer, and why it is split so."""
