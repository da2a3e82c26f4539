"""What is wrong with one tokenizer, given its model's settings."""
