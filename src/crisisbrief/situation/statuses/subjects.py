"""Evacuation areas, shelters and roads, each with the latest word on it."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from crisisbrief.records import Status
from crisisbrief.situation.evidence import UNDATED, survivors
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses.belonging import Belonging
from crisisbrief.situation.statuses.evacuations import OF_EVACUATION, REPORTED
from crisisbrief.situation.statuses.latest import ENDED, Subject, Word
from crisisbrief.situation.statuses.notice import EVERY, Kind, Notice
from crisisbrief.situation.statuses.reading import notices
from crisisbrief.situation.statuses.roads import OF_ROAD, ROAD_STATE
from crisisbrief.situation.statuses.shelters import OF_SHELTER
from crisisbrief.situation.statuses.spelling import Key, same_subject, subject_key

READ_A_PERIOD = 450  # passages
LISTED = 15  # subjects of each kind
PLURALS: dict[Kind, str] = {"evacuation": "evacuation areas", "shelter": "shelters", "road": "roads"}


def _by_period(scene: Scene, passages: pl.DataFrame) -> dict[int, list[Word]]:
    lower, cues = pl.col("lower"), f"{OF_EVACUATION}|{OF_SHELTER}"
    found = passages.filter(lower.str.contains(f"{cues}|{ROAD_STATE}"), ~pl.col("foreign"))
    found = found.filter(lower.str.contains(cues) | lower.str.contains(OF_ROAD))
    belonging = Belonging(scene, passages)
    words: dict[int, list[Word]] = defaultdict(list)
    for passage in survivors(found, scene.incident, f"[a-z0-9]+ (?:{cues}|{OF_ROAD}|{ROAD_STATE})", READ_A_PERIOD):
        words[passage.period] += belonging.words(passage)
    return words


def _is_fragment(word: Word) -> bool:
    """One boundary of several makes no area, though it may be enough to tell which known one is meant."""
    return word.notice.subject.endswith("…") and "," not in word.notice.subject


def _file(word: Word, known: dict[Key, Subject]) -> None:
    """Add the word to its subject. `known` holds the subjects of its kind, under each of their spellings."""
    key = subject_key(word.notice.kind, word.notice.subject)
    if key not in known:
        alike = [subject for subject in _distinct(known) if same_subject(subject.key, key)]
        if _is_fragment(word) and len(alike) != 1:
            return
        known[key] = alike[0] if alike else Subject(word.notice.kind, key)
    known[key].words.append(word)


def _end_all(word: Word, subjects: list[Subject]) -> None:
    for subject in subjects:
        subject.words.append(word._replace(notice=word.notice._replace(subject=subject.name)))


def _without_doubles(found: list[Status]) -> list[Status]:
    """Without "Parts of Ashby" where "Parts of Ashby County" says the same or more."""
    told = {(s.subject, s.status) for s in found} | {(s.subject.removeprefix("Parts of "), REPORTED) for s in found}
    return [s for s in found if (f"{s.subject} County", s.status) not in told]


def _order(status: Status) -> tuple[bool, bool, bool, float, int]:
    """What still holds before what has ended, orders before warnings, and the newest first."""
    over = status.status in ENDED[status.kind] and status.carried
    newest = -(status.time or UNDATED).timestamp()
    return over, status.status == REPORTED, status.status == "warning", newest, -len(status.sources)


def agreement(scene: Scene, text: str, listed: Sequence[Status]) -> list[bool | None]:
    """For each status that a text gives, whether it is the listed one. None if its subject is not listed."""

    def agrees(notice: Notice) -> bool | None:
        key = subject_key(notice.kind, notice.subject)
        same = (s for s in listed if s.kind == notice.kind and same_subject(key, subject_key(s.kind, s.subject)))
        return next((status.status == notice.status for status in same), None)

    return [agrees(notice) for notice in scene.recall(notices, text)]


def _distinct(known: dict[Key, Subject]) -> list[Subject]:
    return [subject for key, subject in known.items() if subject.key == key]


def statuses(scene: Scene, passages: pl.DataFrame) -> list[tuple[tuple[Status, ...], tuple[str, ...]]]:
    """Each period's statuses, and a notice of any that were left off. `passages` has a `lower` column."""
    words = _by_period(scene, passages)
    subjects: dict[Kind, dict[Key, Subject]] = {kind: {} for kind in PLURALS}
    result = []
    for period in range(len(scene.spans)):
        for word in sorted(words[period], key=_is_fragment):
            if word.notice.subject == EVERY:
                _end_all(word, _distinct(subjects[word.notice.kind]))
            else:
                _file(word, subjects[word.notice.kind])
        listed, left_off = [], []
        for kind, known in subjects.items():
            ours = [subject.status(period) for subject in _distinct(known) if any(w.firm for w in subject.words)]
            ranked = sorted(_without_doubles(ours), key=_order)
            listed += ranked[:LISTED]
            if more := sum(status.status not in ENDED[kind] for status in ranked[LISTED:]):
                left_off.append(
                    f"Posts name more {PLURALS[kind]} than the {LISTED} listed: {more:,} older ones are left off."
                )
        result.append((tuple(listed), tuple(left_off)))
    return result
