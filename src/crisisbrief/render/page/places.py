"""The map: the places that lines name, and where their posts were written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from crisisbrief.records import Lead, Post
from crisisbrief.render.outline import Chapter
from crisisbrief.render.page.basemap import HEIGHT, WIDTH, View, wrap
from crisisbrief.tagging.places import towns_in

MOST_LABELS = 16
MOST_TOWNS = 10
LETTER, ROW = 6.3, 12  # the room that a label takes
Box = tuple[float, float, float, float]


@dataclass
class Mark:
    name: str  # empty for a post's own coordinates
    lat: float
    lon: float
    texts: set[str] = field(default_factory=set)
    periods: set[int] = field(default_factory=set)
    lead_periods: set[int] = field(default_factory=set)
    x: float = 0
    y: float = 0
    label: tuple[float, float, str] | None = None  # position and anchor, if there is room

    @property
    def radius(self) -> float:
        return round(min(2.6 + len(self.texts) ** 0.5, 8), 1) if self.name else 2.4


@dataclass
class Map:
    view: View
    marks: list[Mark]  # the least named first, so that the others are drawn over them
    towns: list[Mark]
    outside: list[Mark]
    unplaced: int
    width: int = WIDTH
    height: int = HEIGHT


def _mentions(
    chapter: Chapter, posts: Mapping[str, Post]
) -> Iterator[tuple[str, float | None, float | None, str, bool]]:
    for section in chapter.sections:
        for entry in filter(None, (line.entry for line in section.lines())):
            lead = isinstance(entry, Lead) and entry.is_open
            yield from ((place.name, place.lat, place.lon, entry.text, lead) for place in entry.places)
            located = (post for post in map(posts.get, entry.sources[:1]) if post and post.lat is not None)
            yield from (("", post.lat, post.lon, entry.text, lead) for post in located)


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _place_label(mark: Mark, taken: list[Box]) -> None:
    """Put the name on the first side of the mark that is free, or leave it off."""
    width, gap = LETTER * len(mark.name), mark.radius + 3
    for left, top, anchor in (
        (mark.x + gap, mark.y - ROW / 2, "start"),
        (mark.x - gap - width, mark.y - ROW / 2, "end"),
        (mark.x - width / 2, mark.y - gap - ROW, "middle"),
        (mark.x - width / 2, mark.y + gap, "middle"),
    ):
        box = (left, top, left + width, top + ROW)
        inside = 2 < left < WIDTH - width - 2 and ROW < top < HEIGHT - 3 * ROW
        if inside and not any(_overlap(box, other) for other in taken):
            taken.append(box)
            x = left + width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
            mark.label = round(x, 1), round(top + ROW - 2.5, 1), anchor
            return


def _label(marks: Sequence[Mark], view: View) -> list[Mark]:
    """Label the most named places, then return the towns that still have room."""
    named, leads = [mark for mark in marks if mark.name], [mark for mark in marks if mark.lead_periods]
    uncovered = named[:MOST_LABELS] + leads[:MOST_LABELS]
    taken = [(m.x - m.radius, m.y - m.radius, m.x + m.radius, m.y + m.radius) for m in uncovered]
    for mark in named[:MOST_LABELS]:
        _place_label(mark, taken)
    towns: list[Mark] = []
    names = {mark.name.casefold() for mark in named}
    for place in towns_in(view.south, wrap(view.west), view.north, wrap(view.east), 3 * MOST_TOWNS):
        if place.lat is not None and place.lon is not None and place.name.casefold() not in names:
            town = Mark(place.name, place.lat, place.lon)
            town.x, town.y = view.project(place.lat, place.lon)
            spot = (town.x - 2, town.y - 2, town.x + 2, town.y + 2)
            if len(towns) < MOST_TOWNS and not any(_overlap(spot, other) for other in taken):
                _place_label(town, taken)
            if town.label:
                towns.append(town)
                taken.append(spot)
    return towns


def draw_map(chapters: Sequence[Chapter], posts: Mapping[str, Post]) -> Map | None:
    """None where no place is certain."""
    found: dict[tuple[bool, float, float], Mark] = {}
    uncertain = set()
    for chapter in chapters:
        for name, lat, lon, text, lead in _mentions(chapter, posts):
            if lat is None or lon is None:
                uncertain.add(name.casefold())
                continue
            mark = found.setdefault((bool(name), lat, lon), Mark(name, lat, lon))
            mark.texts.add(text)
            mark.periods.add(chapter.index)
            if lead:
                mark.lead_periods.add(chapter.index)
    if not found:
        return None
    marks = sorted(found.values(), key=lambda mark: (-len(mark.texts), mark.name, mark.lat, mark.lon))
    view = View([(mark.lat, mark.lon) for mark in marks for _ in range(min(len(mark.texts), 5))])
    inside: list[Mark] = []
    outside: list[Mark] = []
    for mark in marks:
        mark.x, mark.y = view.project(mark.lat, mark.lon)
        (inside if 0 <= mark.x <= WIDTH and 0 <= mark.y <= HEIGHT else outside).append(mark)
    towns = _label(inside, view)
    return Map(view, inside[::-1], towns, outside, len(uncertain - {mark.name.casefold() for mark in marks}))
