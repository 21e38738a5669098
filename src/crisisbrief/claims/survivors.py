"""Which passages the reader sees, given the sieve's chances."""

import polars as pl

from crisisbrief.claims.labels import GROUPS

SMALL = 800  # passages; the reader sees all of a stream of up to this many
USUAL = 4000  # passages; in a stream of up to this many it sees every one that is worth reading
# For each signal: the chance from which a passage is worth reading, how many of those are read at most, and the
# chance from which one is read however many there are.
LIMITS = {
    "call": (0.01, 300, 0.15),
    "outcome": (0.03, 30, 0.3),
    "state": (0.04, 400, 0.5),
    "count": (0.1, 350, 2.0),
    **dict.fromkeys(GROUPS, (0.02, 20, 2.0)),
}
WORDINGS = 3  # wordings of one count or state that are read before any other's further ones
FOR_A_TOPIC = 15  # likely main developments


def _by_news(passages: pl.DataFrame, signal: str, gist: str) -> pl.DataFrame:
    """With `turn`, which is 0 for the first few of each thing said and for its latest, in order of reading.

    Passages with the same matches of `gist` are taken to say the same. The newest and the most said come first.
    """
    said = passages.with_columns(gist=pl.col("text").str.extract_all(gist).list.join(" "))
    earliest, latest = (pl.col("first").rank("ordinal", descending=late).over("gist") for late in (False, True))
    likeliest = pl.col(signal).rank("ordinal", descending=True).over("gist")
    turn = pl.min_horizontal((likeliest - 1) // WORDINGS, earliest - 1, latest - 1)
    newness = (pl.min("first").over("gist").rank() / pl.len()).fill_null(0)
    promise = pl.col(signal) * (1 + 3 * newness**4) * pl.len().over("gist").clip(1, 9).sqrt()
    return said.with_columns(turn=turn, promise=promise).sort(
        "turn", "promise", "family", descending=[False, True, False]
    )


def survivors(passages: pl.DataFrame) -> pl.DataFrame:
    """The passages to read, from a table with one row for each `family`."""
    if len(passages) <= SMALL:
        return passages
    chosen = []
    for signal, (least, most, sure) in LIMITS.items():
        likely = passages.select("family", "text", "first", signal).filter(pl.col(signal) >= least)
        allowed = len(passages) if len(passages) <= USUAL else most + most * len(passages) // 100_000
        if signal in ("count", "state") and len(likely) > allowed:
            likely = _by_news(likely, signal, r"\d[\d,.]*" if signal == "count" else r"\d+| \p{Lu}\p{Ll}{2,}")
        else:
            likely = likely.sort(signal, "family", descending=True).with_columns(turn=0)
        needed = (pl.col(signal) >= sure) & (pl.col("turn") == 0)
        chosen.append(likely.filter(needed | (pl.int_range(pl.len()) < allowed))["family"])
    promise = pl.col("main") * pl.col("sources").list.len().clip(1, 20) ** 0.25 * (1 - 0.8 * pl.col("count"))
    main = passages.filter(pl.col("main") >= 0.1).select("family", "topic", promise=promise)
    chosen.append(main.sort("promise", "family", descending=True).group_by("topic").head(FOR_A_TOPIC)["family"])
    return passages.filter(pl.col("family").is_in(pl.concat(chosen).implode()))
