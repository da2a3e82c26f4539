"""Text without a tokenizer: graphemes, alignment, escaping, limits and the built-in sentences."""
