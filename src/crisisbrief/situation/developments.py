"""The main developments of the whole incident: whole statements, each told once, across the topics."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice

import numpy as np
from Stemmer import Stemmer

from crisisbrief.claims.labels import TOPICS as READ_TOPICS
from crisisbrief.claims.linking import UNDATED, Passage
from crisisbrief.records import CASUALTIES, TOPICS, Development, Period
from crisisbrief.situation.facts import agreement
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.scene import Scene
from crisisbrief.tables import SAME_MEANING, Array
from crisisbrief.text import statement, words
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
    "warning": ("warning", 0.5),
    "need": ("need", 1.1),
    "security": ("response", 0.85),
    "rescue": ("response", 1.05),
    "aid": ("response", 1.0),
    "funding": ("funding", 1.0),
}
AGAIN = {"cause": 0.75, "damage": 0.8, "aid": 0.7}  # what is left of a topic's worth after each of its lines; else 0.6
RELATED = 0.5  # the cosine from which a line takes from another's worth
ECHO = 0.7  # the cosine from which two passages tell the same news
WHOLE = 0.15  # the reader's chance under which a passage is no line
LEAST = 0.03  # worth
FLEETING = timedelta(days=2)  # after which nothing is left of a forecast or of a first, vague report
MANY = 20  # lines that name the incident, from which they show where it is


def _merit(passage: Passage, line: str, scene: Scene, latest: Period) -> float:
    """What a passage is worth by itself. A count or a state that the ledger has replaced is worth nothing."""
    reading, flags = passage.reading, passage.reading.flags
    if flags["whole"] < WHOLE or line.endswith(("…", "...")) or NEEDS_NEXT.search(line):
        return 0
    if any(
        claim.stance in ("rumour", "joke", "other") or agreement(claim, latest) is False for claim in reading.claims
    ):
        return 0
    tolls = [claim for claim in reading.claims if claim.kind in CASUALTIES]
    age = min(1, (scene.as_of - passage.order) / FLEETING) if scene.as_of and passage.time else 0
    factors = (
        (reading.grades[3] * (0.1 + flags["major"])) ** 0.5 * flags["whole"] ** 0.4,
        (1 - age * flags["fleeting"]) ** 1.5,
        (1 - flags["call"]) * (1 - 0.6 * flags["me"]),
        16 / max(len(line.split()), 11),
        0.3 if tolls and reading.topic == "toll" else 1,  # the table has it
        0.5 if any(claim.quantity is None for claim in tolls) else 1,
        0.3 if "@" in line else 1,
    )
    return float(np.prod(factors))


def _standing(passages: Sequence[Passage], likeness: Array, posts: Array, scene: Scene) -> Array:
    """What each is worth among the others: more if many tell its news, and if it is late and in English.

    The more of them name the incident, the less likely one that does not is about it.
    """
    echo = np.minimum((likeness >= ECHO) @ posts, 20) ** 0.5
    english = np.array([each.language == "en" for each in passages])
    named = np.array([scene.incident.is_named_in(each.text) for each in passages])
    times = np.array([each.order.timestamp() for each in passages])
    later = 1 - np.sort(times).searchsorted(times, side="right") / len(times)
    language = np.where(english, 1, 1 - min(0.7, 3 * english.mean()))
    return echo * language * np.where(named, 1, 1 - 0.8 * named.mean()) * (1.3 - 0.6 * later)


def _is_elsewhere(scene: Scene, line: str, naming: Sequence[str]) -> bool:
    """Whether it names places, and neither the map nor a line `naming` the incident puts any of them near it."""
    places = () if len(naming) < MANY or scene.incident.is_named_in(line) else scene.atlas.places(line)
    near = (place.lat is not None or any(place.name.lower() in other for other in naming) for place in places)
    return bool(places) and not any(near)


def _concepts(lines: Sequence[str], weights: Array, title: str) -> tuple[list[set[str]], dict[str, float]]:
    """Each line's words, and the worth of each word: more if reports often use it, but not if most of them do."""
    stem = Stemmer("english", 0).stemWords
    said = [{word for word in stem(words(line)) if len(word) > 3} - set(stem(words(title))) for line in lines]
    uses: Counter[str] = Counter()
    for stems, weight in zip(said, weights.tolist(), strict=True):
        uses.update(dict.fromkeys(stems, weight))
    return said, {word: float(np.log1p(count)) for word, count in uses.items()}


def _chosen(
    scene: Scene, passages: Sequence[Passage], lines: Sequence[str], merit: Array, likeness: Array, posts: Array
) -> Iterator[int]:
    """The line that adds most, again and again. A topic that much of the news is on gets more lines."""
    said, worth = _concepts(lines, posts, scene.incident.title)
    naming = [line.lower() for line in lines if scene.incident.is_named_in(line)]
    topics = np.array([each.reading.topics for each in passages])
    wanted = np.array([HEADINGS[topic][1] for topic in READ_TOPICS])
    shares = np.average(topics, axis=0, weights=[each.reading.flags["major"] + 1e-9 for each in passages])
    again = np.minimum(0.92, [AGAIN.get(topic, 0.6) for topic in READ_TOPICS] + 1.2 * shares)
    again[READ_TOPICS.index("toll")] = 0.4  # however much is said of it, the table has it
    while True:
        fresh = np.array([sum(map(worth.__getitem__, stems)) / (len(stems) + 4) for stems in said])
        gains = merit * (topics @ wanted) * (0.05 + fresh / max(fresh.max(), 1e-9)) ** 0.7
        if gains[at := int(gains.argmax())] < LEAST:
            return
        merit[at] = 0
        if not _is_elsewhere(scene, lines[at], naming):
            yield at
            merit *= 1 - np.clip((likeness[at] - RELATED) / (SAME_MEANING - RELATED), 0, 1)
            wanted[topics[at].argmax()] *= again[topics[at].argmax()]
            worth.update({word: worth[word] * 0.3 for word in said[at]})


def developments(scene: Scene, ledger: Ledger, latest: Period) -> tuple[Development, ...]:
    passages = sorted(ledger.reports, key=lambda each: -each.reading.flags["major"])[:CANDIDATES]
    if not passages:
        return ()
    lines = [statement(passage.text) for passage in passages]
    vectors = np.array([passage.reading.vector for passage in passages])
    likeness, posts = vectors @ vectors.T, np.sqrt([len(passage.sources) for passage in passages])
    own = [
        _merit(each, line, scene, latest) * ledger.passages[each] for each, line in zip(passages, lines, strict=True)
    ]
    chosen = _chosen(scene, passages, lines, _standing(passages, likeness, posts, scene) * own, likeness, posts)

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

    found = (development(at, rank) for rank, at in enumerate(islice(chosen, MOST)))
    return tuple(sorted(found, key=lambda each: (TOPICS.index(each.topic), each.time or UNDATED)))
