"""Make tokenizers: train, convert, extend and save them."""
