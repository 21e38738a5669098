"""Generated text, tied to its sources and checked against them."""
