"""Selectors. Each takes candidates and a count, and gives at most that many, most important first."""
