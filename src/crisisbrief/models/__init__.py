"""Embedder, reranker, entity tagger and language model. Callers may supply their own of each."""
