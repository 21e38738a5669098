"""Put each period's sections beside its facts."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeVar

import polars as pl
from msgspec.structs import replace

from crisisbrief.records import Entry, Fact, Period
from crisisbrief.situation.figures.series import Counts, figures
from crisisbrief.situation.gaps import gaps
from crisisbrief.situation.lifelines import lifelines
from crisisbrief.situation.novelty import sections
from crisisbrief.situation.people import people
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses.subjects import statuses

E = TypeVar("E", bound=Entry)


def _placed(scene: Scene, entries: Sequence[E]) -> tuple[E, ...]:
    return tuple(replace(entry, places=scene.atlas.places(entry.text)) for entry in entries)


def _groups(scene: Scene, facts: Sequence[Fact]) -> list[tuple[str, ...]]:
    """Each fact's groups: those of the passage that it quotes, or for a generated sentence, its own."""
    tagged = scene.passages.filter(pl.col("groups").list.len() > 0)
    by_source = tagged.select("text", "groups", id=pl.col("sources").list.first()).rows_by_key("id")
    generated = [fact.text for fact in facts if fact.generated]
    of_generated = dict(zip(generated, scene.tagger.tag(generated, scene.embed), strict=True)) if generated else {}

    def quoted(fact: Fact) -> list[str]:
        passages = (passage for source in fact.sources[:1] for passage in by_source.get(source, ()))
        return next((groups for text, groups in passages if fact.text.strip("… ")[:40] in text), [])

    return [of_generated[fact.text] if fact.generated else tuple(quoted(fact)) for fact in facts]


def _described(scene: Scene, facts: Sequence[Fact]) -> dict[Fact, Fact]:
    """Each fact, and the same with its lifeline, groups and places."""
    about = zip(
        _placed(scene, facts), lifelines([fact.text for fact in facts], scene.embed), _groups(scene, facts), strict=True
    )
    return dict(zip(facts, (replace(fact, lifeline=line, groups=groups) for fact, line, groups in about), strict=True))


def _with_facts_sorted(scene: Scene, periods: Sequence[Period], counted: Sequence[Counts]) -> Iterator[Period]:
    """With the whole ranking and the further facts that are shown, each described and given its section."""
    where = list(sections(scene, periods, counted))
    described = _described(scene, list(dict.fromkeys(chain(*where, *(period.facts for period in periods)))))
    for period, shown in zip(periods, where, strict=True):
        yield replace(
            period,
            facts=tuple(replace(described[fact], section=shown.get(fact)) for fact in period.facts),
            further=tuple(replace(described[fact], section=shown[fact]) for fact in period.further if fact in shown),
        )


def add_sections(scene: Scene, periods: Sequence[Period]) -> tuple[Period, ...]:
    """The periods, which hold only their method's facts, notices and graph, with every section filled in."""
    passages = scene.passages.with_columns(lower=pl.col("text").str.to_lowercase())
    counted = figures(scene, passages)
    parts = zip(periods, people(scene), counted, statuses(scene, passages), strict=True)
    filled = [
        replace(
            period,
            leads=heard.leads,
            earlier_leads=heard.earlier_leads,
            figures=_placed(scene, counts.figures),
            statuses=_placed(scene, listed),
            groups=heard.groups,
            languages=heard.languages,
            graph=period.graph or heard.graph,
            notices=period.notices + heard.notices + left_off,
        )
        for period, heard, counts, (listed, left_off) in parts
    ]
    filled = list(_with_facts_sorted(scene, filled, counted))
    return tuple(
        replace(period, gaps=unanswered)
        for period, unanswered in zip(filled, gaps(scene, passages, filled), strict=True)
    )
