"""Cleaning, sentences and quotations."""

from crisisbrief.text.clean import clean, is_cut, mark_cut, wording
from crisisbrief.text.quote import LIMIT, quote
from crisisbrief.text.sentences import LONG, sentences
from crisisbrief.text.statement import statement
from crisisbrief.text.words import numbers, stemmed_pairs, words

__all__ = [
    "LIMIT",
    "LONG",
    "clean",
    "is_cut",
    "mark_cut",
    "numbers",
    "quote",
    "sentences",
    "statement",
    "stemmed_pairs",
    "wording",
    "words",
]
