"""From posts to passages: clean, split, divide into periods, and merge copies."""

from crisisbrief.corpus.copies import by_period, families, merge_copies
from crisisbrief.corpus.periods import divide, moment, time_zone
from crisisbrief.corpus.pieces import split

__all__ = ["by_period", "divide", "families", "merge_copies", "moment", "split", "time_zone"]
