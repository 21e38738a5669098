"""The copy for the public: no private person's name, street address or exact position.

Calls for help are never quoted, so little depends on finding each detail in them. Other texts are searched.
"""

import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any

from msgspec.structs import replace

from crisisbrief.records import (
    Development,
    Entry,
    Graph,
    GroupSection,
    Language,
    Lead,
    Node,
    Place,
    Post,
    Report,
    Status,
)
from crisisbrief.records.report import AnyReport
from crisisbrief.render.addresses import ADDRESS, POSITION, SMALL_PLACE
from crisisbrief.render.contacts import PROFILE
from crisisbrief.render.help_lines import FIRST_PERSON, VENUE, any_word
from crisisbrief.render.personal_names import is_given_name
from crisisbrief.render.persons import find_names
from crisisbrief.render.privacy import ForResponders, Walk, calls_in, rename_nodes
from crisisbrief.render.stand_ins import StandIns, stand_in
from crisisbrief.tagging.places.gazetteer import is_town
from crisisbrief.tagging.places.names import is_ordinary

NAME, STREET_ADDRESS, EXACT_POSITION = "[name]", "[address]", "[position]"
NOT_QUOTED = "A call for help, not quoted in this copy."
APPEAL = re.compile(r"(?<!\S)\S*?(?:gofundme\.com|gofund\.me|gf\.me|justgiving\.com)/\S*")  # it names whom it is for
OF_A_VENUE = any_word(rf"{VENUE}|school|hall|library|station|depot", r"(?:,| is)?(?: located)?(?: at)?[ :(]+$")
TRACEABLE = re.compile(r"\d{15}|/")  # an id that opens the post on its platform
DECIMALS = 2  # of a degree: about a kilometre
LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]"  # of a script that parts its words


def _any_of(phrases: Iterable[str], flags: int = re.IGNORECASE) -> re.Pattern[str]:
    """Matches the phrases however their words are joined, as in a hashtag or a link."""

    def pattern(phrase: str) -> str:
        first, *rest = map(re.escape, re.split(r"[\s,.]+", phrase.strip(" ,.")))
        left = rf"(?<!{LETTER}{first})" if re.match(LETTER, phrase) and not (rest and phrase[0].isalpha()) else ""
        return r"[\s,._\-]{0,3}".join([first + left, *rest]) + rf"(?!{LETTER})" * bool(re.match(LETTER, phrase[-1]))

    longest_first = sorted({phrase for phrase in phrases if len(phrase.strip(" ,.")) > 1}, key=lambda p: (-len(p), p))
    return re.compile("|".join(map(pattern, longest_first)) or "(?!)", flags)


class Census(Walk):
    """Lists a report's texts and entries."""

    def __init__(self, report: Report) -> None:
        self.texts: set[str] = set()
        self.entries: list[Entry] = []
        self(report)

    def text(self, text: str, within: Entry | Post | None) -> str:
        if isinstance(within, Entry | Post) and text is within.text:
            self.texts.add(text)
        return text

    def finish(self, record: Any, original: Any) -> Any:
        if isinstance(original, Entry):
            self.entries.append(original)
        return original


