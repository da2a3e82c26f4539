"""`Tokenizer` and `Encoding`, their back ends, where their files come from, and the catalogue."""
