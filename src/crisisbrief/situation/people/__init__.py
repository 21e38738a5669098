"""The sections about people, for each period: leads, vulnerable groups, languages, and the graph of the groups."""

from typing import NamedTuple

from crisisbrief.records import Graph, GroupSection, Language, Lead
from crisisbrief.situation.people.groups import group_sections, with_earlier
from crisisbrief.situation.people.languages import languages
from crisisbrief.situation.people.leads import leads
from crisisbrief.situation.scene import Scene


class People(NamedTuple):
    leads: tuple[Lead, ...]
    groups: tuple[GroupSection, ...]
    languages: tuple[Language, ...]
    graph: Graph | None
    notices: tuple[str, ...]


def people(scene: Scene) -> list[People]:
    result: list[People] = []
    for period, (listed, told, notices) in enumerate(leads(scene)):
        passages = scene.passages.filter(period=period)
        posts = scene.spans[period].posts
        sections, graph = group_sections(scene, period, passages, told)
        if result:
            sections = tuple(with_earlier(*pair, posts) for pair in zip(sections, result[-1].groups, strict=True))
        result.append(People(listed, sections, languages(scene, passages, posts, told), graph, notices))
    return result
