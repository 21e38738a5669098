"""Put each period's sections beside its facts."""

from collections.abc import Sequence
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


def _with_facts_described(scene: Scene, periods: Sequence[Period], counted: Sequence[Counts]) -> list[Period]:
    """The same ranking and the further facts that are shown, each with its section, lifeline, groups and places."""
    where = list(sections(scene, periods, counted))
    periods = [
        replace(period, further=tuple(fact for fact in period.further if fact in shown))
        for period, shown in zip(periods, where, strict=True)
    ]
    facts = [fact for period in periods for fact in (*period.facts, *period.further)]
    about = dict(
        zip(
            facts,
            zip(lifelines([fact.text for fact in facts], scene.embed), _groups(scene, facts), strict=True),
            strict=True,
        )
    )

    def described(facts: Sequence[Fact], shown: dict[Fact, str]) -> tuple[Fact, ...]:
        return _placed(
            scene, [replace(f, section=shown.get(f), lifeline=about[f][0], groups=about[f][1]) for f in facts]
        )

    return [
        replace(period, facts=described(period.facts, shown), further=described(period.further, shown))
        for period, shown in zip(periods, where, strict=True)
    ]


def add_sections(scene: Scene, periods: Sequence[Period]) -> tuple[Period, ...]:
    """The periods, which hold only their method's facts, notices and graph, with every section filled in."""
    passages = scene.passages.with_columns(lower=pl.col("text").str.to_lowercase())
    counted = figures(scene, passages)
    parts = zip(periods, people(scene), counted, statuses(scene, passages), strict=True)
    filled = [
        replace(
            period,
            leads=found.leads,
            earlier_leads=found.earlier_leads,
            figures=_placed(scene, counts.figures),
            statuses=_placed(scene, listed),
            groups=found.groups,
            languages=found.languages,
            graph=period.graph or found.graph,
            notices=period.notices + found.notices + left_off,
        )
        for period, found, counts, (listed, left_off) in parts
    ]
    filled = _with_facts_described(scene, filled, counted)
    return tuple(
        replace(period, gaps=unanswered)
        for period, unanswered in zip(filled, gaps(scene, passages, filled), strict=True)
    )
