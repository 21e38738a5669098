"""From posts to passages: clean, split, divide into periods, and merge copies."""

from crisisbrief.corpus.copies import merge_copies
from crisisbrief.corpus.periods import divide, time_zone
from crisisbrief.corpus.pieces import split

__all__ = ["divide", "merge_copies", "split", "time_zone"]
