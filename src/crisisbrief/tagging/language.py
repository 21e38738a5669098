"""The language of each text, by the Compact Language Detector 2. English unless that finds another."""

import polars as pl
import pycld2

from crisisbrief import data

NAMES: dict[str, str] = data.table("languages")["names"]
RENAMED = {"iw": "he", "ms": "id", "zh-Hant": "zh"}
# A second try leans to these, in Latin letters and in others: the detector takes short texts in them for rarer kin.
LIKELIEST = {"en": "es,it,pt,en", "und": "ru,hi,ar"}
# Two of these, which no other language of `NAMES` uses much, spare a text the detector.
ENGLISH = r"(?i-u:\b(?:the|and|of|to|is|are|was|for|with|from|this|that|you|have|will|they|after|been|our|it|by)\b)"
NOT_LATIN = r"[\p{L}--\p{Latin}]"
FEWEST_WORDS = 4  # in Latin letters; fewer may be only names


def _identify(words: str, otherwise: str) -> str:
    for options in ({}, {"hintLanguageHTTPHeaders": LIKELIEST[otherwise], "bestEffort": True}):
        _, code, _, _ = pycld2.detect(words, isPlainText=True, **options)[2][0]
        if (code := RENAMED.get(code, code)) in NAMES:
            return code
        if sum(not word.istitle() for word in words.split()) < FEWEST_WORDS - 1:  # names would pass for Italian
            break
    return otherwise


def detect(texts: pl.Series) -> pl.Series:
    """The code in `NAMES` of each cleaned text. Handles and hashtags say little of it, and are passed over."""
    text = pl.col("text")
    table = texts.to_frame("text").with_row_index("row")
    doubtful = table.filter(~text.str.contains(f"{ENGLISH}.*{ENGLISH}") | text.str.contains(NOT_LATIN))
    words = doubtful.with_columns(text.str.replace_all(r"[@#][A-Za-z0-9_]\w*|[^\p{L}\p{M} ]+", " "))
    mixed = words.filter(text.str.contains(NOT_LATIN))
    other = mixed.filter(2 * text.str.count_matches(NOT_LATIN) > text.str.count_matches(r"\p{Latin}"))
    rest = words.join(other, on="row", how="anti").filter(text.str.contains(rf"(?:[^ ]+ +){{{FEWEST_WORDS - 1}}}[^ ]"))
    codes = pl.repeat("en", len(texts), dtype=pl.String, eager=True).alias("language")
    for asked, otherwise in ((rest, "en"), (other.with_columns(text.str.replace_all(r"\p{Latin}+", "")), "und")):
        codes.scatter(asked["row"], pl.Series([_identify(x, otherwise) for x in asked["text"]], dtype=pl.String))
    return codes