class ForPublic(Walk):
    """Takes the responders' copy, the names of the private authors that it has lost, and its calls for help."""

    def __init__(self, report: Report, senders: Collection[str], calls: set[str]) -> None:
        census, self._calls = Census(report), calls
        leads = {id: entry for entry in census.entries if isinstance(entry, Lead) for id in entry.sources}
        distinct = {entry for entry in census.entries if isinstance(entry, Lead)}
        others = [entry for entry in census.entries if self._calls.isdisjoint(entry.sources[:1])]
        statuses = [entry for entry in others if isinstance(entry, Status)]
        self._leads, self._senders = leads, senders
        self._composed = set(report.overview.summary if report.overview else ())
        self._composed |= {e.follow_up for e in census.entries if isinstance(e, GroupSection) and e.follow_up}
        self._shelters = {id for status in statuses if status.kind == "shelter" for id in status.sources}

        # What the public is told of anyway: the incident, its towns, and the subjects of its statuses.
        known = [report.title, *report.title.split(), *(status.subject for status in statuses)]
        known += [place.name for entry in census.entries for place in entry.places if place.lat is not None]
        self._kept = {name.lower() for name in known if not ADDRESS.search(name)}
        self._elsewhere = {place.name.lower() for entry in others for place in entry.places}
        self._learn_names(census.texts, {name for lead in distinct for name in lead.names if name.strip()})

        notices = (*statuses, *(entry for entry in others if isinstance(entry, Development)))
        self._learn_spots(distinct, "\n".join(entry.text for entry in notices))
        self._scrub = cache(self._without_details)

    def _learn_spots(self, leads: Collection[Lead], notices: str) -> None:
        """Where the callers are. A town stays, and so does a whole road that an order or a closure names."""
        spots = {part.strip() for lead in leads for part in (lead.address, *lead.address.split(","))}
        spots |= {p.name for lead in leads for p in lead.places if p.name.lower() not in self._elsewhere}
        towns = self._kept | {place.name.lower() for lead in leads for place in self._towns(lead)}
        vague = {spot for spot in spots if spot.isdigit() or (spot.islower() and " " not in spot)}
        roads = {spot for spot in spots if spot.istitle() and spot.replace(" ", "").isalpha() and spot in notices}
        self._spots = _any_of(spot for spot in spots - vague - roads if spot.lower() not in towns)

    def _learn_names(self, texts: Iterable[str], marked: set[str]) -> None:
        """A name that is found once is removed everywhere."""
        found = {each for text in texts for each in find_names(text, self._kept)}
        officials = {word for name, official in found if official for word in (name, *name.split()[-1:])}
        senders = {name.strip() for name in self._senders if name.strip()}
        senders = {name for name in senders if (" " in name or is_given_name(name)) and name.lower() not in self._kept}
        names = marked | (senders | {name for name, official in found if not official}) - officials
        sure = (name.split() for name in names if name in marked or is_given_name(name.split()[0]))
        words = {word for parts in sure for word in parts if len(word) > 2 and word not in officials}
        words = {word for word in words if not (is_ordinary(word) or word.lower() in self._kept or is_town(word))}
        plain = {name for name in names if " " not in name and is_ordinary(name)}  # "Grace", but not "grace"
        self._names = _any_of(names - plain), _any_of((word.capitalize() for word in plain | words), 0)

    def _without_details(self, text: str, shelter: bool = False) -> str:
        text = POSITION.sub(EXACT_POSITION, APPEAL.sub(PROFILE, text))
        text = self._spots.sub(STREET_ADDRESS, text)

        def hide(address: re.Match[str]) -> str:
            venue = shelter or OF_A_VENUE.search(address.string, max(0, address.start() - 30), address.start())
            return address[0] if venue and not FIRST_PERSON.search(address.string) else STREET_ADDRESS

        text = ADDRESS.sub(hide, text)
        for names in self._names:
            text = names.sub(NAME, text)
        return text

    def _is_town(self, place: Place, told: str) -> bool:
        name = place.name
        if place.lat is not None and is_town(name):
            return True
        if SMALL_PLACE.search(name) or any(names.search(name) for names in self._names):
            return False
        return name.lower() in self._kept or name.lower() in self._elsewhere or is_town(name) or f" in {name}" in told

    def _towns(self, entry: Entry) -> tuple[Place, ...]:
        """Its places that are no smaller than a village or a quarter, or else the one that ends its address."""
        street, comma, last = getattr(entry, "address", "").rpartition(",")
        last = last.strip(" .")
        ending = [Place(name=last)] if last and not last.islower() else []
        told = f"{entry.text} in {last}" if comma and street else entry.text
        found = [place for place in entry.places if self._is_town(place, told)]
        return tuple(found or [place for place in ending if self._is_town(place, told)])

    def _in_brief(self, id: str) -> str:
        """A call for help as its need, its people and its town."""
        if not (lead := self._leads.get(id)):
            return NOT_QUOTED
        return self._lead_in_brief(lead)

    def _lead_in_brief(self, lead: Lead) -> str:
        where = ", ".join(place.name for place in self._towns(lead))
        who = ", ".join(filter(None, (self._people(lead), where and f"in {where}")))
        return f"{who[:1].upper()}{who[1:]}{'. ' * bool(who)}A call for help ({lead.need}), not quoted in this copy."

    def _people(self, lead: Lead) -> str:
        """Who and how many, without any word that could be a name."""

        def hide(word: re.Match[str]) -> str:
            named = (is_given_name(word[0]) and not is_ordinary(word[0])) or (word.start() and word[0].istitle())
            return NAME if named else word[0]

        return re.sub(r"[^\W\d]{2,}", hide, self._scrub(lead.people))

    def text(self, text: str, within: Entry | Post | None) -> str:
        ids = (within.id,) if isinstance(within, Post) else within.sources[:1] if within else ()
        return self._scrub(text, not self._shelters.isdisjoint(ids))

    def _entry(self, entry: Entry, original: Entry) -> Entry:
        cited = original.sources if getattr(original, "generated", False) else original.sources[:1]
        call = next((id for id in cited if id in self._calls), None)
        if call is None and not isinstance(original, Lead):
            places = (place for place, was in zip(entry.places, original.places, strict=True) if place.name == was.name)
            exact = entry.text != original.text or self._scrub(entry.key) != entry.key
            return replace(entry, places=tuple(places), key=stand_in(entry.key) if exact and entry.key else entry.key)
        towns = tuple(map(_rounded, self._towns(original)))
        entry = replace(entry, places=towns, key=entry.key and stand_in(entry.key))
        if isinstance(original, Lead):
            return replace(
                entry, text=self._lead_in_brief(original), address="", people=self._people(original), names=()
            )
        composed = isinstance(original, GroupSection) or original in self._composed
        return entry if composed else replace(entry, text=self._in_brief(call or ""))

    def _graph(self, graph: Graph, original: Graph) -> Graph:
        def is_public(node: Node, was: Node) -> bool:
            only_in_calls = node.kind in ("place", "entity") and self._calls.issuperset(node.sources or [""])
            return node.name == was.name and (not only_in_calls or self._is_town(Place(name=node.name), ""))

        nodes = {node.id: node for node, was in zip(graph.nodes, original.nodes, strict=True) if is_public(node, was)}
        edges = tuple(edge for edge in graph.edges if edge.source in nodes and edge.target in nodes)
        return rename_nodes(Graph(tuple(nodes.values()), edges), (id for id in nodes if self._scrub(id) != id))

    def finish(self, record: Any, original: Any) -> Any:
        if isinstance(record, Post):
            if original.id in self._calls:
                return Post(
                    id=record.id, text=self._in_brief(record.id), time=record.time, source_type=record.source_type
                )
            url = record.url if record.url == original.url else None
            return replace(record, author=original.author, url=url, lat=None, lon=None)
        if isinstance(record, Entry):
            return self._entry(record, original)
        if isinstance(record, Graph):
            return self._graph(record, original)
        if isinstance(record, Language):
            return replace(record, code=original.code, name=original.name)
        return _rounded(record) if isinstance(record, Place) else record


