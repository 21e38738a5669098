"""The labelled examples: real posts by id and offset, and written ones. `training/labels/GUIDE.md` has the format."""

import json
import re
import string
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from crisisbrief import text as texts
from crisisbrief.claims.labels import COUNTS, STATES

LABELS = Path(__file__).parents[1] / "labels"
MARK = re.compile(r"\{(\S+) ([^{}]+)\}")
RUN = 8  # words in a row that a written example may not share with a real post


class Mark(NamedTuple):
    kind: str
    modifiers: tuple[str, ...]
    start: int
    end: int


class Example(NamedTuple):
    text: str
    header: tuple[str, ...]
    marks: tuple[Mark, ...]
    origin: str  # the file that it comes from

    def has(self, kinds: tuple[str, ...]) -> bool:
        return any(mark.kind in kinds for mark in self.marks)

    @property
    def is_call(self) -> bool:
        return any(word.startswith("call=") for word in self.header)


def _mark(label: str, start: int, end: int) -> Mark:
    kind, *modifiers = label.split("/")
    return Mark(kind, tuple(modifiers), start, end)


def parse(line: str, origin: str = "") -> Example:
    """A written example, whose marks stand inside its text."""
    header, _, marked = line.partition(" | ")
    text, marks = "", []
    parts = MARK.split(marked)
    for at in range(0, len(parts) - 1, 3):
        text += parts[at]
        marks.append(_mark(parts[at + 1], len(text), len(text) + len(parts[at + 2])))
        text += parts[at + 2]
    return Example(text + parts[-1], tuple(header.split()), tuple(marks), origin)


def written(folder: Path = LABELS / "written") -> list[Example]:
    files = sorted(folder.glob("*.txt"))
    return [parse(line, path.name) for path in files for line in path.read_text("utf-8").split("\n") if line.strip()]


def posts_of(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def real(data: Path) -> Iterator[Example]:
    table = pl.read_csv(LABELS / "posts.tsv", separator="\t", infer_schema=False).fill_null("")
    for (file,), rows in table.group_by("file", maintain_order=True):
        text_of = {post["id"]: post["text"] for post in posts_of(data / file)}
        for _, post, header, marks in rows.iter_rows():
            spans = (mark.split(":") for mark in marks.split())
            found = tuple(_mark(label, int(start), int(end)) for label, start, end in spans)
            yield Example(text_of[post], tuple(header.split()), found, file)


def cleaned(examples: list[Example]) -> Iterator[Example]:
    """As the product shows them to the reader. One that loses a count or a state in cleaning is left out."""
    raw = pl.Series([example.text for example in examples])
    for example, text in zip(examples, pl.select(texts.clean(pl.lit(raw))).to_series(), strict=True):
        marks = []
        for mark in example.marks:
            span = " ".join(example.text[mark.start : mark.end].split())
            before = example.text[: mark.start]
            if starts := [found.start() for found in re.finditer(re.escape(span), text)]:
                start = max(starts, key=lambda at: _likeness(before, text[:at], example.text[mark.start :], text[at:]))
                marks.append(mark._replace(start=start, end=start + len(span)))
        kept = example._replace(text=text, marks=tuple(sorted(marks, key=lambda mark: mark.start)))
        claims = [sum(mark.kind in COUNTS + STATES for mark in each.marks) for each in (example, kept)]
        if text and claims[0] == claims[1]:
            yield kept


def _likeness(before: str, left: str, after: str, right: str) -> int:
    """How many of the characters on both sides of two places agree."""
    pairs = (*zip(before[:-16:-1], left[:-16:-1], strict=False), *zip(after[:20], right, strict=False))
    return sum(a == b for a, b in pairs)


def _runs(text: str) -> set[int]:
    words = [word for part in text.lower().split() if (word := part.strip(string.punctuation))]
    return {hash(tuple(words[at : at + RUN])) for at in range(len(words) - RUN + 1)}


def overlapping(examples: list[Example], data: Path) -> list[Example]:
    """The written examples that share a run of words with any real post."""
    runs = [_runs(example.text) for example in examples]
    ours, shared = set().union(*runs), set()
    for path in (*data.glob("streams/*.jsonl"), *data.glob("pool/*.jsonl")):
        for post in posts_of(path):
            shared |= _runs(post["text"]) & ours
    return [example for example, own in zip(examples, runs, strict=True) if own & shared]


def without_tests(examples: list[Example], data: Path) -> list[Example]:
    """Without the posts that have the words of one in the test sets for claims and groups."""
    tests = posts_of(data / "groups.jsonl") + [p for p in posts_of(data / "claims.jsonl") if p["split"] == "test"]

    def wordings(posts: list[str]) -> pl.Series:
        return pl.select(texts.wording(texts.clean(pl.lit(pl.Series(posts)))).str.head(80)).to_series()

    banned = wordings([example.text for example in examples]).is_in(wordings([p["text"] for p in tests]).implode())
    return [example for example, is_test in zip(examples, banned, strict=True) if not is_test]
