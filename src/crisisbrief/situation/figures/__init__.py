"""Key figures: numbers, the claims that they make, which to believe, and how they have moved."""
