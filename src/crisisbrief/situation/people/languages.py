"""Posts counted by language, with the most useful of those that are not in English."""

from itertools import islice

import polars as pl

from crisisbrief.records import Entry, Language
from crisisbrief.situation.people.voices import best_voices, different, worth
from crisisbrief.situation.scene import Scene
from crisisbrief.tables import ON_TOPIC
from crisisbrief.tagging.language import NAMES
from crisisbrief.text import quote

SHOWN = 3  # for Spanish and for any language with a tenth of the posts; others show one
CONSIDERED = 30
USEFUL = 0.25  # the signal is weaker outside English
SHORTEST = 40  # bytes; a shorter text says little, and its language is a guess
CASUALTIES = r"(?i)muert|fallecid|herid|v[ií]ctimas|\bmort[ieos]|\bferi[td]|vittime|bless[eé]s|patay|nasawi"


def _posts_by_language(passages: pl.DataFrame, posts: int) -> list[tuple[str, int]]:
    """Largest first. A long post counts for the language of most of its sentences, and one without words as English."""
    pieces = passages.select("language", id="sources").explode("id")
    mixed = pieces.join(pieces.filter(pl.col("language") != "en"), on="id", how="semi")
    main = mixed.group_by("id", "language").len().sort("len", "language").unique("id", keep="last")
    others = dict(main.filter(pl.col("language") != "en")["language"].value_counts().iter_rows())
    counts = {"en": posts - sum(others.values()), **others}
    return sorted(((code, count) for code, count in counts.items() if count), key=lambda pair: (-pair[1], pair[0]))


def _shown(scene: Scene, passages: pl.DataFrame, count: int) -> tuple[Entry, ...]:
    """Of the tolls only the latest can be shown, and after all else: earlier ones would contradict the key figures."""
    text = pl.col("text")
    is_toll = text.str.contains(CASUALTIES) & text.str.contains(r"\d")
    current = passages.filter(~is_toll | (pl.col("first") == pl.col("first").filter(is_toll).max()))
    score = worth() + (pl.col("groups").list.len() > 0) - 2 * is_toll
    voices = best_voices(current.filter(text.str.len_bytes() >= SHORTEST), score, CONSIDERED)
    return tuple(
        Entry(
            text=quote(voice.text),
            sources=tuple(voice.sources),
            time=voice.first,
            places=scene.atlas.places(voice.text),
        )
        for voice in islice(different(scene, voices), count)
    )


def languages(scene: Scene, passages: pl.DataFrame, posts: int, told: set[str]) -> tuple[Language, ...]:
    """One period's languages, or none if all of it is in English. Passages that are `told` are not shown again."""
    others = passages.filter(pl.col("language") != "en")
    if others.is_empty():
        return ()
    important = others.filter(
        pl.col("topical") >= ON_TOPIC, pl.col("useful") >= USEFUL, ~pl.col("foreign"), ~pl.col("text").is_in(list(told))
    )
    return tuple(
        Language(
            code=code,
            name=NAMES[code],
            posts=count,
            shown=_shown(scene, important.filter(language=code), SHOWN if code == "es" or 10 * count >= posts else 1),
        )
        for code, count in _posts_by_language(passages, posts)
    )
