"""The reader: what one text states, from one pass of the encoder. It knows no event."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crisisbrief.claims import labels
from crisisbrief.claims.labels import POST, TOKEN
from crisisbrief.claims.quantities import Quantity, quantity
from crisisbrief.models.encoder import Encoded, encoder
from crisisbrief.models.logistic import sigmoid, softmax
from crisisbrief.tables import Array
from crisisbrief.text import sentences

WIDTH = 384
IN_SPAN, BESIDE_SPAN = 0.5, 0.35  # the chance of being marked from which a word makes a span, and joins one
BESIDE_NAME = 0.15  # from which a word with a capital joins one
# Kinds that mark the same words, so that doubt between them does not split a span.
FAMILY = np.unique(
    ["count" if kind in labels.COUNTS else kind.partition(".")[0] for kind in labels.KINDS[1:]], return_inverse=True
)[1]
IN_FAMILY = np.eye(FAMILY.max() + 1, dtype=np.float32)[FAMILY]
WORD = re.compile(r"\d+(?:[.,]\d+)+[a-zA-Z]*|[^\W\u2e80-\U0010ffff]+")  # a span holds all of one, or none
LOOSE = re.compile(r" (?:of|in|the|and|de)$")  # a name does not end so
EDGES = " #@,.:;!?-–—/|()\"'“”‘’、。，"


class Span(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Claim(NamedTuple):
    """A count or a state. `place` (from its own sentence), `speaker` and `event` are as written, or empty."""

    kind: str
    span: str
    start: int
    stance: str
    scope: str
    confidence: float  # that it is a claim of this kind and stance
    quantity: Quantity | None = None
    place: str = ""
    speaker: str = ""
    event: str = ""


@dataclass(frozen=True, eq=False)
class Reading:
    vector: Array
    grades: Array  # the chances that it is off topic, chatter, a minor report, and a main development
    topics: Array
    hazards: Array
    need: str  # if it is a call
    flags: dict[str, float]
    claims: tuple[Claim, ...]
    roles: tuple[Span, ...]

    @property
    def topic(self) -> str:
        return labels.TOPICS[int(self.topics.argmax())]

    @property
    def useful(self) -> float:
        return float(self.grades[2:].sum())

    def named(self, role: str) -> list[str]:
        return [span.text for span in self.roles if span.kind == role]


def _words(text: str, offsets: Sequence[tuple[int, int]]) -> list[list[int]]:
    """The tokens of each word or mark. In a script without spaces, each token is a word."""
    inside = {at for word in WORD.finditer(text) for at in range(word.start() + 1, word.end())}
    words: list[list[int]] = []
    for at, (start, end) in enumerate(offsets):
        if words and start in inside:
            words[-1].append(at)
        elif text[start:end].strip(" #"):
            words.append([at])
    return words


def _runs(text: str, encoded: Encoded, kinds: Array) -> Iterator[list[int]]:
    """The tokens of each span: neighbouring words of one family of kinds, of which one at least is surely marked."""
    if kinds[:, 0].min(initial=1) > 1 - IN_SPAN:
        return
    families, begins = kinds[:, 1:] @ IN_FAMILY, encoded.tokens[:, TOKEN["begins"].start]
    run: list[int] = []
    family, peak = -1, 0.0
    for word in _words(text, encoded.offsets):
        chances = (families[word[0]] + families[word].mean(axis=0)) / 2
        marked = float(chances.sum())
        last, (start, end) = encoded.offsets[run[-1] if run else 0][1], encoded.offsets[word[0]]
        is_multiplier = family == FAMILY[0] and text[last - 1].isdigit() and text[last:end].strip().isalpha()
        begins_anew = begins[word[0]] > 0 and not is_multiplier
        least = BESIDE_NAME if family != FAMILY[0] and text[start:end].strip()[:1].isupper() else BESIDE_SPAN
        if run and (marked < least or chances[family] < marked / 3 or begins_anew):
            yield from [run] * (peak >= IN_SPAN)
            run, peak = [], 0.0
        if marked >= least:
            family = family if run else int(chances.argmax())
            run, peak = run + word, max(peak, marked)
    yield from [run] * (peak >= IN_SPAN)


def _bounds(text: str, start: int, end: int) -> tuple[int, int]:
    """Without punctuation at the edges."""
    inner = LOOSE.sub("", text[start:end].strip(EDGES))
    start = text.index(inner, start)
    return start, start + len(inner)


def _nearest(span: Span, others: list[Span], text: str) -> str:
    """The words of the closest of the others. A comma or a full stop between them counts as a long way."""

    def distance(other: Span) -> int:
        between = text[min(span.end, other.end) : max(span.start, other.start)]
        return len(between) + 40 * len(re.findall(r"[,;.] | and |[，。、]", between))

    return min(others, key=distance).text if others else ""


def decode(text: str, encoded: Encoded) -> Reading:
    kinds = softmax(encoded.tokens[:, TOKEN["kind"]])
    roles, found = [], []
    for run in _runs(text, encoded, kinds):
        chances = kinds[run].mean(axis=0)
        kind = 1 + int(chances[1:].argmax())
        start, end = _bounds(text, encoded.offsets[run[0]][0], encoded.offsets[run[-1]][1])
        span = Span(labels.KINDS[kind], text[start:end], start, end)
        if span.kind in labels.ROLES:
            roles += [span] * bool(span.text and chances[kind] >= IN_SPAN)
        elif span.text:
            stances, scopes = (softmax(encoded.tokens[run, TOKEN[part]]).mean(axis=0) for part in ("stance", "scope"))
            stance, scope = labels.STANCES[int(stances.argmax())], labels.SCOPES[int(scopes.argmax())]
            found.append((span, stance, scope, float(chances[kind] * stances.max())))
    places, speakers, events = ([span for span in roles if span.kind == role] for role in ("at", "by", "event"))

    def claim(span: Span, stance: str, scope: str, confidence: float) -> Claim:
        count = None
        if span.kind in labels.COUNTS:
            count = Quantity(0) if scope == "zero" else quantity(span.kind, text, span.start, span.end)
            count = count or (Quantity(100, "%") if (span.kind, scope) == ("contained", "all") else None)
        near = [
            place
            for place in places
            if len(sentences(text[min(span.start, place.start) : max(span.end, place.end)])) == 1
        ]
        context = (_nearest(span, spans, text) for spans in (near, speakers, events))
        return Claim(span.kind, span.text, span.start, stance, scope, confidence, count, *context)

    post = encoded.post
    return Reading(
        vector=encoded.vector,
        grades=softmax(post[POST["grade"]]),
        topics=softmax(post[POST["topic"]]),
        hazards=softmax(post[POST["hazard"]]),
        need=labels.NEEDS[int(post[POST["need"]].argmax())],
        flags=dict(zip(labels.FLAGS, sigmoid(post[POST["flags"]]).tolist(), strict=True)),
        claims=tuple(claim(*each) for each in found),
        roles=tuple(roles),
    )


class Reader:
    """Reads each text once. A stream owns one, so its readings go when the stream does."""

    def __init__(self) -> None:
        self._known: dict[str, Reading] = {}

    def read(self, texts: Sequence[str]) -> Iterable[Reading]:
        """Override this to read with a model of your own."""
        return map(decode, texts, encoder()(texts))

    def __call__(self, texts: Sequence[str]) -> list[Reading]:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        for start in range(0, len(new), 2000):  # the logits of many more would fill the memory
            batch = new[start : start + 2000]
            self._known.update(zip(batch, self.read(batch), strict=True))
        return [self._known[text] for text in texts]

    def embed(self, texts: Sequence[str]) -> Array:
        """One row of unit length for each text."""
        return np.array([reading.vector for reading in self(texts)], dtype=np.float32).reshape(len(texts), WIDTH)

    def __len__(self) -> int:
        return len(self._known)
