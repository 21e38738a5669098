"""Count the names in many texts at once. It is rougher than `spotting`, and a hundred times as fast."""

import polars as pl

from crisisbrief.tagging.places.names import BEARINGS, FALSE_CODES, INSIDE, NOT_PLACES, STORMS, dictionary, keys

HAZARD_ENDING = r"(?i) ?(?:(?:wild)?fires?|flood(?:s|ing)?|(?:earth)?quakes?|storms?|tornado|strong|explosion|relief)$"
WORD = r"[A-ZÀ-Þ][a-zA-ZÀ-ɏ'’-]*"
CUE = rf"^(?i:{'|'.join(sorted(INSIDE))}) "
STORM = rf"^#?(?i:tropical )?(?i:{'|'.join(sorted(STORMS))}) ?"
RUN = rf"(?:(?-u:\b)(?i-u:{'|'.join(sorted(INSIDE | STORMS))}) )?[#@]?(?:(?:St|Ft|Mt)\. )?{WORD}(?: (?:del? )?{WORD})*(?: county)?"
LEAST_CUED = 0.15  # a word counts as a place name if this share of its uses follow "in", "near" and the like


def runs(texts: pl.Series) -> pl.DataFrame:
    """Each run of capitalised words: its text's `row`, its `key`, and whether it is `cued` as a place or a `storm`."""
    run = pl.col("run")
    found = texts.str.extract_all(RUN).to_frame("run").with_row_index("row").explode("run")
    found = found.filter(~run.str.contains("@", literal=True))
    name = run.str.replace(CUE, "").str.replace(STORM, "").str.replace(HAZARD_ENDING, "").str.replace(r"['’]s$", "")
    name = name.str.replace(rf"^(?i:{'|'.join(sorted(BEARINGS))})ern ", "").str.strip_chars_start("#")
    short = name.str.len_chars() <= 2
    read = found.select(run.unique()).filter(~short | (name.str.contains("^[A-Z]+$") & ~name.is_in(FALSE_CODES)))
    read = read.with_columns(key=keys(name), cued=run.str.contains(CUE), storm=run.str.contains(STORM))
    return found.join(read, on="run").drop("run").filter(pl.col("key") != "")


def tally(found: pl.DataFrame) -> pl.DataFrame:
    """For each `key`, the `count` of its uses, and whether they mostly name a `storm` or look like a `place`."""
    counted = found.group_by("key").agg(count=pl.len(), cued=pl.col("cued").mean(), storm=pl.col("storm").mean() > 0.2)
    words = dictionary()
    listed = pl.Series([key in words for key in counted["key"].to_list()], dtype=pl.Boolean)
    cued, key = pl.col("cued"), pl.col("key")
    plausible = (cued >= LEAST_CUED / 3) | (pl.col("count") < 6) | key.str.contains("(?:county|parish)$")
    place = ~pl.col("storm") & ~key.is_in(NOT_PLACES) & ((cued >= LEAST_CUED) | (~listed & plausible))
    return counted.with_columns(listed=listed, place=place).sort("count", "key", descending=[True, False])
