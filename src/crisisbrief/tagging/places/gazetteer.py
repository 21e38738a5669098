"""The towns, counties, regions and countries of GeoNames. `training/gazetteer.py` builds the file."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from crisisbrief.records import Place
from crisisbrief.tables import Array
from crisisbrief.tagging.places.names import DATA, key

FILE = DATA / "gazetteer.parquet"
EARTH_RADIUS = 6371.0  # km
DEGREES = pl.col("lat", "lon") / 100  # the file holds hundredths of a degree, about 1 km


class Site(NamedTuple):
    """One of the places that a name may mean."""

    key: str
    kind: str  # town, county (in the United States), district (elsewhere), region or country
    country: str
    region: str | None
    county: str | None  # in the United States only
    lat: float
    lon: float
    population: int

    @property
    def small(self) -> bool:
        """Whether one point can stand for it on a map."""
        return self.kind in ("town", "county")

    @property
    def well_known(self) -> bool:
        """Whether it is a country, or a state that English posts name without saying whose it is."""
        return self.kind == "country" or (self.kind == "region" and self.country in ("US", "CA", "AU", "GB"))

    def contains(self, other: "Site") -> bool:
        """Whether this is the country or the region that the other lies in."""
        return other.country == self.country and (
            self.kind == "country" or (self.kind == "region" and other.region == self.region)
        )


@cache
def table() -> pl.DataFrame:
    """Every site, ordered by key."""
    return pl.read_parquet(FILE, columns=list(Site._fields), parallel="none").with_columns(DEGREES).rechunk()


@cache
def _keys() -> list[str]:
    return table()["key"].to_list()


def sites(key: str) -> list[Site]:
    """The places with this name."""
    listed = _keys()
    first = bisect_left(listed, key)
    if first == len(listed) or listed[first] != key:
        return []
    return [Site(*row) for row in table().slice(first, bisect_right(listed, key, first) - first).rows()]


def is_well_known(key: str) -> bool:
    """Whether a country or a well-known state has this name."""
    return any(site.well_known for site in sites(key))


def site_at(lat: float, lon: float) -> Site | None:
    """The largest town or county whose centre is there."""
    there = table().filter((pl.col("lat") - lat).abs() < 0.015, (pl.col("lon") - lon).abs() < 0.015)
    return max((site for row in there.rows() if (site := Site(*row)).small), key=lambda s: s.population, default=None)


def towns_in(south: float, west: float, north: float, east: float, count: int = 12) -> list[Place]:
    """The largest towns in a box, largest first. A box across the date line has `west` greater than `east`."""
    lon = pl.col("lon")
    inside = lon.is_between(west, east) if west <= east else (lon >= west) | (lon <= east)
    towns = pl.scan_parquet(FILE).drop_nulls("name").with_columns(DEGREES)
    towns = towns.filter(inside, pl.col("lat").is_between(south, north))
    largest = towns.sort("population", descending=True, maintain_order=True).head(count).select("name", "lat", "lon")
    return [Place(**row) for row in largest.collect().iter_rows(named=True)]


def points(lat: Sequence[float] | Array, lon: Sequence[float] | Array) -> Array:
    """Coordinates as unit vectors, for `distances`."""
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def points_of(located: Sequence[Site]) -> Array:
    return points([site.lat for site in located], [site.lon for site in located])


def distances(these: Array, those: Array) -> Array:
    """Kilometres in a straight line from each of these points to each of those."""
    return EARTH_RADIUS * np.sqrt(np.maximum(2 - 2 * np.einsum("ik,jk->ij", these, those), 0))


def is_town(name: str) -> bool:
    """Whether a town, or anything larger, has this name."""
    return bool(key(name) and sites(key(name)))
