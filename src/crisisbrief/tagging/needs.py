"""What a text says that people need, and whether it says that a call for help has ended."""

import re

import polars as pl

from crisisbrief.tagging.vocabulary import lexicon_of
from crisisbrief.text import words

NEAR = 2  # words between a want and the thing wanted, or between two things of a list
NOT_WANTED = re.compile(r"(?i)(?:\bnot|n['’]?t|\bno|\blonger|\bif you) $")
NEEDED = re.compile(r"(?i) (?:is |are )?(?:urgently |badly |desperately )?(?:needed|shortages?|running (?:out|low))\b")
ASKED_OR_COUNTED = r"(?i-u)\?|\btoll\b|[0-9]{2} (?:people|persons|dead|killed|bodies|personas|muertos)"


def _joined(between: str) -> bool:
    return len(words(between)) <= NEAR and not re.search(r"[.!?;]", between)


def needs(text: str) -> tuple[str, ...]:
    """Such as ("water", "medicine"). A supply counts where it is wanted or lacking, not wherever it is named."""
    found = []
    wanting: int | None = None  # where the last want, or the list that follows it, ends
    for hit in lexicon_of("need:", "supply:", "context:want").find(text):
        if hit.concept == "context:want":
            wanting = None if NOT_WANTED.search(text[max(0, hit.start - 8) : hit.start]) else hit.end
        elif hit.concept.startswith("need:") or NEEDED.match(text, hit.end):
            found.append(hit.name)
        elif wanting is not None and _joined(text[wanting : hit.start]):
            found.append(hit.name)
            wanting = hit.end
    return tuple(dict.fromkeys(found))


def outcomes(plains: pl.Series, texts: pl.Series) -> pl.Series:
    """For each text "reported safe" or "reported dead", or null if it says neither, both, or anything to doubt it."""
    said = lexicon_of("outcome:", "ending:").search(plains).group_by("row").agg("concept")
    concepts = pl.col("concept").list
    is_safe = concepts.contains("outcome:safe") & ~concepts.contains("outcome:doubt")
    is_dead = concepts.contains("ending:dead") & ~concepts.contains("outcome:safe")
    outcome = pl.when(is_safe).then(pl.lit("reported safe")).when(is_dead).then(pl.lit("reported dead"))
    table = texts.to_frame("text").with_row_index("row").join(said, on="row", how="left", maintain_order="left")
    is_plain = ~concepts.contains("ending:unsure") & ~pl.col("text").str.contains(ASKED_OR_COUNTED)
    return table.select(pl.when(is_plain).then(outcome)).to_series()
