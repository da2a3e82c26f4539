"""Where tokenizers' files come from: the Hub, OpenAI's host and folders."""
