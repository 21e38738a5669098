"""Posts counted by language, with the most useful of those that are not in English."""

from itertools import islice

import polars as pl

from crisisbrief.claims.tagger import CALL
from crisisbrief.records import Entry, Language, Span
from crisisbrief.situation.groups import different
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.scene import Scene, is_carried
from crisisbrief.tagging.language import NAMES
from crisisbrief.text import quote

READ = frozenset("en es fr pt it de tr ar hi id tl zh ja uk ht".split())  # those that the reader was trained on
SHOWN = 3  # for any language with a tenth of the posts; others show one


def _posts_by_language(passages: pl.DataFrame, posts: int) -> list[tuple[str, int]]:
    """Largest first. A long post counts for the language of most of its sentences, and one without words as English."""
    pieces = passages.select("language", id="sources").explode("id")
    mixed = pieces.join(pieces.filter(pl.col("language") != "en"), on="id", how="semi")
    main = mixed.group_by("id", "language").len().sort("len", "language").unique("id", keep="last")
    others = dict(main.filter(pl.col("language") != "en")["language"].value_counts().iter_rows())
    counts = {"en": posts - sum(others.values()), **others}
    return sorted(((code, count) for code, count in counts.items() if count), key=lambda pair: (-pair[1], pair[0]))


def unread_notice(scene: Scene) -> tuple[str, ...]:
    """That some posts are in languages that the reader was not trained on."""
    others = scene.passages.filter(~pl.col("language").is_in(list(READ)))
    if others.is_empty():
        return ()
    names = [
        NAMES[code] for code in others["language"].value_counts().sort("count", "language", descending=True)["language"]
    ]
    count, listed = others["sources"].explode().n_unique(), ", ".join(names[:3]) + ", …" * (len(names) > 3)
    return (f"{count:,} post{' is' if count == 1 else 's are'} in languages that may be misread or missed ({listed}).",)


def languages(scene: Scene, ledger: Ledger, period: int, span: Span) -> tuple[Language, ...]:
    """One period's languages, or none if all of it is in English. Counts and calls are shown by their own sections."""
    passages = scene.passages.select("period", "language", "sources").filter(period=period)
    if (passages["language"] == "en").all():
        return ()
    reports = [each for each in ledger.reports if not is_carried(each.time, span) and each.urgency < CALL]
    reports.sort(key=lambda each: -each.reading.grades[3])

    def shown(code: str, count: int) -> tuple[Entry, ...]:
        written = (each for each in reports if each.language == code != "en" and not each.reading.claims)
        return tuple(
            Entry(key=f"fact:{each.sources[0]}", text=quote(each.text), sources=each.sources, time=each.time)
            for each in islice(different(written), SHOWN if 10 * count >= span.posts else 1)
        )

    counts = _posts_by_language(passages, span.posts)
    return tuple(Language(code=code, name=NAMES[code], posts=count, shown=shown(code, count)) for code, count in counts)
