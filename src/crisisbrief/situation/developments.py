"""The main developments of the whole incident: whole statements, each told once, across the topics."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from Stemmer import Stemmer

from crisisbrief.claims.labels import TOPICS as READ_TOPICS
from crisisbrief.claims.linking import UNDATED, Passage
from crisisbrief.records import TOPICS, Development, Period
from crisisbrief.situation.facts import agreement
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.scene import Scene
from crisisbrief.tables import SAME_MEANING, Array
from crisisbrief.tagging.places.names import dictionary
from crisisbrief.text import numbers, statement, words
from crisisbrief.text.statement import NEEDS_NEXT

MOST = 40  # lines offered to the first page
CANDIDATES = 1200
# Each of the reader's topics: its heading, and how much a duty officer wants its first line.
HEADINGS = {
    "cause": ("cause", 1.2),
    "toll": ("impact", 0.5),
    "damage": ("impact", 1.15),
    "evacuation": ("impact", 1.0),
    "declaration": ("declaration", 1.1),
    "health": ("health", 1.1),
    "hazmat": ("health", 1.0),
    "shelter": ("response", 0.85),
    "power": ("lifeline", 1.05),
    "water": ("lifeline", 1.05),
    "phones": ("lifeline", 0.9),
    "transport": ("lifeline", 1.0),
    "schools": ("lifeline", 0.85),
    "warning": ("warning", 0.9),
    "need": ("need", 1.1),
    "security": ("response", 0.85),
    "rescue": ("response", 1.05),
    "aid": ("response", 1.0),
    "funding": ("funding", 1.0),
}
AGAIN = {"cause": 0.75, "damage": 0.8, "aid": 0.7}  # what is left of a topic's worth after each of its lines; else 0.6
RELATED = 0.5  # the cosine from which a line takes from another's worth
ECHO = 0.7  # the cosine from which two passages tell the same news
MAIN = 0.3  # the reader's chance of a main development under which a passage is none
LEAST = 0.06  # worth
FORECAST = timedelta(days=2)  # for how long a warning is news


def _merit(passage: Passage, line: str, scene: Scene, latest: Period) -> float:
    """What a passage is worth by itself. A count or a state that the ledger has replaced is worth nothing."""
    reading = passage.reading
    verdicts = [agreement(claim, latest) for claim in reading.claims]
    if False in verdicts or any(claim.stance in ("rumour", "joke", "other") for claim in reading.claims):
        return 0
    if reading.grades[3] < MAIN:
        return 0
    merit = reading.grades[3] * (1 - reading.flags["call"]) * (1 - 0.6 * reading.flags["me"])
    in_table = reading.topic == "toll" and bool(numbers(line))
    expired = reading.topic == "warning" and scene.as_of and scene.as_of - passage.order > FORECAST
    brevity = (16 / max(len(line.split()), 11)) ** 0.6
    merit *= 0.3 if "@" in line else 1
    return float(merit * brevity * (0.4 if expired or in_table else 1))


def _is_whole(lines: Sequence[str]) -> Array:
    """Not where a line is marked as cut, or ends in a stump of a word that other lines have in full."""
    said = Counter(word for line in lines for word in words(line))
    stumps = {word[:at] for word, uses in said.items() if uses > 1 for at in range(1, len(word))}

    def is_cut(line: str) -> bool:
        last = words(line)[-1] if line[-1].isalpha() and len(line) > 80 else ""
        return (
            line.endswith(("…", "..."))
            or bool(NEEDS_NEXT.search(line))
            or (last in stumps and said[last] < 3 and last not in dictionary())
        )

    return ~np.array(list(map(is_cut, lines)))


def _concepts(lines: Sequence[str], weights: Array, title: str) -> tuple[list[set[str]], dict[str, float]]:
    """Each line's words, and the worth of each word: more if reports often use it, but not if most of them do."""
    stem = Stemmer("english", 0).stemWords
    said = [{word for word in stem(words(line)) if len(word) > 3} - set(stem(words(title))) for line in lines]
    uses: Counter[str] = Counter()
    for stems, weight in zip(said, weights.tolist(), strict=True):
        uses.update(dict.fromkeys(stems, weight))
    return said, {word: float(np.log1p(count)) for word, count in uses.items()}


def developments(scene: Scene, ledger: Ledger, latest: Period) -> tuple[Development, ...]:
    passages = sorted(ledger.reports, key=lambda each: -each.reading.grades[3])[:CANDIDATES]
    if not passages:
        return ()
    lines = [statement(passage.text) for passage in passages]
    vectors = np.array([passage.reading.vector for passage in passages])
    likeness = vectors @ vectors.T
    posts = np.sqrt([len(passage.sources) for passage in passages])
    echo = (likeness >= ECHO) @ posts
    english = np.array([passage.language == "en" for passage in passages])
    merit = np.array(
        [_merit(each, line, scene, latest) * ledger.passages[each] for each, line in zip(passages, lines, strict=True)]
    )
    merit *= np.minimum(echo, 20) ** 0.25 * np.where(english, 1, 1 - min(0.7, 3 * english.mean()))
    merit *= np.where(_is_whole(lines), 1, 0.2)
    said, worth = _concepts(lines, posts, scene.incident.title)
    topics = np.array([passage.reading.topics for passage in passages])
    wanted = np.array([HEADINGS[topic][1] for topic in READ_TOPICS])
    chosen: dict[int, float] = {}
    while len(chosen) < MOST:
        fresh = np.array([sum(map(worth.__getitem__, stems)) / (len(stems) + 4) for stems in said])
        gains = merit * (topics @ wanted) * (0.05 + fresh / max(fresh.max(), 1e-9)) ** 0.7
        if gains[at := int(gains.argmax())] < LEAST:
            break
        chosen[at] = float(gains[at])
        merit *= 1 - np.clip((likeness[at] - RELATED) / (SAME_MEANING - RELATED), 0, 1)
        merit[at] = 0
        wanted[topics[at].argmax()] *= AGAIN.get(passages[at].reading.topic, 0.6)
        worth.update({word: worth[word] * 0.3 for word in said[at]})

    def development(at: int, rank: int) -> Development:
        passage = passages[at]
        first = min(passages[other].order for other in np.flatnonzero(likeness[at] >= SAME_MEANING))
        return Development(
            key=f"fact:{passage.sources[0]}",
            text=lines[at],
            sources=passage.sources,
            time=passage.time,
            places=scene.atlas.places(lines[at]),
            topic=HEADINGS[passage.reading.topic][0],
            importance=round(1 - rank / MOST, 3),
            new=len(scene.spans) > 1 and latest.start is not None and first >= latest.start,
        )

    found = (development(at, rank) for rank, at in enumerate(chosen))
    return tuple(sorted(found, key=lambda each: (TOPICS.index(each.topic), each.time or UNDATED)))
