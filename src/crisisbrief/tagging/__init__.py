"""Word lists, languages and places."""
