"""Break up a generated sentence only where that leaves its meaning alone."""

import re

from crisisbrief.text import LIMIT, words

# Where one whole clause ends and another, with a subject of its own, begins.
CLAUSE_END = re.compile(r"(?:; |, (?:and|but|while|whereas) )(?=(?:the|an?|there|[A-Z\d]\S*) (?:\S+ ){2})")
# What follows these may belong to them: a list, a condition or reported speech.
GOVERNS_THE_REST = re.compile(r"[,:]|\b(?:if|unless|when|that|said|says)\b", re.IGNORECASE)
BACKGROUND = re.compile(r",? (?:while|after|because|due to|following|as a result of) |, (?:which|causing|leaving) ")
QUALIFIES = re.compile(r"\b(?:if|unless|until|except|but|only|not|never|will|would|should|must)\b", re.IGNORECASE)
SHORTEST = 4  # words


def _without_background(sentence: str) -> str:
    """A sentence that is too long, without its last circumstance or cause, where no word makes that a condition."""
    starts = [found.start() for found in BACKGROUND.finditer(sentence) if LIMIT // 2 <= found.start() < LIMIT]
    if len(sentence) <= LIMIT or not starts or QUALIFIES.search(sentence):
        return sentence
    return f"{sentence[: starts[-1]]}."


def clauses(sentence: str) -> list[str]:
    """The sentence's independent clauses, each as a sentence, and within 200 characters if that can be done."""
    parts = CLAUSE_END.split(sentence)
    if len(parts) == 1 or any(len(words(part)) < SHORTEST or GOVERNS_THE_REST.search(part) for part in parts[:-1]):
        return [_without_background(sentence)]
    return [_without_background(f"{part[0].upper()}{part[1:].rstrip('.')}.") for part in parts]
