"""The sections about people, for each period: leads, vulnerable groups, languages, and the graph of the groups."""

from typing import NamedTuple

import polars as pl

from crisisbrief.records import Graph, GroupSection, Language, Lead
from crisisbrief.situation.people.groups import group_sections, with_earlier
from crisisbrief.situation.people.languages import languages
from crisisbrief.situation.people.leads import leads
from crisisbrief.situation.scene import Scene, standing

Voices = tuple[tuple[GroupSection, ...], Graph | None, tuple[Language, ...]]


class People(NamedTuple):
    leads: tuple[Lead, ...]
    earlier_leads: int
    groups: tuple[GroupSection, ...]
    languages: tuple[Language, ...]
    graph: Graph | None
    notices: tuple[str, ...]


def _voices(scene: Scene, period: int, told: set[str]) -> Voices:
    """A period's groups, their graph and its languages. They stand until its posts or its leads change."""
    passages = scene.passages.filter(period=period)
    content = passages.select("text", pl.col("sources").list.len()).hash_rows().bitwise_xor()
    state = content, frozenset(told), tuple(scene.spans[: period + 1]), scene.incident.title

    def work() -> Voices:
        sections, graph = group_sections(scene, period, passages, told)
        return sections, graph, languages(scene, passages, scene.spans[period].posts, told)

    return standing(scene.memory, (_voices, scene.spans[period].start), state, work)


def people(scene: Scene) -> list[People]:
    result: list[People] = []
    for period, (listed, earlier, told, notices) in enumerate(leads(scene)):
        posts = scene.spans[period].posts
        sections, graph, written_in = _voices(scene, period, told)
        if result:
            sections = tuple(with_earlier(*pair, posts) for pair in zip(sections, result[-1].groups, strict=True))
        result.append(People(listed, earlier, sections, written_in, graph, notices))
    return result
