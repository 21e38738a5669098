"""Put each period's sections beside its facts."""

from collections.abc import Sequence
from typing import TypeVar

import polars as pl
from msgspec.structs import replace

from crisisbrief.records import Entry, Period
from crisisbrief.situation.figures.series import figures
from crisisbrief.situation.gaps import gaps
from crisisbrief.situation.lifelines import lifelines
from crisisbrief.situation.novelty import sections
from crisisbrief.situation.people import people
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses.subjects import statuses

E = TypeVar("E", bound=Entry)


def _placed(scene: Scene, entries: Sequence[E]) -> tuple[E, ...]:
    return tuple(replace(entry, places=scene.atlas.places(entry.text)) for entry in entries)


def _groups(scene: Scene, periods: Sequence[Period]) -> dict[tuple[str, str], tuple[str, ...]]:
    """The groups of each fact, by its first source and text: those of the passage that it quotes."""
    facts = [fact for period in periods for fact in period.facts if fact.sources]
    tagged = scene.passages.filter(pl.col("groups").list.len() > 0).select("text", "groups", id="sources").explode("id")
    by_source = tagged.filter(pl.col("id").is_in([fact.sources[0] for fact in facts])).rows_by_key("id")
    generated = [fact.text for fact in facts if fact.generated]
    of_generated = dict(zip(generated, scene.tagger.tag(generated, scene.embed), strict=True)) if generated else {}
    found = {}
    for fact in facts:
        quoted = (groups for text, groups in by_source.get(fact.sources[0], ()) if fact.text.strip("… ")[:40] in text)
        found[fact.sources[0], fact.text] = tuple(of_generated.get(fact.text) or next(quoted, ()))
    return found


def _with_facts_sorted(scene: Scene, periods: Sequence[Period]) -> list[Period]:
    """The same facts in the same order, each with its section, lifeline, groups and places."""
    texts = pl.Series([fact.text for period in periods for fact in period.facts], dtype=pl.String)
    lifeline = dict(zip(texts, lifelines(texts.to_list()), strict=True))
    asked = {query.id: query.lifeline for query in scene.queries}
    groups = _groups(scene, periods)
    foreign = set(texts.filter(scene.incident.foreign(texts)))
    result = []
    for period, where in zip(periods, sections(scene, periods, foreign), strict=True):
        facts = [
            replace(
                fact,
                section=section,
                lifeline=lifeline[fact.text] or next((asked.get(query) for query in fact.queries), None),
                groups=groups.get((*fact.sources[:1], fact.text), ()),
            )
            for fact, section in zip(period.facts, where, strict=True)
        ]
        result.append(replace(period, facts=_placed(scene, facts)))
    return result


def add_sections(scene: Scene, periods: Sequence[Period]) -> tuple[Period, ...]:
    """The periods, which hold only their method's facts, notices and graph, with every section filled in."""
    passages = scene.passages.with_columns(lower=pl.col("text").str.to_lowercase())
    parts = zip(periods, people(scene), figures(scene, passages), statuses(scene, passages), strict=True)
    filled = [
        replace(
            period,
            leads=found.leads,
            figures=_placed(scene, counted),
            statuses=_placed(scene, listed),
            groups=found.groups,
            languages=found.languages,
            graph=period.graph or found.graph,
            notices=period.notices + found.notices + left_off,
        )
        for period, found, counted, (listed, left_off) in parts
    ]
    filled = _with_facts_sorted(scene, filled)
    return tuple(
        replace(period, gaps=unanswered)
        for period, unanswered in zip(filled, gaps(scene, passages, filled), strict=True)
    )
