"""One module for each library that can stand behind `Tokenizer`."""
