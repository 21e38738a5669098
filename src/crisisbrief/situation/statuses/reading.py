"""All that one text says of evacuation areas, shelters and roads."""

import re
from collections.abc import Callable, Iterable, Iterator

from crisisbrief.situation.statuses.evacuations import LEAVING, OF_EVACUATION, departures, evacuations
from crisisbrief.situation.statuses.notice import EVERY, Kind, Notice, holds_now
from crisisbrief.situation.statuses.roads import ROAD_STATE, roads
from crisisbrief.situation.statuses.shelters import OF_SHELTER, shelters
from crisisbrief.situation.wording import LONG_AGO, statements

# Each reads the sentences of a text that has its words.
READERS = [
    (re.compile(cue), read) for cue, read in ((OF_EVACUATION, evacuations), (OF_SHELTER, shelters), (ROAD_STATE, roads))
]
EXCEPTION = re.compile(r"(?i)\b(?:except|apart from|other than)\b")  # the status is not that of what follows
SINCE_ENDED = re.compile(r"(?i)\b(?:is|are|was|were|has|have)(?: been| now| since)* (?:lifted|rescinded|re-?opened)")
OTHER_SUBJECT = re.compile(r"(?i)\b(?:those|others?|some|elsewhere|schools?|airport)\b")
# For each kind, its word for all of them, and their status when the incident is over.
ALL_OVER: dict[Kind, tuple[str, str, str]] = {
    "evacuation": (r"(?:mandatory )?evacuations?(?: orders)?(?: and (?:warnings|road closures))?", "lifted", "lifted"),
    "shelter": (r"(?:evacuation |emergency )?(?:shelters|cent(?:er|re)s)", "closed", "closed"),
    "road": (r"roads|(?:evacuation orders and )?road closures", "re-?opened|lifted", "reopened"),
}
QUALIFIED = r"[^.•]*(?:\b(?:in|for|of|to|but|except|near|on|along|around|within|outside)\b|(?-i:at [A-Z]))| …"
ALL = {
    kind: re.compile(
        rf"(?i)(?<!not )(?<!almost )(?<!nearly )\ball (?:remaining )?(?:{things})(?: for (?:the )?#?\w+ ?fire)?"
        rf"(?: (?:have|been|are|were|now))* (?P<over>{verb})\b(?!{QUALIFIED})"
    )
    for kind, (things, verb, _) in ALL_OVER.items()
}


def _all_over(sentence: str) -> Iterator[Notice]:
    for kind, pattern in ALL.items():
        if (said := pattern.search(sentence)) and holds_now(sentence, *said.span("over")):
            yield Notice(kind, EVERY, ALL_OVER[kind][2], said.start(), ends="any")


def _read(text: str, read: Callable[[str], Iterable[Notice]]) -> list[Notice]:
    """The notices of each statement about the present, with positions in the whole text."""
    return [
        notice._replace(position=notice.position + at)
        for at, sentence in statements(text)
        if not LONG_AGO.search(sentence.lower())
        for notice in read(sentence)
    ]


def _may_have_ended(notice: Notice, found: list[Notice], text: str) -> bool:
    """Whether a later "is lifted" or "has reopened" belongs to no other subject, and so perhaps to this one."""
    if notice.status not in ("order", "warning", "closed") or notice.subject == EVERY:
        return False
    stop = min((other.position for other in found if other.position > notice.position), default=len(text))
    ended = SINCE_ENDED.search(text, notice.position, stop)
    return bool(ended and not OTHER_SUBJECT.search(text, notice.position + len(notice.subject), ended.start()))


def notices(text: str) -> list[Notice]:
    """The statuses that the text asserts."""
    lower = text.lower()
    readers = [reader for cue, reader in READERS if cue.search(lower)]

    def read(sentence: str) -> Iterator[Notice]:
        told, *excepted = EXCEPTION.split(sentence)
        for notice in (notice for reader in readers for notice in reader(told)):
            partly = excepted and notice.status in ("lifted", "reopened")
            yield notice._replace(status=f"partly {notice.status}") if partly else notice
        if "all " in lower:
            yield from _all_over(sentence)

    found = _read(text, read) if readers else []
    return [notice for notice in found if not _may_have_ended(notice, found, text)]


def departure_notices(text: str) -> list[Notice]:
    """The areas that the text says people are leaving, without a word of an order or a warning."""
    return _read(text, departures) if LEAVING.search(text) else []
