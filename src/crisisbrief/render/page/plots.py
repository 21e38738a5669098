"""Where things go in the plots of figures, post volume, and groups with resources. The templates draw them."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from crisisbrief.records import Figure, Graph, Report
from crisisbrief.render.page.basemap import round_below
from crisisbrief.render.wording import HOUR, Clock, capital, count

HISTORY_WIDTH, HISTORY_HEIGHT, MARGIN = 150, 40, 4
VOLUME_WIDTH, VOLUME_HEIGHT = 400, 76
BAR_HOURS = (1, 2, 3, 6, 12, 24, 7 * 24, 30 * 24, 365 * 24)
MOST_BARS = 100
MOST_VALUES = 5  # that are written out under a figure's plot
MOST_NODES = 9  # on each side
NODE_ROW = 28


class History(NamedTuple):
    path: str
    dots: list[tuple[float, float]]
    first: str
    last: str
    values: str  # as people read them, oldest first


def history(figure: Figure, clock: Clock) -> History | None:
    """A figure's values as steps up from zero, if it has had more than one at known times."""
    claims = {(claim.time, claim.value): claim for claim in (*figure.history, figure) if claim.time}
    earlier = (point for point in claims if figure.time and point[0] < figure.time)
    points = [*sorted(earlier), (figure.time, figure.value)] if figure.time else []  # it ends on the line's value
    if len(points) < 2:
        return None
    (start, _), (end, _) = points[0], points[-1]
    top = max(value for _, value in points) or 1
    dots = [
        (
            round(MARGIN + (time - start) / (end - start) * (HISTORY_WIDTH - 2 * MARGIN), 1),
            round(HISTORY_HEIGHT - value / top * (HISTORY_HEIGHT - MARGIN), 1),
        )
        for time, value in points
    ]
    path = f"M{dots[0][0]} {dots[0][1]}" + "".join(f"H{x}V{y}" for x, y in dots[1:])
    changes = [
        point for point, before in zip(points, [None, *points], strict=False) if not before or before[1] != point[1]
    ]
    steps = [f"{claims[point].display} ({clock.day(point[0])})" for point in changes]
    told = " → ".join(steps if len(steps) <= MOST_VALUES else [steps[0], "…", *steps[1 - MOST_VALUES :]])
    return History(path, dots, clock.moment(start), clock.moment(end), told)


class Bar(NamedTuple):
    x: float
    height: float
    periods: list[int]
    title: str


class Volume(NamedTuple):
    bars: list[Bar]
    bar_width: float
    ticks: list[tuple[float, str]]
    caption: str
    levels: list[tuple[float, str]]  # heights at which a line says how many posts


def _periods_between(report: Report, start: datetime, end: datetime) -> list[int]:
    return [i for i, p in enumerate(report.periods) if p.start and p.end and p.start < end and start < p.end]


def _day_ticks(start: datetime, length: timedelta, clock: Clock) -> list[tuple[float, str]]:
    if length <= timedelta(days=1):
        moments = [start + HOUR * hours for hours in range(0, length // HOUR, 6)]
        return [(round((m - start) / length * VOLUME_WIDTH, 1), clock.moment(m)) for m in moments]
    moments = [start + timedelta(days) for days in range(0, length.days + 1, length.days // 6 + 1)]
    ticks = [(round((m - start) / length * VOLUME_WIDTH, 1), clock.day(m)) for m in moments]
    return [tick for tick in ticks if tick[0] < VOLUME_WIDTH - 44]


def volume(report: Report, clock: Clock) -> Volume | None:
    if not report.volume:
        return None
    start = clock.local(report.volume[0][0]).replace(hour=0, minute=0)
    hours = max((clock.local(report.volume[-1][0]) - start) // HOUR + 1, 24)
    step = next((step for step in BAR_HOURS if hours / step <= MOST_BARS), BAR_HOURS[-1])
    posts: Counter[int] = Counter()
    for hour, number in report.volume:
        posts[(clock.local(hour) - start) // HOUR // step] += number
    slots, most = -(-hours // step), max(posts.values())
    bars = []
    for slot, number in sorted(posts.items()):
        begins = start + HOUR * step * slot
        periods = _periods_between(report, begins, begins + HOUR * step)
        height = max(round(number / most * VOLUME_HEIGHT, 1), 1)
        title = f"{clock.moment(begins)}: {count(number, 'post')}"
        bars.append(Bar(round(slot / slots * VOLUME_WIDTH, 1), height, periods, title))
    unit = count(step, "hour") if step < 24 else count(step // 24, "day")
    caption = f"Each bar is {unit}. The tallest is {max(bars, key=lambda bar: bar.height).title}."
    level = max(int(round_below(most / 2)), 1)
    levels = [(round(posts / most * VOLUME_HEIGHT, 1), f"{posts:,}") for posts in range(level, most + 1, level)]
    ticks = _day_ticks(start, HOUR * step * slots, clock)
    return Volume(bars, round(0.8 * VOLUME_WIDTH / slots, 1), ticks, caption, levels)


class Network(NamedTuple):
    height: int
    groups: list[tuple[float, str, bool]]  # position, name, and whether a resource is named with it
    resources: list[tuple[float, str, bool]]
    links: list[tuple[float, float, float]]  # from, to and thickness
    description: str


def _spread(ids: Sequence[str], height: int) -> dict[str, float]:
    return {id: round((row + 0.5) * height / len(ids), 1) for row, id in enumerate(ids)}


def network(graph: Graph | None) -> Network | None:
    """The most mentioned groups on one side, and the resources named with them on the other."""
    nodes = sorted(graph.nodes if graph else (), key=lambda node: (-node.mentions, node.id))
    names = {node.id: capital(node.name) for node in nodes if node.kind in ("group", "resource")}
    groups = [node.id for node in nodes if node.kind == "group"][:MOST_NODES]
    if graph is None or not groups:
        return None
    weights = {
        (group, other): edge.weight
        for edge in graph.edges
        for group, other in ((edge.source, edge.target), (edge.target, edge.source))
        if group in groups and other in names and edge.weight > 0
    }
    partners = {other for _, other in weights}
    resources = [node.id for node in nodes if node.kind == "resource" and node.id in partners][:MOST_NODES]
    weights = {ends: weight for ends, weight in weights.items() if ends[1] in resources}
    if not weights:
        return None
    height = NODE_ROW * max(len(groups), len(resources))
    left, right = _spread(groups, height), _spread(resources, height)
    served, heaviest = {group for group, _ in weights}, max(weights.values())
    told = (f"{names[g]}: {', '.join(names[r] for r in resources if (g, r) in weights) or 'none'}" for g in groups)
    return Network(
        height,
        [(y, names[id], id in served) for id, y in left.items()],
        [(y, names[id], True) for id, y in right.items()],
        [(left[g], right[r], round(1 + 4 * weight / heaviest, 1)) for (g, r), weight in weights.items()],
        "; ".join(told),
    )
