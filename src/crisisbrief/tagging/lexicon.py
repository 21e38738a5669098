"""Lists of phrases, and where they stand in a column of texts or in one text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import polars as pl

MOST_PHRASES = 100_000  # that one entry may stand for
ACCENTS = dict(zip("áàâãäçéèêëíìîïñóòôõöúùûü", "aaaaaceeeeiiiinooooouuuu", strict=True))
FOLD = str.maketrans(ACCENTS)
WORD = re.compile(r"@\w+|(\w+)")  # a handle says nothing about anyone
SYNTAX = re.compile(r"<\d{1,4}-\d{1,4}>|[|()\[\]]|[^|()\[\]<]+|<")
CLOSING = {"(": ")", "[": "]"}


class Hit(NamedTuple):
    start: int
    end: int
    concept: str

    @property
    def name(self) -> str:
        """The concept without its kind: "water" for "supply:water"."""
        return self.concept.partition(":")[2]


def _choices(tokens: Iterator[str], closing: str | None) -> list[str]:
    """Every way to read the tokens up to the closing bracket."""
    done: list[str] = []
    parts: list[list[str]] = []
    while True:
        token = next(tokens, None)
        if token in ("|", closing):
            if len(done) + prod(map(len, parts)) > MOST_PHRASES:
                raise ValueError(f"it stands for more than {MOST_PHRASES:,} phrases")
            done += map("".join, product(*parts))
            parts = []
            if token == closing:
                return [*done, ""] if closing == "]" else done
        elif token is None or token in ")]":
            raise ValueError("its brackets do not match")
        elif token in CLOSING:
            parts.append(_choices(tokens, CLOSING[token]))
        elif token[0] == "<" and token != "<":
            low, high = map(int, token[1:-1].split("-"))
            parts.append([str(number) for number in range(low, high + 1)])
        else:
            parts.append([re.sub(r"\W+", " ", token)])


def expand(entry: str) -> list[str]:
    """The phrases that an entry such as "old[er] (man|woman)|aged <65-110>" stands for, in their plain form."""
    choices = _choices(iter(SYNTAX.findall(entry.lower().translate(FOLD))), None)
    return [phrase for choice in choices if (phrase := " ".join(choice.split()))]


def plain(wording: pl.Expr) -> pl.Expr:
    """A text's wording as phrases are matched in it: without accents, and with a space on each side of every word."""
    return " " + wording.str.replace_many(ACCENTS | {"? ": " ", "?": " "}, leftmost=True) + " "


class Lexicon:
    """Phrases, each of which signals one or more concepts. Finding them costs the same however many there are."""

    def __init__(self, phrases: Mapping[str, Iterable[str]]) -> None:
        self._concepts: dict[str, list[str]] = defaultdict(list)
        for concept, listed in phrases.items():
            for phrase in dict.fromkeys(listed):
                self._concepts[phrase].append(concept)

    @cached_property
    def _table(self) -> pl.DataFrame:
        pairs = [(f" {phrase} ", concept) for phrase, concepts in self._concepts.items() for concept in concepts]
        return pl.DataFrame(pairs, schema={"phrase": pl.String, "concept": pl.String}, orient="row")

    @cached_property
    def _openings(self) -> set[str]:
        return {phrase[:at] for phrase in self._concepts for at, letter in enumerate(phrase) if letter == " "}

    def search(self, texts: pl.Series) -> pl.DataFrame:
        """The phrases in plain texts: `row`, `phrase` with its surrounding spaces, and `concept`."""
        phrases = pl.lit(self._table["phrase"].unique()).implode()
        found = texts.to_frame("text").select(
            row=pl.int_range(pl.len(), dtype=pl.UInt32),
            phrase=pl.col("text").str.extract_many(phrases, overlapping=True),
        )
        return found.explode("phrase").join(self._table, on="phrase", maintain_order="left")

    def find(self, text: str) -> list[Hit]:
        """Each phrase in one text as written, with its character offsets."""
        words = [(word[1].lower().translate(FOLD), *word.span()) for word in WORD.finditer(text) if word[1]]
        hits = []
        for first, (_, start, _) in enumerate(words):
            phrase = ""
            for last in range(first, len(words)):
                phrase = f"{phrase} {words[last][0]}".lstrip()
                hits += [Hit(start, words[last][2], concept) for concept in self._concepts.get(phrase, ())]
                if phrase not in self._openings:
                    break
        return hits
