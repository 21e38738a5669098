"""The first page's content: the whole incident so far."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

from crisisbrief.claims.hazards import DISASTERS
from crisisbrief.claims.linking import Passage
from crisisbrief.records import Entry, Figure, Overview, Period, Span
from crisisbrief.situation.developments import developments
from crisisbrief.situation.figures import MEASURES
from crisisbrief.situation.groups import group_sections
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses import OLD
from crisisbrief.tagging.places.gazetteer import sites
from crisisbrief.tagging.places.names import key
from crisisbrief.text import statement

TOLD = {
    "Dead": "{} dead",
    "Missing": "{} missing",
    "Cases": "{} cases",
    "Injured": "{} injured",
    "Stranded": "{} stranded",
    "Evacuated or displaced": "{} evacuated or displaced",
    "Affected": "{} affected",
    "Area burned": "{} burned",
}
LEVELS = [measure.label for measure in MEASURES.values() if measure.course == "changing"]
HAPPENED = {kind: f"A {kind}" for kind in DISASTERS if kind[0] not in "aeiou"} | {"flood": "Flooding"}
HARM = ("toll", "damage", "evacuation", "need")  # topics whose places are the worst hit
UNNAMED = {
    "evacuation": ("evacuation",),
    "shelter": ("shelter",),
    "road": ("transport",),
    "service": ("power", "water", "phones"),
}
PLACED = 150  # reports whose places are looked up
FOLLOWERS, SOON = 3, timedelta(days=3)


class Named(NamedTuple):
    name: str
    sources: list[str]

    @property
    def is_wide(self) -> bool:
        return any(site.well_known for site in sites(key(self.name)))


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _places(scene: Scene, reports: Sequence[Passage]) -> list[Named]:
    """The places in the incident's countries that the best of these reports name, the most named first."""
    found: dict[str, Named] = {}
    for passage in sorted(reports, key=lambda each: -each.reading.grades[3])[:PLACED]:
        counted = {claim.place for claim in passage.reading.claims if claim.stance == "asserted"}
        for place in scene.atlas.places(passage.text):
            name = key(place.name)
            known = any(site.country in scene.atlas.area.countries for site in sites(name))
            if place.name.istitle() and (known or (place.name in counted and not sites(name.removesuffix("s")))):
                found.setdefault(name, Named(place.name, [])).sources.append(passage.sources[0])
    often = (each for each in found.values() if len(each.sources) > (len(reports) > 20) + (len(reports) > 100))
    return sorted(often, key=lambda each: -len(each.sources))


def _where(scene: Scene, places: Sequence[Named]) -> Sequence[Named]:
    """The most named place, and the state or country that it lies in if that is named too."""
    if not places or places[0].is_wide or not (town := scene.atlas.resolve(key(places[0].name))):
        return places[:1]
    around = (each for each in places if any(site.contains(town) for site in sites(key(each.name))))
    return [places[0], *islice((each for each in around if each.is_wide), 1)]


def _onset(reports: Sequence[Passage]) -> Passage:
    """The first report that others soon follow. An earlier, lone one is more likely about something else."""
    later = min(FOLLOWERS, len(reports) // 10)
    pairs = zip(reports, reports[later:], strict=False)
    return next((first for first, other in pairs if other.order - first.order < SOON), reports[0])


def _counted(scene: Scene, figure: Figure, zone: ZoneInfo) -> str:
    """With its scope, and with its date if it is a level that may have changed since."""
    day = figure.time and figure.time.astimezone(zone)
    is_old = day and scene.as_of and figure.label in LEVELS and scene.as_of - day > OLD
    notes = ", ".join(filter(None, (figure.scope, f"as of {day.day} {day:%B}" if day and is_old else "")))
    return TOLD[figure.label].format(figure.display) + f" ({notes})" * bool(notes)


def _toll(scene: Scene, figures: Sequence[Figure], zone: ZoneInfo) -> Iterator[Entry]:
    """In a busy stream, a count that only one post gives, and for only a part, is left to the table."""
    firm = (each for each in figures if not (scene.is_busy and each.scope and len(each.sources) == 1))
    by_label = {figure.label: figure for figure in firm if figure.value}
    if told := [by_label[label] for label in TOLD if label in by_label][:3]:
        yield Entry(
            key="summary:toll",
            text=f"Reports give {_listed([_counted(scene, each, zone) for each in told])}.",
            sources=tuple(dict.fromkeys(each.sources[0] for each in told)),
        )


def _summary(scene: Scene, reports: Sequence[Passage], latest: Period, zone: ZoneInfo) -> Iterator[Entry]:
    """What, where and since when; how bad; and the worst-hit places."""
    main = [each for each in reports if each.reading.grades[3] >= 0.5] or reports
    where = _where(scene, _places(scene, reports))
    if not main:
        yield from _toll(scene, latest.figures, zone)
        return
    first, incident = _onset(main), scene.incident
    what = incident.title if incident.named else HAPPENED.get(incident.kind) or f"An {incident.kind or 'incident'}"
    day = first.time and first.time.astimezone(zone)
    details = (where and f"in {', '.join(each.name for each in where)}", day and f"since {day.day} {day:%B %Y}")
    sources = tuple(dict.fromkeys([first.sources[0], *(each.sources[0] for each in where)]))
    if any(details):
        text = f"{what} has been reported {' '.join(each for each in details if each)}."
        yield Entry(key="summary:incident", text=text, sources=sources, time=first.time)
    yield from _toll(scene, latest.figures, zone)
    told = [key(each.name) for each in where]
    since = (each for each in reports if first.order - each.order < SOON)
    harmed = _places(scene, [each for each in since if each.reading.topic in HARM])
    if worst := [each for each in harmed if not each.is_wide and key(each.name) not in told][:4]:
        text = f"Reports of harm most often name {_listed([each.name for each in worst])}."
        yield Entry(key="summary:places", text=text, sources=tuple(dict.fromkeys(each.sources[0] for each in worst)))


def _unnamed(reports: Sequence[Passage], latest: Period) -> Iterator[tuple[str, Entry]]:
    """For each kind of status that lists no subject, the best of the latest reports on it."""
    for kind, topics in UNNAMED.items():
        on_it = [each for each in reports if each.reading.topic in topics and each.reading.topics.max() >= 0.6]
        if on_it and all(status.kind != kind for status in latest.statuses):
            best = max(on_it[-10:], key=lambda each: each.reading.flags["whole"] + (each.language == "en") - each.cut)
            yield (
                kind,
                Entry(key=f"fact:{best.sources[0]}", text=statement(best.text), sources=best.sources, time=best.time),
            )


def overview(scene: Scene, ledger: Ledger, latest: Period, zone: ZoneInfo) -> Overview:
    posts = sum(span.posts for span in scene.spans)
    return Overview(
        as_of=scene.as_of,
        summary=tuple(_summary(scene, ledger.reports, latest, zone)),
        developments=developments(scene, ledger, latest),
        groups=group_sections(scene, ledger, Span(None, None, posts), posts),
        unnamed=dict(_unnamed(ledger.reports, latest)),
    )
