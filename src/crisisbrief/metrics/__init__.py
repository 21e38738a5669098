"""Scores for summaries: the CrisisFACTS track's, EQUAL's, and grounded coverage. They read facts only."""
