"""Where the incident is, told from the names that a stream uses, its coordinates and its title."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from crisisbrief.tables import Array
from crisisbrief.tagging.places import census
from crisisbrief.tagging.places.gazetteer import Site, distances, is_well_known, points_of, sites, table
from crisisbrief.tagging.places.names import NOT_PLACES, STORMS, dictionary, key
from crisisbrief.text import words

SAMPLE = 2000  # passages read for names
VOTERS = 80  # the most used names, and the busiest spots, that vote
TOWN = 10_000  # people; a smaller town may be the namesake of a person, or of a place that the gazetteer lacks
NEIGHBOURHOOD = 60.0  # km within which two towns vouch for each other
FOCAL = 0.4  # a site is part of the incident if it has this share of the support of the best one
SURE = 0.8  # the share of a name's vote that one place must take
# How likely a post is to mean a site, for its size, against one at the heart of the incident.
IN_REGION, IN_COUNTRY, SAME_COUNTRY, ELSEWHERE = 0.1, 0.03, 0.01, 0.001


class Evidence(NamedTuple):
    meanings: list[Site]
    uses: int


@dataclass(frozen=True)
class Area:
    foci: tuple[Site, ...]  # the towns and counties at the heart of the incident, best supported first
    regions: frozenset[tuple[str, str | None]]  # those the stream is about: country and region, or country and None
    names: frozenset[str]  # keys that this stream often uses for places in the area
    storms: frozenset[str]  # keys that it uses for storms

    @cached_property
    def countries(self) -> frozenset[str]:
        return frozenset(site.country for site in self.foci).union(country for country, _ in self.regions)

    @cached_property
    def _points(self) -> Array:
        return points_of(self.foci)

    def _least_closeness(self, site: Site) -> float:
        if site.region and (site.country, site.region) in self.regions:
            return IN_REGION
        if (site.country, None) in self.regions:
            return IN_COUNTRY
        return SAME_COUNTRY if site.country in self.countries else ELSEWHERE

    def closeness(self, located: Sequence[Site]) -> Array:
        """From 1 at a focus down to `ELSEWHERE`."""
        away = distances(points_of(located), self._points).min(axis=1, initial=np.inf)
        return np.maximum([self._least_closeness(site) for site in located], 1 / (1 + (away / NEIGHBOURHOOD) ** 3))


def _title_names(title: str) -> set[str]:
    """The keys of the title's longest place names."""
    parts, found, at = words(title), set(), 0
    while at < len(parts):
        length = next((n for n in (3, 2) if sites(key(" ".join(parts[at : at + n])))), 1)
        name = key(" ".join(parts[at : at + length]))
        plain = dictionary().get(name) and not is_well_known(name)
        if len(name) > 2 and not plain and name not in NOT_PLACES:
            found.add(name)
        at += length
    return found


