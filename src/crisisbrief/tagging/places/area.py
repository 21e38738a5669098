"""Where the incident is, told from the names that a stream uses, its coordinates and its title."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from crisisbrief.tables import Array
from crisisbrief.tagging.places import census
from crisisbrief.tagging.places.gazetteer import Site, distances, points_of, sites, table
from crisisbrief.tagging.places.names import STORMS, dictionary, key
from crisisbrief.text import words

SAMPLE = 2500  # passages read for names
NAMES = 80  # the most used names that vote
NEIGHBOURHOOD = 60.0  # km within which two towns vouch for each other
FOCAL = 0.4  # a site is part of the incident if it has this share of the support of the best one
SURE = 0.8  # the share of a name's vote that one site must take
# How much likelier a post is to mean a site, for its size, than one at the heart of the incident.
IN_REGION, IN_COUNTRY, ELSEWHERE = 0.1, 0.02, 0.001


@dataclass(frozen=True)
class Area:
    foci: tuple[Site, ...]  # the towns and counties at the heart of the incident, best supported first
    regions: frozenset[tuple[str, str | None]]  # country and region; None for a whole country
    names: frozenset[str]  # keys that this stream uses for places in the area
    storms: frozenset[str]  # keys that it uses for storms

    @cached_property
    def _points(self) -> Array:
        return points_of(self.foci)

    def closeness(self, located: Sequence[Site]) -> Array:
        """From 1 at a focus down to `ELSEWHERE`."""
        floor = [
            IN_REGION if (site.country, site.region) in self.regions and site.region
            else IN_COUNTRY if (site.country, None) in self.regions
            else ELSEWHERE
            for site in located
        ]  # fmt: skip
        away = distances(points_of(located), self._points).min(axis=1, initial=np.inf)
        return np.maximum(floor, 1 / (1 + (away / NEIGHBOURHOOD) ** 3))


def _title_keys(title: str) -> set[str]:
    """The title's longest place names, leaving out a storm's own name."""
    parts, found, at = words(title), set(), 0
    while at < len(parts):
        length = next((n for n in (3, 2, 1) if sites(key(" ".join(parts[at : at + n])))), 1)
        name = key(" ".join(parts[at : at + length]))
        stormy = at > 0 and parts[at - 1] in STORMS
        if (
            not stormy
            and len(name) > 2
            and (not dictionary().get(name) or any(site.well_known for site in sites(name)))
        ):
            found.add(name)
        at += length
    return found


def _named(counted: pl.DataFrame, title: str) -> list[tuple[list[Site], float]]:
    """The sites that each of the most used names may mean, with the number of its uses."""
    uses: Counter[str] = Counter()
    meanings: dict[str, list[Site]] = {}
    for name, count, place in counted.filter(~pl.col("storm")).select("key", "count", "place").iter_rows():
        if len(meanings) == NAMES:
            break
        if (place or count > 1) and (found := [s for s in sites(name) if place or s.well_known]):
            uses[name], meanings[name] = count, found
    bonus = 2 + uses.total() // 20
    for name in sorted(_title_keys(title) - set(counted.filter("storm")["key"])):
        if found := meanings.get(name) or sites(name):
            uses[name], meanings[name] = uses[name] + bonus, found
    return [(found, uses[name]) for name, found in meanings.items()]


def _located(posts: pl.DataFrame) -> list[tuple[list[Site], float]]:
    """The town beside each of the spots that most posts with coordinates come from, with their number."""
    spots = posts.select(pl.col("lat", "lon").round(1)).drop_nulls().group_by("lat", "lon").len()
    if spots.is_empty():
        return []
    cell = {"row": pl.col("lat").round(1), "column": pl.col("lon").round(1)}
    busiest = spots.sort("len", "lat", "lon", descending=True).head(NAMES).select("len", **cell)
    towns = table().filter(kind="town").with_columns(**cell).join(busiest, on=list(cell))
    largest = towns.sort("population", "key", "lat", "lon").unique(list(cell), keep="last", maintain_order=True)
    return [([Site(*row[:-1])], row[-1]) for row in largest.drop(list(cell)).iter_rows()]


def _same(values: Sequence[object]) -> Array:
    codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
    coded = np.array([codes[value] for value in values])
    return coded[:, None] == coded


def _affinity(located: Sequence[Site]) -> Array:
    """How far a mention of the column's site speaks for the row's."""
    kind = np.array([site.kind for site in located])
    small, at = np.array([site.small for site in located]), points_of(located).astype(np.float32)
    country = _same([site.country for site in located]) * np.where(kind == "country", 0.4, 0.04).astype(np.float32)
    region = _same([(s.country, s.region) for s in located]) * np.where(kind == "region", 1, 0.2).astype(np.float32)
    near = (distances(at, at) < NEIGHBOURHOOD) & small & small[:, None]
    return np.maximum(np.maximum(country, region), near)


def _vote(evidence: Sequence[tuple[list[Site], float]]) -> list[tuple[Site, float, float]]:
    """The sites that the evidence surely means, with their uses and their support from all of it.

    Each name shares its vote among its namesakes, first by size and then by how much of the other votes is near each.
    """
    located = [site for found, _ in evidence for site in found]
    name = np.repeat(np.arange(len(evidence)), [len(found) for found, _ in evidence])
    uses = np.array([count for _, count in evidence])[name]
    affinity = _affinity(located) * (name[:, None] != name)
    size = np.sqrt([site.population + 500 for site in located])
    support = np.zeros(len(located))
    for _ in range(4):
        share = size * (1 + support) ** 2
        share /= np.bincount(name, share)[name]
        support = np.einsum("ij,j->i", affinity, (share * np.sqrt(uses)).astype(np.float32))
    # A town, and a county or region around it of the same name, are not rivals.
    agreed = np.einsum("ij,j->i", _same([(n, s.country, s.region) for n, s in zip(name, located, strict=True)]), share)
    total = support + np.sqrt(uses)
    return [(located[i], uses[i], total[i]) for i in np.argsort(-total, kind="stable") if agreed[i] >= SURE]


def locate(passages: pl.DataFrame, posts: pl.DataFrame, title: str) -> Area:
    ours = passages.select("text", "topical", "foreign").gather_every(len(passages) // (4 * SAMPLE) + 1)
    texts = ours.filter(~pl.col("foreign")).sort("topical", descending=True, maintain_order=True)["text"].head(SAMPLE)
    counted = census.tally(census.runs(texts))
    evidence = _named(counted, title) + _located(posts)
    voted = _vote(evidence) if evidence else []
    focal = [(site, uses) for site, uses, support in voted if support >= FOCAL * voted[0][2]]
    often = 1 + sum(uses for _, uses in focal) / 500
    titled = [name for before, name in zip(words(title), words(title)[1:], strict=False) if before in STORMS]
    unlisted = counted.filter(
        "place", ~pl.col("listed"), pl.col("cued") >= 0.25, pl.col("count") * pl.col("cued") > 1.5
    )
    return Area(
        foci=tuple(site for site, uses in focal if site.small and uses >= min(often, max(u for _, u in focal))),
        regions=frozenset((site.country, site.region) for site, _ in focal if not site.small),
        names=frozenset(site.key for site, uses in focal if uses > 1).union(
            name for name in unlisted["key"] if not sites(name)
        ),
        storms=frozenset(counted.filter("storm")["key"]).union(titled),
    )
