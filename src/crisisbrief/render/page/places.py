"""The map: the places that lines name, and where their posts were written."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from crisisbrief.records import Lead, Place, Post
from crisisbrief.render.lines import Line, places_of
from crisisbrief.render.outline import Chapter
from crisisbrief.render.page.basemap import HEIGHT, WIDTH, View, wrap
from crisisbrief.tagging.places import towns_in

ALWAYS = 5  # of the most named places, and as many of the most urgent, are labelled wherever they lie
MOST_LABELS = 18
MOST_TOWNS = 10
LETTER, ROW = 6.8, 12  # the room that a label takes
LONGEST_NAME = 28
Box = tuple[float, float, float, float]


@dataclass(eq=False)
class Mark:
    name: str  # empty for a post's own coordinates
    position: tuple[float, float] | None  # latitude and longitude, if they are certain
    number: int = 0
    lines: set[tuple[str, str]] = field(default_factory=set)  # a line that several periods hold counts once
    periods: set[int] = field(default_factory=set)
    lead_periods: set[int] = field(default_factory=set)
    x: float = 0
    y: float = 0
    beyond: bool = False  # it lies outside the frame, and is drawn at the edge
    label: tuple[float, float] | None = None  # its middle, if there is room
    leader: tuple[float, float] | None = None  # where a line from the mark meets a label that stands off

    @property
    def radius(self) -> float:
        return round(min(2.6 + len(self.lines) ** 0.5, 8), 1) if self.name else 2.4

    @property
    def caption(self) -> str:
        short = self.name if len(self.name) <= LONGEST_NAME else f"{self.name[: LONGEST_NAME - 1]}…"
        return f"{short} (beyond)" if self.beyond else short


@dataclass
class Map:
    lines: dict[int, list[int]]  # for the `id` of each line that is counted, the numbers of its places
    first: list[Mark]  # the most urgent and most named places, located or not
    others: list[Mark]
    view: View | None = None  # None where no place is certain
    marks: list[Mark] = field(default_factory=list)  # the least named first, so that the others are drawn over them
    towns: list[Mark] = field(default_factory=list)
    outside: int = 0
    width: int = WIDTH
    height: int = HEIGHT


def _mentions(chapters: Sequence[Chapter], posts: Mapping[str, Post]) -> Iterator[tuple[Place, Line, int]]:
    for chapter in chapters:
        for line in (line for section in chapter.sections for line in section.lines()):
            if line.entry:
                located = (post for post in map(posts.get, line.entry.sources[:1]) if post and post.lat is not None)
                own = (Place(name="", lat=post.lat, lon=post.lon) for post in located)
                yield from ((place, line, chapter.index) for place in (*places_of(line.entry), *own))


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _place_label(mark: Mark, taken: list[Box], *, always: bool = False) -> None:
    """Put the name on the first side of the mark that is free. If it must show, look further and further off."""
    half = LETTER * len(mark.caption) / 2
    for off in range(0, HEIGHT if always else 1, ROW):
        gap = mark.radius + 3 + off
        for degrees in (0, 180, 270, 90, *(range(15, 360, 30) if off else ())):
            across, down = round(math.cos(math.radians(degrees)), 2), round(math.sin(math.radians(degrees)), 2)
            near = mark.x + across * gap, mark.y + down * gap
            x, y = near[0] + (math.copysign(half, across) if across else 0), near[1] + down * ROW / 2
            box = (x - half, y - ROW / 2, x + half, y + ROW / 2)
            inside = box[0] > 2 and box[2] < WIDTH - 2 and ROW < box[1] < HEIGHT - 3 * ROW
            if inside and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                mark.label = round(x, 1), round(y + ROW / 2 - 2.5, 1)
                mark.leader = (round(near[0], 1), round(near[1], 1)) if off else None
                return


def _label(marks: Sequence[Mark], first: Sequence[Mark], view: View) -> list[Mark]:
    """Label the `first` places and then the most named, and return the towns that still have room."""
    named = list(dict.fromkeys(mark for mark in (*first, *marks) if mark.name))
    uncovered = named[:MOST_LABELS] + [mark for mark in marks if mark.lead_periods][:MOST_LABELS]
    taken = [(m.x - m.radius, m.y - m.radius, m.x + m.radius, m.y + m.radius) for m in uncovered]
    for mark in named[:MOST_LABELS]:
        _place_label(mark, taken, always=mark in first)
    towns: list[Mark] = []
    names = {mark.name.casefold() for mark in named}
    for place in towns_in(view.south, wrap(view.west), view.north, wrap(view.east), 3 * MOST_TOWNS):
        if place.lat is not None and place.lon is not None and place.name.casefold() not in names:
            town = Mark(place.name, (place.lat, place.lon))
            town.x, town.y = view.project(place.lat, place.lon)
            spot = (town.x - 2, town.y - 2, town.x + 2, town.y + 2)
            if len(towns) < MOST_TOWNS and not any(_overlap(spot, other) for other in taken):
                _place_label(town, taken)
            if town.label:
                towns.append(town)
                taken.append(spot)
    return towns


def _draw(chart: Map, marks: Sequence[Mark]) -> None:
    first = [mark for mark in chart.first if mark.position]
    points = [mark.position for mark in marks if mark.position for _ in range(min(len(mark.lines), 5))]
    if not points:
        return
    view = chart.view = View(points, [mark.position for mark in first if mark.position])
    inside = []
    for mark in marks:
        if mark.position:
            mark.x, mark.y = view.project(*mark.position)
            mark.beyond = not (0 <= mark.x <= WIDTH and 0 <= mark.y <= HEIGHT)
            chart.outside += mark.beyond
            if mark.beyond and mark in first:
                mark.x, mark.y = min(max(mark.x, 9), WIDTH - 9), min(max(mark.y, 9), HEIGHT - 9)
            inside += [mark] * (mark in first or not mark.beyond)
    chart.marks, chart.towns = inside[::-1], _label(inside, first, view)


def draw_map(chapters: Sequence[Chapter], posts: Mapping[str, Post]) -> Map:
    mentions = list(_mentions(chapters, posts))
    points = {p.name.casefold(): (p.lat, p.lon) for p, _, _ in mentions if p.lat is not None and p.lon is not None}
    found: dict[object, Mark] = {}
    lines: dict[int, list[int]] = {}
    urgent: dict[Mark, None] = {}  # in the leads' order
    for place, line, period in mentions:
        certain = place.lat is not None and place.lon is not None
        position = (place.lat or 0, place.lon or 0) if certain else points.get(place.name.casefold())
        key = (bool(place.name), position) if position else place.name.casefold()
        mark = found.setdefault(key, Mark(place.name, position, len(found)))
        mark.name = place.name if place.name.istitle() and not mark.name.istitle() else mark.name
        mark.periods.add(period)
        if (told := (line.label, line.text)) not in mark.lines:
            mark.lines.add(told)
            lines.setdefault(id(line), []).append(mark.number)
        if isinstance(line.entry, Lead) and line.entry.is_open and not line.entry.doubtful:
            mark.lead_periods.add(period)
            urgent[mark] = None
    marks = sorted(found.values(), key=lambda mark: (-len(mark.lines), mark.name, mark.number))
    named, calling = [mark for mark in marks if mark.name], [mark for mark in urgent if mark.name]
    leading = (
        each for ranked in (calling, named) for each in (*ranked[:ALWAYS], *[m for m in ranked if m.position][:ALWAYS])
    )
    first = list(dict.fromkeys(leading))
    chart = Map(lines, first, [mark for mark in named if mark not in first])
    _draw(chart, marks)
    return chart
