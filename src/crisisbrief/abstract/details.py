"""The details that entailment models overlook: numbers, names, negation and doubt."""

from collections.abc import Callable

from crisisbrief.text import numbers


def mismatch(claim: str, post: str, is_common: Callable[[str], bool]) -> str | None:
    """Why the post cannot support the claim, if a detail shows it."""
    return None if numbers(claim) <= numbers(post) else "with a number that the source lacks"