def _rounded(place: Place) -> Place:
    if place.lat is None or place.lon is None:
        return place
    return replace(place, lat=round(place.lat, DECIMALS), lon=round(place.lon, DECIMALS))


def _without_desk_work(report: AnyReport) -> AnyReport:
    """Without what reviewers wrote of leads, since a name in it may be in no post."""
    periods = tuple(
        replace(period, leads=tuple(replace(lead, team="", note="") for lead in period.leads))
        for period in report.periods
    )
    overview = report.overview
    if overview:
        overview = replace(overview, notes={key: note for key, note in overview.notes.items() if key != "leads"})
    notices = report.notices if report.public_notices is None else report.public_notices
    return replace(report, periods=periods, overview=overview, notices=notices, public_notices=None)


def for_public(report: AnyReport, other_calls: Iterable[str] = ()) -> AnyReport:
    """The report as anyone may read it. `other_calls` are posts that call for help, though no lead cites them."""
    calls, posts = calls_in(report).union(other_calls), report.posts.values()
    cite = StandIns(posts, also=filter(TRACEABLE.search, calls))
    responders = ForResponders(posts, calls, cite)
    copy = responders(_without_desk_work(report))
    return replace(ForPublic(copy, responders.senders, set(cite(tuple(calls))))(copy), audience="public")
