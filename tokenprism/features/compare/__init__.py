"""Compare: one text, or many, under several tokenizers."""
