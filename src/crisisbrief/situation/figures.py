"""Key figures: for each count in the ledger, the headline, its parts, and what is only feared."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from crisisbrief.claims.hazards import WEATHER
from crisisbrief.claims.linking import NAMED, UNDATED, Passage, Statement
from crisisbrief.records import NONE, Claim, Figure, Span
from crisisbrief.situation.ledger import Ledger, cited
from crisisbrief.situation.parts import by_scope, is_borne_out, scope_of
from crisisbrief.situation.scene import Scene, is_carried
from crisisbrief.situation.values import (
    ATTESTED,
    CREDIBLE,
    CURRENT,
    SAME,
    Value,
    is_part,
    latest_level,
    running_total,
    values,
)
from crisisbrief.text import quote

MOST_PARTS, MOST_RIVALS = 6, 3
A_POST = 500  # passages read for each post that a headline needs
FEW_STRUCTURES = 10  # in a busy stream, a lower count for one site is not the whole damage
OUTDATED = 0.8  # of the death toll; a post that gives less is out of date
PLAUSIBLE = 10  # times the headline, above which only an authority's value may yet prove true


class Measure(NamedTuple):
    kind: str
    label: str
    course: Literal["revisable", "growing", "changing"]  # a total that may be revised down, one that is not, or a level


MEASURES = {
    "dead": Measure("dead", "Dead", "revisable"),
    "injured": Measure("injured", "Injured", "growing"),
    "missing": Measure("missing", "Missing", "changing"),
    "cases": Measure("cases", "Cases", "growing"),
    "stranded": Measure("stranded", "Stranded", "changing"),
    "rescued": Measure("rescued", "Rescued", "growing"),
    "evacuated": Measure("evacuated", "Evacuated or displaced", "growing"),
    "sheltered": Measure("sheltered", "In shelters", "changing"),
    "affected": Measure("affected", "Affected", "growing"),
    "destroyed": Measure("structures", "Structures destroyed", "growing"),
    "damaged": Measure("structures", "Structures damaged", "growing"),
    "area": Measure("area", "Area burned", "growing"),
    "contained": Measure("containment", "Containment", "growing"),
    "outage": Measure("outages", "Without power", "changing"),
}


class Figures(NamedTuple):
    headlines: tuple[Figure, ...]
    parts: tuple[Figure, ...]
    feared: tuple[Figure, ...]


def _rank(statement: Statement) -> tuple[bool, bool, float]:
    """Any word of harm comes before a zero, and a number before "dozens"."""
    quantity = statement.claim.quantity
    return quantity is None or quantity.value > 0, quantity is not None, statement.weight


def _is_open(rival: Value, held: Value, now: datetime | None) -> bool:
    """Whether a higher value may yet prove true: it is recent, and posts have not gone on giving the headline."""
    since = sum(each.weight for each in held.statements if each.passage.order > rival.last + CURRENT / 3)
    is_recent = rival.first >= held.first and not (now and now - rival.last > 4 * CURRENT)
    return is_recent and since < ATTESTED and (rival.best.official or rival.size <= PLAUSIBLE * max(held.size, 10))


def _rounds(value: Value, other: Value) -> bool:
    """As "more than 560" does 563."""
    return bool(value.quantity.qualifier) and SAME * other.size <= value.size <= other.size


class Count:
    """One count in one period."""

    def __init__(self, scene: Scene, name: str, statements: Sequence[Statement], span: Span) -> None:
        self.scene, self.name, self.statements, self.span = scene, name, statements, span
        self.measure, self.values = MEASURES[name], values(statements)
        if name == "area" and scene.incident.hazard not in ("wildfire", "general"):
            self.measure = self.measure._replace(label="Area affected")
        held = self._held(self.values)
        self.held = held if held and self._can_head(held) else None

    def _is_attested(self, held: Value) -> bool:
        """In a busy stream, a true count is given more than once, or in a main report; a toll, in one that names it."""
        best, near = held.best, (value for value in self.values if held.size / 2 <= value.size <= held.size)
        is_ours = best.official or best.tie > NAMED or self.name not in ("dead", "injured")
        is_plain = is_ours and best.passage.reading.grades[3] >= 0.5
        return is_plain or sum(value.weight for value in near) >= min(len(self.scene.read) / A_POST, 1.6)

    def _can_head(self, held: Value) -> bool:
        """A zero stands until any later word of more."""
        is_one_site = self.measure.kind == "structures" and not held.whole and 0 < held.size < FEW_STRUCTURES
        if not self._is_attested(held) or (is_one_site and self.scene.is_busy):
            return False
        if held.size or self.name == "contained":
            return True
        last, now = held.last, self.scene.now(self.span)
        asserted = (each for each in self.statements if each.claim.stance == "asserted" and each.weight >= CREDIBLE)
        if any(each.passage.order > last for each in asserted):
            return False
        return any(value.size and value.first < last for value in self.values) or not now or now - last < CURRENT

    def _held(self, found: Sequence[Value]) -> Value | None:
        if self.measure.course == "changing":
            return latest_level(found)
        if self.name == "contained":  # it falls only on an authority's new word
            lowered = [value for value in found if value.credible and value.best.official]
            found = [each for each in found if not any(v.size < each.size and v.first > each.last for v in lowered)]
        revisable, wide = self.measure.course == "revisable", self.scene.incident.hazard in WEATHER
        return running_total(found, revisable=revisable, wide=wide)

    def _fields(self, statements: Sequence[Statement], best: Statement) -> dict[str, Any]:
        claim, time = best.claim, statements[0].passage.time
        value = claim.quantity.value if claim.quantity else 0
        display = claim.span.lower() if claim.quantity is None else claim.quantity.display if value else NONE
        display += " more" * (claim.scope == "more")
        return {
            "key": f"count:{self.name}={value:.0f}",
            "text": quote(best.passage.text, around=claim.start),
            "sources": cited([best, *statements]),
            "time": time,
            "carried": is_carried(time, self.span),
            "value": value,
            "display": "0%" if self.name == "contained" and not value else display,
            "speaker": claim.speaker or next((each.claim.speaker for each in statements if each.official), ""),
        }

    def _figure(self, statements: Sequence[Statement], best: Statement, **more: Any) -> Figure:
        fields = self._fields(statements, best)
        return Figure(
            kind=self.measure.kind,
            label=self.measure.label,
            unit=best.claim.quantity.unit if best.claim.quantity else "",
            scope="in shelters" if best.claim.kind != self.name else scope_of(self.scene, best),
            places=self.scene.atlas.places(fields["text"]),
            **fields | more,
        )

    def _history(self, held: Value) -> list[Value]:
        """The values that led up to the headline, for the same place or the whole. One that it rounds is none."""
        alike = (each for each in self.values if (each.whole, each.best.within) == (held.whole, held.best.within))
        earlier = (each for each in alike if each.credible and each.first < held.first and not _rounds(held, each))
        steps: list[Value] = []
        for value in earlier:
            if self.measure.course == "changing" or (steps[-1].size if steps else -1) < value.size < held.size:
                steps.append(value)
        return [*steps, held]

    def headline(self) -> Iterator[Figure]:
        if not (held := self.held):
            return
        history = self._history(held)
        higher = [value for value in self.values if value.size > held.size and value.whole and not value.withdrawn]
        fell = self.measure.course != "changing" and any(
            value.credible and value.first < held.first for value in higher
        )
        rises = [after.size > before.size for before, after in pairwise(history[-2:]) if after.size != before.size]
        rivals = [value for value in higher if value.first >= held.first or (fell and value.credible)]
        now = self.scene.now(self.span)
        more: dict[str, Any] = {}
        if held.first == UNDATED and (self.measure.course == "changing" or self.name == "contained"):
            lowest = min((value for value in self.values if value.credible), key=lambda value: value.size)
            if lowest is not held:
                more["display"] = f"{lowest.quantity.display} to {held.quantity.display}"
        yield self._figure(
            held.statements,
            held.best,
            trend=None if fell or not rises else "rising" if rises[0] else "falling",
            history=tuple(Claim(**self._fields(value.statements, value.best)) for value in history),
            rivals=tuple(
                Claim(**self._fields(value.statements, value.best), unconfirmed=_is_open(value, held, now))
                for value in sorted(rivals, key=lambda value: -value.weight)[:MOST_RIVALS]
                if value.weight > value.against
            ),
            **more,
        )

    def parts(self) -> Iterator[Figure]:
        """The count for each place or kind of people, if it is below the headline."""
        found = filter(None, map(self._held, by_scope(self.scene, self.name, self.statements, self.values)))
        below = [value for value in found if self.held and value.size < self.held.size]
        if self.scene.is_busy:  # where so much is said, a true count is said twice, unless the map bears its place out
            below = [value for value in below if is_borne_out(self.scene, value)]
        for value in sorted(below, key=lambda value: -value.size)[:MOST_PARTS]:
            yield self._figure(value.statements, value.best)

    def feared(self) -> Iterator[Figure]:
        """The weightiest recent fear above the headline; or, where there is none, whatever word there is."""
        withdrawn = {value.size for value in self.values if value.withdrawn}
        found = []
        for each in self.statements:
            claim = each.claim
            size = claim.quantity.size if claim.quantity else None
            if self.held:
                said = each.passage.order
                recent = said - self.held.first > -CURRENT / 3 and said - self.held.last > -2 * CURRENT
                fits = claim.stance == "feared" and claim.scope != "more" and recent and (size or 0) > self.held.size
            else:
                fits = claim.stance in ("asserted", "feared", "rumour")
            if fits and size not in withdrawn and each.weight >= 0.3:
                found.append(each)
        if best := max(found, key=_rank, default=None):
            yield self._figure([best], best, unconfirmed=best.claim.stance != "feared")


def _statements(ledger: Ledger, name: str, fire: str) -> Sequence[Statement]:
    statements = ledger.entries.get(f"count:{name}", ())
    if name == "evacuated":  # those in shelters are among them
        sheltered = (each._replace(within="shelters") for each in ledger.entries.get("count:sheltered", ()))
        return sorted([*statements, *sheltered], key=lambda each: each.passage.order)
    if name == "contained" and fire:  # of several fires, the largest one's
        return [each for each in statements if _fire(each) in (fire, "")]
    return statements


def _fire(statement: Statement) -> str:
    return statement.claim.event.lower().replace(" ", "").removesuffix("fire").removesuffix("wild")


def _outdated(dead: Count) -> set[Passage]:
    """The passages that give a toll well under one already known. Their other levels are as old."""
    steps = [each for each in dead.values if each.credible and each.whole and dead.held and each.size <= dead.held.size]
    times = [step.first for step in steps]
    known = [0.0, *accumulate((step.size for step in steps), max)]
    return {
        each.passage
        for value in dead.values
        for each in value.statements
        if not is_part(each) and OUTDATED * known[bisect_left(times, each.passage.order)] > value.size
    }


def figures(scene: Scene, ledger: Ledger, span: Span) -> Figures:
    counts = {"dead": Count(scene, "dead", _statements(ledger, "dead", ""), span)}
    outdated = _outdated(counts["dead"])
    for name, measure in list(MEASURES.items())[1:]:
        area = counts["area"].held if "area" in counts and not scene.incident.named else None
        said = _statements(ledger, name, _fire(area.best) if area else "")
        current = [each for each in said if measure.course != "changing" or each.passage not in outdated]
        counts[name] = Count(scene, name, current or said, span)
    evacuated, sheltered = counts["evacuated"].held, counts["sheltered"].held
    if evacuated and sheltered and evacuated.best.claim == sheltered.best.claim:
        del counts["sheltered"]
    views = (Count.headline, Count.parts, Count.feared)
    return Figures(*(tuple(figure for count in counts.values() for figure in view(count)) for view in views))
