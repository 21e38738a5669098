"""The first page's content: the whole incident so far."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from zoneinfo import ZoneInfo

from crisisbrief.claims.hazards import DISASTERS
from crisisbrief.claims.linking import Passage
from crisisbrief.records import Entry, Figure, Overview, Period, Span
from crisisbrief.situation.developments import developments
from crisisbrief.situation.groups import group_sections
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.scene import Scene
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
HAPPENED = {kind: f"A {kind}" for kind in DISASTERS if kind[0] not in "aeiou"} | {"flood": "Flooding"}
HARM = ("toll", "damage", "evacuation", "need")  # topics whose places are the worst hit
UNNAMED = {
    "evacuation": ("evacuation",),
    "shelter": ("shelter",),
    "road": ("transport",),
    "service": ("power", "water", "phones"),
}
PLACED = 150  # reports of harm whose places are looked up


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _places(
    scene: Scene, reports: Sequence[Passage]
) -> tuple[list[tuple[str, list[str]]], list[tuple[str, list[str]]]]:
    """The countries or states, and the smaller places, that reports of harm name most, each with its sources."""
    harm = sorted((each for each in reports if each.reading.topic in HARM), key=lambda each: -each.reading.grades[3])
    names: dict[str, str] = {}
    sources = defaultdict(list)
    for passage in harm[:PLACED]:
        counted = {claim.place for claim in passage.reading.claims if claim.stance == "asserted"}
        for place in scene.atlas.places(passage.text):
            name = key(place.name)
            known = any(site.country in scene.atlas.area.countries for site in sites(name))
            if place.name.istitle() and (known or (place.name in counted and not sites(name.removesuffix("s")))):
                names.setdefault(name, place.name)
                sources[name].append(passage.sources[0])
    often = sorted(
        (name for name in names if len(sources[name]) > (len(harm) > 20)), key=lambda name: -len(sources[name])
    )
    wide = [name for name in often if any(site.well_known for site in sites(name))]
    small = [name for name in often if name not in wide and name not in key(scene.incident.title)]
    return [(names[name], sources[name]) for name in wide[:1]], [(names[name], sources[name]) for name in small[:4]]


def _toll(figures: Sequence[Figure]) -> Iterator[Entry]:
    by_label = {figure.label: figure for figure in figures if figure.value}
    if told := [by_label[label] for label in TOLD if label in by_label][:3]:
        counts = [TOLD[each.label].format(each.display) + f" ({each.scope})" * bool(each.scope) for each in told]
        yield Entry(
            key="summary:toll",
            text=f"Reports give {_listed(counts)}.",
            sources=tuple(dict.fromkeys(each.sources[0] for each in told)),
        )


def _summary(scene: Scene, reports: Sequence[Passage], latest: Period, zone: ZoneInfo) -> Iterator[Entry]:
    """What, where and since when; how bad; and the worst-hit places."""
    wide, small = _places(scene, reports)
    main = [each for each in reports if each.reading.grades[3] >= 0.5] or reports
    if main:
        first, incident, where = main[0], scene.incident, (wide or small)[:1]
        what = incident.title if incident.named else HAPPENED.get(incident.kind) or f"An {incident.kind or 'incident'}"
        day = first.time and first.time.astimezone(zone)
        details = [f"in {name}" for name, _ in where] + ([f"since {day.day} {day:%B %Y}"] if day else [])
        sources = tuple(dict.fromkeys([first.sources[0], *(ids[0] for _, ids in where)]))
        if details:
            text = f"{what} has been reported {' '.join(details)}."
            yield Entry(key="summary:incident", text=text, sources=sources, time=first.time)
    yield from _toll(latest.figures)
    if small:
        text = f"Reports of harm most often name {_listed([name for name, _ in small])}."
        yield Entry(key="summary:places", text=text, sources=tuple(dict.fromkeys(ids[0] for _, ids in small)))


def _unnamed(reports: Sequence[Passage], latest: Period) -> Iterator[tuple[str, Entry]]:
    """For each kind of status that lists no subject, the best of the latest reports on it."""
    for kind, topics in UNNAMED.items():
        on_it = [each for each in reports if each.reading.topic in topics]
        if on_it and all(status.kind != kind for status in latest.statuses):
            best = max(on_it[-10:], key=lambda each: each.reading.grades[3] + (each.language == "en") - each.cut)
            yield (
                kind,
                Entry(key=f"fact:{best.sources[0]}", text=statement(best.text), sources=best.sources, time=best.time),
            )


def overview(scene: Scene, ledger: Ledger, latest: Period, zone: ZoneInfo) -> Overview:
    reports = [each for each, tie in ledger.passages.items() if tie >= 0.5 and each.reading.useful >= 0.5]
    posts = sum(span.posts for span in scene.spans)
    return Overview(
        as_of=scene.as_of,
        summary=tuple(_summary(scene, reports, latest, zone)),
        developments=developments(scene, ledger, latest),
        groups=group_sections(scene, ledger, Span(None, None, posts), posts),
        unnamed=dict(_unnamed(reports, latest)),
    )
