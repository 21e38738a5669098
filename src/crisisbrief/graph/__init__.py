"""EQUAL's knowledge graph."""
