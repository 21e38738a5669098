"""EQUAL's stages: entity-enhanced queries, the equity-aware graph, its communities, and the prompts about them."""
