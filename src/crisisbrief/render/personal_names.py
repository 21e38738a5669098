"""The list of people's names that `training/personal_names.py` builds."""

from functools import cache
from pathlib import Path

NAMES = Path(__file__).with_suffix(".txt")


@cache
def _listed() -> frozenset[str]:
    return frozenset(NAMES.read_text(encoding="utf-8").split())


def is_given_name(word: str) -> bool:
    return word.lower() in _listed()


def is_surname(word: str) -> bool:
    """Only those are listed that are also English words, such as "Baker"."""
    return word in _listed()
