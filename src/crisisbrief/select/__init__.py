"""Choose a few candidates out of many."""
