"""Cleaning, sentences and quotations."""

from crisisbrief.text.clean import clean, is_cut, mark_cut, wording
from crisisbrief.text.quote import LIMIT, quote
from crisisbrief.text.sentences import sentences
from crisisbrief.text.words import numbers, stemmed_pairs, words

__all__ = [
    "LIMIT",
    "clean",
    "is_cut",
    "mark_cut",
    "numbers",
    "quote",
    "sentences",
    "stemmed_pairs",
    "wording",
    "words",
]