def _named(counted: pl.DataFrame, titled: set[str]) -> list[Evidence]:
    """The most used names, the title's weighing as much as a twentieth of them all."""
    uses: Counter[str] = Counter()
    likely = counted.filter(~pl.col("storm"), pl.col("place") | (pl.col("count") > 1))
    for name, count, place in likely.select("key", "count", "place").iter_rows():
        if any(place or site.well_known for site in sites(name)):
            uses[name] = count
        if len(uses) == VOTERS:
            break
    uses.update(dict.fromkeys(sorted(filter(sites, titled)), 2 + uses.total() // 20))
    wide = [site for name in titled for site in sites(name) if site.well_known]
    return [Evidence(_meanings(name, wide if name in titled else []), count) for name, count in uses.items()]


def _meanings(name: str, around: list[Site]) -> list[Site]:
    """The name's sites, within those `around` if any are there, without villages named after a country or a state."""
    namesakes = [site for site in sites(name) if any(wide.contains(site) for wide in around)] or sites(name)
    largest = max((site.population for site in namesakes if site.well_known), default=0)
    return [site for site in namesakes if site.well_known or site.population >= largest / 20]


def _located(posts: pl.DataFrame) -> list[Evidence]:
    """The largest town in each of the cells, about 10 km wide, that most posts with coordinates come from."""
    cell = {
        "row": (pl.col("lat") * 10).round().cast(pl.Int32, strict=False),
        "column": (pl.col("lon") * 10).round().cast(pl.Int32, strict=False),
    }
    cells = posts.select("lat", "lon").drop_nulls().with_columns(**cell).group_by(*cell).len()
    if cells.is_empty():
        return []
    busiest = cells.sort("len", *cell, descending=True).head(VOTERS)
    towns = table().filter(kind="town").with_columns(**cell).join(busiest, on=list(cell))
    largest = towns.sort("population", "key", "lat", "lon").unique(list(cell), keep="last", maintain_order=True)
    return [Evidence([Site(*row[:-1])], row[-1]) for row in largest.drop(list(cell)).iter_rows()]


def _same(values: Sequence[object]) -> Array:
    codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
    coded = np.array([codes[value] for value in values])
    return coded[:, None] == coded


def _neighbours(located: Sequence[Site]) -> Array:
    small, at = np.array([site.small for site in located]), points_of(located)
    return (distances(at, at) < NEIGHBOURHOOD) & small & small[:, None]


def _kinship(located: Sequence[Site]) -> Array:
    """How far a mention of the column's site speaks for the row's, by sharing its country or region."""
    kind = np.array([site.kind for site in located])
    country = _same([site.country for site in located]) * np.where(kind == "country", 0.4, 0.04)
    region = _same([(site.country, site.region) for site in located]) * np.where(kind == "region", 1, 0.2)
    return np.maximum(country, region)


def _vote(evidence: Sequence[Evidence]) -> list[tuple[Site, int]]:
    """The sites at the heart of the evidence, best supported first, with their uses.

    Each name shares its vote among its namesakes, first by size and then by how much of the other votes is near each.
    """
    located = [site for meanings, _ in evidence for site in meanings]
    name = np.repeat(np.arange(len(evidence)), [len(meanings) for meanings, _ in evidence])
    uses, people = np.array([count for _, count in evidence])[name], np.array([site.population for site in located])
    near, others, votes = _neighbours(located), name[:, None] != name, np.sqrt(uses)
    affinity, support = np.maximum(_kinship(located), near) * others, np.zeros(len(located))
    for _ in range(4):
        share = np.sqrt(people + 500) * (1 + support) ** 2
        share /= np.bincount(name, share)[name]
        support = _summed(affinity, share * votes)
    # A town, and a county or region of the same name around it, are not rivals.
    together = _same([(n, site.country, site.region) for n, site in zip(name, located, strict=True)])
    total = (support + votes) * (_summed(together, share) >= SURE)
    focal, small = total > FOCAL * total.max(), near.diagonal()
    # Naming a state supports all its towns alike, so a town also needs support from its own neighbourhood.
    local = _summed(near, share * votes) * focal
    focal &= ~small | (local > FOCAL / 2 * local.max())
    # A village far from every other name is likelier the namesake of a place that the gazetteer lacks.
    stray = small & (people < TOWN) & (_summed(near & others, share) < 0.5)
    if (focal & small & ~stray).any():
        focal &= ~stray
    return [(located[i], uses[i]) for i in np.argsort(-total, kind="stable") if focal[i]]


def _summed(matrix: Array, vector: Array) -> Array:
    """Their product, without waking the threads of BLAS, which cost more than the sum."""
    return np.einsum("ij,j->i", matrix, vector)


def locate(passages: pl.DataFrame, posts: pl.DataFrame, title: str) -> Area:
    spread = passages.select("text", "topical", "unrelated").gather_every(len(passages) // (4 * SAMPLE) + 1)
    ours = spread.filter(~pl.col("unrelated")).sort("topical", descending=True, maintain_order=True).head(SAMPLE)
    counted = census.tally(census.runs(ours["text"]))
    titled_storms = (key(name) for before, name in pairwise(words(title)) if before in STORMS)
    storms = frozenset(counted.filter("storm")["key"]).union(titled_storms)
    evidence = _named(counted.filter(~pl.col("key").is_in(storms)), _title_names(title) - storms) + _located(posts)
    focal = _vote(evidence) if evidence else []
    # One stray mention makes no focus, unless the stream has little else.
    often = min(1 + sum(uses for _, uses in focal) // 50, 2)
    cued = pl.col("cued")
    unlisted = counted.filter("place", "single", ~pl.col("listed"), cued >= 0.25, pl.col("count") * cued > 1.5)["key"]
    return Area(
        foci=tuple(site for site, uses in focal if site.small and uses >= often),
        regions=frozenset((site.country, site.region) for site, uses in focal if not site.small and uses >= often),
        names=frozenset(site.key for site, uses in focal if uses > 1).union(n for n in unlisted if not sites(n)),
        storms=storms,
    )
