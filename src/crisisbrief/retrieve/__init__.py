"""Queries, and the sparse indexes that answer them."""
