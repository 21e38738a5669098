"""Writing with a language model: prompts that fit, replies that parse, and sentences that the posts support."""
