"""The text around a sentence of an article, which often says what "it" and "there" mean."""

from collections.abc import Sequence

import polars as pl
from msgspec.structs import replace

from crisisbrief.records import Candidate

# CrisisFACTS cuts an article into items, numbered at the end of their ids. Any other post is its own article.
TRACK_ITEM = r"^(CrisisFACTS-\d+-(?:News|Facebook|Twitter|Reddit)-.+)-(\d{1,9})$"


def article(post_id: pl.Expr) -> pl.Expr:
    return post_id.str.extract(TRACK_ITEM, 1).fill_null(post_id)


def item_number(post_id: pl.Expr) -> pl.Expr:
    return post_id.str.extract(TRACK_ITEM, 2).cast(pl.Int64)


def _text(pieces: Sequence[Candidate]) -> str:
    return " ".join(piece.text for piece in pieces)


def surroundings(passage: Candidate, pieces: Sequence[Candidate], limit: int) -> list[Candidate]:
    """The passage among its article's pieces: whole ones from either side in turn, within `limit` characters."""
    at = next((at for at, piece in enumerate(pieces) if piece.text == passage.text), None)
    if at is None:
        return [passage]
    first, last = at, at + 1
    for distance in range(1, len(pieces)):
        if first == at - distance + 1 > 0 and len(_text(pieces[first - 1 : last])) <= limit:
            first -= 1
        if last == at + distance < len(pieces) and len(_text(pieces[first : last + 1])) <= limit:
            last += 1
    return [*pieces[first:at], passage, *pieces[at + 1 : last]]


def widened(passage: Candidate, around: Sequence[Candidate]) -> Candidate:
    """The passage with the text and the sources of its surroundings."""
    sources = dict.fromkeys(source for piece in (passage, *around) for source in piece.sources)
    return replace(passage, text=_text(around), sources=tuple(sources))
