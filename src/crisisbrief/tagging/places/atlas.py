"""Place names in posts, and where they are."""

from functools import cached_property

import numpy as np
import polars as pl

from crisisbrief.records import Place
from crisisbrief.tagging.places.area import IN_COUNTRY, IN_REGION, Area, locate
from crisisbrief.tagging.places.gazetteer import Site, distances, points_of, sites
from crisisbrief.tagging.places.spotting import Known, spot

CITY = 150_000  # people; a name this large is known anywhere
TOWN = 10_000  # people; away from the incident's heart, a smaller town may be a hamlet's namesake
HEART = 0.2  # closeness, about 100 km from a focus
SAME_PLACE = 25.0  # km
MARGIN = 5.0  # how much likelier than all its namesakes a site must be to go on a map


class Atlas:
    """Finds place names, and resolves them near the incident that the passages and posts point to."""

    def __init__(self, passages: pl.DataFrame, posts: pl.DataFrame, title: str) -> None:
        self._stream = passages, posts, title
        self._known: dict[str, Known | None] = {}
        self._resolved: dict[tuple[str, str], Site | None] = {}

    @cached_property
    def area(self) -> Area:
        return locate(*self._stream)

    def places(self, text: str) -> tuple[Place, ...]:
        """Each place that the text names, once and as written, with coordinates where they are certain."""
        found: dict[str, Place] = {}
        for span in spot(text, self._know):
            name, site = text[span.start : span.end], self.resolve(span.key, span.within)
            place = Place(name=name, lat=round(site.lat, 2), lon=round(site.lon, 2)) if site else Place(name=name)
            found.setdefault(f"{span.key or name} {site}", place)
        return tuple(found.values())

    def resolve(self, key: str, within: str = "") -> Site | None:
        """The town or county near the incident that this name surely means."""
        if (key, within) not in self._resolved:
            self._resolved[key, within] = self._choose(sites(key), sites(within))
        return self._resolved[key, within]

    def _choose(self, namesakes: list[Site], around: list[Site]) -> Site | None:
        if around:
            namesakes = [site for site in namesakes if any(_contains(area, site) for area in around)]
        if not any(site.small for site in namesakes):
            return None
        # A lesser region of the same name, like the province around a city, is no rival to it.
        namesakes = [site for site in namesakes if site.small or site.well_known]
        closeness = self.area.closeness(namesakes)
        odds = closeness * np.sqrt([site.population + 500 for site in namesakes])
        best, at = int(odds.argmax()), points_of(namesakes)
        site, rivals = namesakes[best], distances(at[[best]], at)[0] > SAME_PLACE
        stands_out = site.population >= TOWN or bool(around) or site.kind == "county"
        near = closeness[best] >= (HEART if not stands_out else IN_COUNTRY)
        return site if site.small and near and odds[best] >= MARGIN * odds[rivals].sum() else None

    def _know(self, key: str) -> Known | None:
        if key not in self._known:
            self._known[key] = self._describe(key, found) if (found := sites(key)) or key in self.area.names else None
        return self._known[key]

    def _describe(self, key: str, namesakes: list[Site]) -> Known:
        return Known(
            wide=any(site.well_known for site in namesakes),
            large=any(site.population >= (CITY if site.small else 10 * CITY) for site in namesakes),
            local=bool(
                self.area.closeness(namesakes).max(initial=0) >= IN_REGION
                or any((s.country, None) in self.area.regions and (s.population >= TOWN) for s in namesakes)
            ),
            familiar=key in self.area.names,
            storm=key in self.area.storms,
        )


def _contains(area: Site, site: Site) -> bool:
    return site.country == area.country and (
        area.kind == "country" or (area.kind == "region" and site.region == area.region)
    )
