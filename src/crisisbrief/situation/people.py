"""The sections about people, for each period."""

from typing import NamedTuple

from crisisbrief.records import Graph, GroupSection, Language, Lead
from crisisbrief.situation.scene import Scene


class People(NamedTuple):
    leads: tuple[Lead, ...] = ()
    groups: tuple[GroupSection, ...] = ()
    languages: tuple[Language, ...] = ()
    graph: Graph | None = None
    notices: tuple[str, ...] = ()


def people(scene: Scene) -> list[People]:
    return [People() for _ in scene.spans]
