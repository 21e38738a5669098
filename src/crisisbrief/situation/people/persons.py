"""People's names, as far as capitals show them, and which spellings mean one person."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from crisisbrief.tagging.features import STREET
from crisisbrief.tagging.places.gazetteer import sites
from crisisbrief.tagging.places.names import dictionary, key

BUILDING = "hospital|school|hotel|church|clinic|apartments|tower|factory|library|mall|university|college"
CAPITALISED = re.compile(r"(?<![#@\w])[A-ZÀ-Ý][a-zà-ÿ]+(?: [A-ZÀ-Ý][a-zà-ÿ]+)+\b")
# Beside one of these, capitals name a place or a body.
NOT_A_PERSON = frozenset(
    f"{STREET}|{BUILDING}|city|county|village|town|park|creek|river|lake|island|beach|ridge|hill|hills|valley|san|santa"
    "|sta|sto|los|las|puerto|port|new|north|south|east|west|red|coast|national|hurricane|typhoon|storm|news|post|times"
    "|channel|force|guard|subd|brgy|homes|rue|ruelle|impasse|route|calle|avenida|saint|camp|center|centre".split("|")
)
# These are no part of a name, however seldom a stream has them in lower case.
BESIDE_A_NAME = frozenset(
    "please pls help need needs missing rescue trapped police sheriff fire flood the my we in of and for after body "
    "mr mrs ms sgt sergeant officer capt captain man woman boy girl family an one two "
    "monday tuesday wednesday thursday friday saturday sunday".split()
)
SOUGHT = re.compile(
    r",? \(?\d\d?[,)]| (?:is|was|has|went|remains) (?:\w+ ){0,2}(?:missing|seen|swept|found|unaccounted)"
)
SPEAKS = re.compile(r",? (?:said|says|told|tells|reports)\b")
NOT_THE_SUBJECT = re.compile(r"(?i)\b(?:via|by|courtesy|photo|source|says|said|in|at|near|on|off):? $")  # before a name
INFLECTED = ("s", "ed", "ing")
MOST_WORDS = 3
WELL_KNOWN = 5  # tellings, from which a name draws its variants
CLOSE_SPELLING, SHORTEST_CORRECTED = 0.85, 6  # likeness of two surnames, and letters


def _is_place(words: Sequence[str]) -> bool:
    return any({word, word.removesuffix("s")} & NOT_A_PERSON for word in words) or bool(sites(key(" ".join(words))))


def _stretches(words: Sequence[str], ordinary: Container[str]) -> Iterator[Sequence[str]]:
    """The unusual words that stand together in a longer run of capitals, such as a headline."""

    def is_plain(at: int) -> bool:
        word = words[at]
        return word in ordinary or word in BESIDE_A_NAME or (word.endswith(INFLECTED) and dictionary().get(word, False))

    for plain, (first, *rest) in groupby(range(len(words)), is_plain):
        if not plain and 0 < len(rest) < MOST_WORDS and not _is_place(words[first : rest[-1] + 2]):
            yield words[first : rest[-1] + 1]


def names_in(text: str, ordinary: Container[str]) -> Iterator[str]:
    """In lower case, without places, and those who are only the source of the news."""
    for run in CAPITALISED.finditer(text):
        if SPEAKS.match(text, run.end()) or NOT_THE_SUBJECT.search(text, max(0, run.start() - 12), run.start()):
            continue
        words = run[0].lower().split()
        if len(words) > 2:
            yield from map(" ".join, _stretches(words, ordinary))
        elif not _is_place(words) and BESIDE_A_NAME.isdisjoint(words):
            # Many names are ordinary words too, as "Mark Brown" is.
            is_phrase = any(word in ordinary for word in words) and all(dictionary().get(word) for word in words)
            if SOUGHT.match(text, run.end()) or not (is_phrase or all(word in ordinary for word in words)):
                yield " ".join(words)


def _misspelt(name: str, known: str) -> bool:
    """Only in the surname: first names that differ in a letter are brother and sister."""
    (given, _, surname), (known_given, _, known_surname) = name.rpartition(" "), known.rpartition(" ")
    close = (
        len(surname) >= SHORTEST_CORRECTED and SequenceMatcher(None, surname, known_surname).ratio() >= CLOSE_SPELLING
    )
    return given == known_given and close


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """For each rare variant of a much-told name, that name: with a middle name, by its middle name, or misspelt."""
    told = Counter(names)
    usual: dict[str, str] = {}
    for known in sorted((name for name in told if told[name] >= WELL_KNOWN), key=lambda name: (-told[name], name)):
        if known in usual:
            continue
        parts = set(known.split())
        rarer = [name for name in told if told[name] < told[known] and not parts.isdisjoint(name.split())]
        fuller = [set(name.split()) for name in rarer if parts < set(name.split())]
        for name in rarer:
            if any(set(name.split()) <= full for full in fuller) or _misspelt(name, known):
                usual.setdefault(name, known)
    return usual
