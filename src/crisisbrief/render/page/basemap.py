"""A flat frame around some points, with the coasts, borders, graticule and scale that go inside it."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

FILE = Path(__file__).with_name("basemap.parquet")
STEPS = 250  # stored coordinates count in these parts of a degree, each from the one before
WIDTH, HEIGHT = 400, 330
KM_A_DEGREE = 111.2
NARROWEST = 0.16  # degrees of latitude
REACH = 4  # degrees by which the frame widens for a place that matters
WIDEST_WITH_COUNTIES = 7
SPECK = 3  # shapes smaller than this, in the frame's units, are left out
BLEED = 4  # shapes are squashed onto a box this far outside the frame


def round_below(limit: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or of their tenths, within the limit."""
    power = 10 ** math.floor(math.log10(limit))
    return max(step * power for step in (1, 2, 5) if step * power <= limit * 1.000001)


def wrap(lon: float) -> float:
    return (lon + 180) % 360 - 180


def _bulk(values: np.ndarray) -> tuple[float, float]:
    """The range without far outliers, which would shrink the incident to a dot."""
    low, high = np.quantile(values, (0.2, 0.8), method="nearest")
    reach = max(1.5 * (high - low), NARROWEST * 1.5)
    near = values[(values >= low - reach) & (values <= high + reach)]
    return float(near.min()), float(near.max())


class View:
    """An equirectangular projection, true to scale at its middle."""

    def __init__(self, points: Sequence[tuple[float, float]], keep: Sequence[tuple[float, float]] = ()) -> None:
        """Outliers are left outside, except those to `keep` that lie in the same part of the world."""
        lat, lon = np.array(points).T
        middle = float(np.quantile(lon, 0.5, method="nearest"))
        unbroken = np.array([middle + wrap(each - middle) for each in lon.tolist()])  # runs on across the date line
        (south, north), (west, east) = _bulk(lat), _bulk(unbroken)
        for y, x in [(y, middle + wrap(x - middle)) for y, x in keep]:
            if south - REACH < y < north + REACH and west - REACH < x < east + REACH:
                south, north, west, east = min(south, y), max(north, y), min(west, x), max(east, x)
        self.lat, self.lon = (south + north) / 2, (west + east) / 2
        self.squeeze = max(math.cos(math.radians(self.lat)), 0.1)
        self.tall = max(1.25 * (north - south), 1.35 * (east - west) * self.squeeze * HEIGHT / WIDTH, NARROWEST)
        self.wide = self.tall * WIDTH / HEIGHT / self.squeeze
        self.south, self.north = self.lat - self.tall / 2, self.lat + self.tall / 2
        self.west, self.east = self.lon - self.wide / 2, self.lon + self.wide / 2

    def project(self, lat: float, lon: float) -> tuple[float, float]:
        x = wrap(lon - self.lon) / self.wide + 0.5
        return round(x * WIDTH, 1), round((self.north - lat) / self.tall * HEIGHT, 1)

    def _path(self, x: np.ndarray, y: np.ndarray) -> str:
        across = np.clip((x - self.west) / self.wide * WIDTH, -BLEED, WIDTH + BLEED)
        down = np.clip((self.north - y) / self.tall * HEIGHT, -BLEED, HEIGHT + BLEED)
        points = np.column_stack([across, down]).round().astype(int)
        points = points[(points != np.roll(points, 1, axis=0)).any(axis=1) | (np.arange(len(points)) == 0)]
        on_straight = np.zeros(len(points), bool)
        on_straight[1:-1] = ((points[2:] == points[1:-1]) & (points[1:-1] == points[:-2])).any(axis=1)
        return "M" + " ".join(map(str, points[~on_straight].ravel().tolist())) if len(points) > 1 else ""

    def layers(self) -> dict[str, str]:
        """An SVG path for each layer, the lowest first."""
        paths = dict.fromkeys(("land", "county", "state", "lake"), "")
        shapes = pl.read_parquet(FILE).filter(
            pl.col("north") >= self.south,
            pl.col("south") <= self.north,
            (pl.col("layer") != "county") | (self.tall < WIDEST_WITH_COUNTIES),
            pl.col("east") - pl.col("west") + pl.col("north") - pl.col("south") > SPECK * self.tall / HEIGHT,
        )
        for turn in (-360, 0, 360):
            seen = shapes.filter(pl.col("east") + turn >= self.west, pl.col("west") + turn <= self.east)
            for layer, x, y in zip(seen["layer"], seen["x"], seen["y"], strict=True):
                paths[layer] += self._path(x.to_numpy().cumsum() / STEPS + turn, y.to_numpy().cumsum() / STEPS)
        return paths

    def _ticks(self, low: float, high: float) -> Iterator[float]:
        step = round_below((high - low) / 2)
        return (step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1))

    def parallels(self) -> list[tuple[float, str]]:
        ticks = (lat for lat in self._ticks(self.south, self.north) if abs(lat) <= 90)
        return [(self.project(lat, self.lon)[1], f"{abs(lat):g}°{'SN'[lat >= 0]}") for lat in ticks]

    def meridians(self) -> list[tuple[float, str]]:
        ticks = map(wrap, self._ticks(self.west, self.east))
        return [(self.project(self.lat, lon)[0], f"{abs(lon):g}°{'WE'[lon >= 0]}") for lon in ticks]

    def scale_bar(self) -> tuple[float, str]:
        km_a_unit = self.tall * KM_A_DEGREE / HEIGHT
        km = round_below(km_a_unit * WIDTH / 4)
        return round(km / km_a_unit, 1), f"{km:,g} km"
