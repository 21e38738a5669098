"""Count the names in many texts at once. It is rougher than `spotting`, and many times as fast."""

import polars as pl

from crisisbrief.tagging.places.names import (
    BEARINGS,
    FALSE_CODES,
    INSIDE,
    JOINERS,
    NOT_PLACES,
    STORMS,
    dictionary,
    keys,
)


def _any(words: frozenset[str]) -> str:
    return f"(?i-u:{'|'.join(sorted(words))})"


WORD = r"[A-ZÀ-Þ][a-zA-ZÀ-ɏ'’-]*"
CUE = rf"^{_any(INSIDE)} "
STORM = rf"^#?(?:Tropical |Super )?{_any(STORMS)} ?"
RUN = (
    rf"(?:(?-u:\b){_any(INSIDE | STORMS)} )?[#@]?(?:(?:St|Ft|Mt)\. )?"
    rf"{WORD}(?: (?:{_any(JOINERS)} )?{WORD})*(?: county)?"
)
ENDING = (
    r"(?i-u: ?(?:(?:wild)?fires?|flood(?:s|ing)?|(?:earth)?quakes?|storms?|tornado|strong|explosion|relief))$|['’]s$"
)
AFTER_A_NAME = r"( County| Parish) .*|([a-z]) [A-Z]{2}$"  # "Pender County Sheriff", "Wilmington NC"
LEAST_CUED = 0.15  # a dictionary word counts as a place name if this share of its uses follow "in" or the like


def runs(texts: pl.Series) -> pl.DataFrame:
    """Each run of capitalised words, with its text's `row` and its `key`.

    `single` says that it is one word, `cued` that it follows "in" or the like, and `storm` that it names a storm.
    """
    run, name = pl.col("run"), pl.col("name")
    found = texts.str.extract_all(RUN).to_frame("run").with_row_index("row").explode("run")
    bare = run.str.replace(CUE, "").str.replace(STORM, "").str.replace(ENDING, "").str.strip_chars_start("#")
    bare = bare.str.replace(AFTER_A_NAME, "$1$2")
    read = (
        found.select(run.unique())
        .filter(~run.str.contains("@", literal=True))
        .with_columns(name=bare.str.replace(rf"^{_any(BEARINGS)}ern ", ""))
        .filter((name.str.len_chars() > 2) | (name.str.contains("^[A-Z]{2}$") & ~name.is_in(FALSE_CODES)))
        .select(
            "run",
            key=keys(name),
            single=~name.str.contains(" "),
            cued=run.str.contains(CUE),
            storm=run.str.contains(STORM),
        )
    )
    return found.join(read, on="run").drop("run")


def tally(found: pl.DataFrame) -> pl.DataFrame:
    """Each `key` by falling `count`, with its `cued` share and whether it is `listed`, a `storm` or like a `place`."""
    key, cued, storm, listed = pl.col("key"), pl.col("cued"), pl.col("storm"), pl.col("listed")
    counted = found.group_by(key).agg(cued.mean(), storm.mean() > 0.2, pl.all("single"), count=pl.len())
    words = dictionary()
    counted = counted.with_columns(listed=pl.Series([name in words for name in counted["key"]], dtype=pl.Boolean))
    plausible = (cued >= LEAST_CUED / 3) | (pl.col("count") < 6) | key.str.contains("(?:county|parish)$")
    place = ~storm & ~key.is_in(NOT_PLACES | BEARINGS) & ((cued >= LEAST_CUED) | (~listed & plausible))
    return counted.with_columns(place=place).sort("count", "key", descending=[True, False])
