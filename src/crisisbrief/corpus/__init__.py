"""From posts to passages: clean, split, divide into periods, and merge copies."""

from crisisbrief.corpus.copies import families, merge_copies
from crisisbrief.corpus.periods import divide, moment, time_zone
from crisisbrief.corpus.pieces import split

__all__ = ["divide", "families", "merge_copies", "moment", "split", "time_zone"]
