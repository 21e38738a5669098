"""Quotations that fit a line of the report."""

import re

from crisisbrief.text.sentences import sentences
from crisisbrief.text.words import words

LIMIT = 200
MARK = "…"
TRAILING_TAGS = re.compile(r"(?<=\S)((?: #\w+){2})(?: [#@]\w+)+( …)?$")
# A number without its unit, or a word that leans on the next one, must not end a quotation.
LEANING = (
    "a|an|the|and|or|but|of|to|up to|in|into|on|at|for|with|by|from|as|than|that|which|who|where|while|because|after|"
    "despite|including|nearly|about|least|its|their|is|are|was|were|has|have|had"
)
LOOSE_END = re.compile(rf"(?:\s(?:\S*\d|{LEANING}|The)(?!\w)|[\s,;:(\-–—…])+$")
CLAUSE_END = re.compile(r"(?:[,;]| [–—]| --) ")
STUB = 25  # characters; less of a clause than this says nothing


def _marked(opening: str) -> str:
    return f"{LOOSE_END.sub('', opening)} {MARK}"


def _without_stub(text: str) -> str:
    """A headline without the cut-off opening of its article, if that adds next to nothing."""
    headline, _, opening = text.rpartition(": ")
    if not text.endswith(MARK) or len(headline) < 2 * STUB or re.search(r"\d", opening):
        return text
    added = {word for word in words(opening) if len(word) > 3} - set(words(headline))
    return f"{headline} {MARK}" if len(added) <= 1 else text


def _shorten(text: str, limit: int) -> str:
    room = text[: limit - len(MARK)]
    if clause := CLAUSE_END.search(room, max(len(room) - STUB, limit // 2)):
        return _marked(room[: clause.start()])
    return _marked(room.rpartition(" ")[0] or room[:-1])  # scripts without spaces have no better place to cut


def quote(text: str, limit: int = LIMIT, *, around: int = 0) -> str:
    """At most `limit` characters of cleaned text, including the character at `around`.

    Whole sentences are kept where they fit, words and numbers are never split, and "…" marks what was left out.
    """
    text = TRAILING_TAGS.sub(r"\1\2", text) if around == 0 or len(text) <= limit else text
    if len(text) <= limit:
        text = _without_stub(text) if around == 0 else text
        return _marked(text) if text.endswith(f" {MARK}") else text
    parts, start = sentences(text), 0
    while len(parts) > 1 and text.index(parts[0], start) + len(parts[0]) <= around:
        start = text.index(parts[1], start + len(parts.pop(0)))
    if around - start > limit * 0.6:
        start = text.find(" ", around - limit // 2, around) + 1 or around
        while re.search(r"\d\W{0,2}$", text[max(0, start - 4) : start]) and " " in text[start:around]:
            start = text.index(" ", start) + 1
        parts = sentences(text[start:])
    kept = f"{MARK} " if start else ""
    if len(kept) + len(text) - start <= limit:
        return kept + text[start:]
    for count in range(len(parts) - 1, 0, -1):
        whole = f"{kept}{' '.join(parts[:count])} {MARK}"
        if limit // 2 <= len(whole) <= limit:
            return whole
    return _shorten(kept + text[start:], limit)
