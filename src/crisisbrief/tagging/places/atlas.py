"""Place names in posts, and where they are."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from crisisbrief.records import Place
from crisisbrief.tagging.places.area import IN_COUNTRY, IN_REGION, TOWN, Area, locate
from crisisbrief.tagging.places.gazetteer import Site, distances, points_of, sites
from crisisbrief.tagging.places.line import Known, Span
from crisisbrief.tagging.places.names import dictionary
from crisisbrief.tagging.places.spotting import spot

CITY = 150_000  # people; a name this large is known anywhere
HEART = 0.2  # the closeness of a site about 100 km from a focus
SAME_PLACE = 25.0  # km
MARGIN = 5.0  # how much likelier than all its namesakes a site must be to go on a map


class Reading(NamedTuple):
    """A text's names. They hold for as long as what was known of its words does."""

    spans: list[Span]
    asked: dict[str, Known | None]


class Atlas:
    """Finds place names, and resolves them near the incident that the passages and posts point to."""

    def __init__(
        self, passages: pl.DataFrame, posts: pl.DataFrame, title: str, memory: dict[Any, Any] | None = None
    ) -> None:
        """Atlases of one growing stream can share a `memory`, so that they read each text once."""
        self._stream = passages, posts, title
        self._read: dict[str, Reading] = {} if memory is None else memory.setdefault(Atlas, {})
        self._known: dict[str, Known | None] = {}
        self._resolved: dict[tuple[str, str], Site | None] = {}

    @cached_property
    def area(self) -> Area:
        return locate(*self._stream)

    def places(self, text: str) -> tuple[Place, ...]:
        """Each place that the text names, once and as written, with coordinates where they are certain."""
        found: dict[tuple[str, Site | None], Place] = {}
        for span in self._spans(text):
            name, site = text[span.start : span.end], self._pin(span)
            place = Place(name=name, lat=round(site.lat, 2), lon=round(site.lon, 2)) if site else Place(name=name)
            found.setdefault((span.key or name, site), place)
        return tuple(found.values())

    def resolve(self, key: str, within: str = "") -> Site | None:
        """The town or county near the incident that a name surely means, perhaps within a named state or country."""
        if (key, within) not in self._resolved:
            self._resolved[key, within] = self._choose(sites(key), sites(within))
        return self._resolved[key, within]

    def _spans(self, text: str) -> list[Span]:
        earlier = self._read.get(text)
        if earlier is None or any(self._know(key) != known for key, known in earlier.asked.items()):
            asked: dict[str, Known | None] = {}
            self._read[text] = Reading(spot(text, lambda key: asked.setdefault(key, self._know(key))), asked)
        return self._read[text].spans

    def _pin(self, span: Span) -> Site | None:
        site = self.resolve(span.key, span.within)
        vouched = span.cued or span.within or span.key in self.area.names or span.key not in dictionary()
        if site is None or (span.borrowed and site.population < CITY):
            return None
        return site if vouched or site.population >= TOWN else None

    def _choose(self, namesakes: list[Site], around: list[Site]) -> Site | None:
        if around:
            namesakes = [site for site in namesakes if any(wide.contains(site) for wide in around)]
        if not any(site.small for site in namesakes):
            return None
        closeness = self.area.closeness(namesakes)
        odds = closeness * np.power([site.population + 500 for site in namesakes], 0.75)
        # A province that takes its name from a city stands for that city.
        seats = {(site.country, site.region) for site in namesakes if site.small and site.population >= 5 * TOWN}
        odds *= [site.small or site.well_known or (site.country, site.region) not in seats for site in namesakes]
        best, at = int(odds.argmax()), points_of(namesakes)
        site, rivals = namesakes[best], distances(at[[best]], at)[0] > SAME_PLACE
        distinct = site.population >= (5 * TOWN if rivals.any() else TOWN) or bool(around) or site.kind == "county"
        near = closeness[best] >= (IN_COUNTRY if distinct else HEART)
        return site if site.small and near and odds[best] >= MARGIN * odds[rivals].sum() else None

    def _know(self, key: str) -> Known | None:
        if key not in self._known:
            namesakes = sites(key)
            self._known[key] = self._describe(key, namesakes) if namesakes or key in self.area.names else None
        return self._known[key]

    def _describe(self, key: str, namesakes: list[Site]) -> Known:
        near = [IN_COUNTRY if site.population >= TOWN else IN_REGION for site in namesakes]
        return Known(
            wide=any(site.well_known for site in namesakes),
            large=any(site.population >= (CITY if site.small else 10 * CITY) for site in namesakes),
            local=bool((self.area.closeness(namesakes) >= near).any()),
            familiar=key in self.area.names,
            storm=key in self.area.storms,
        )
