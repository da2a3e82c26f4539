"""What changed between two tokenizers."""
