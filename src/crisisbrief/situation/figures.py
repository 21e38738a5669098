"""Key figures: for each count in the ledger, the headline, its parts, and what is only feared."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from crisisbrief.claims.hazards import WEATHER
from crisisbrief.claims.linking import UNDATED, Statement
from crisisbrief.records import Claim, Figure, Span
from crisisbrief.situation.ledger import Ledger, cited
from crisisbrief.situation.scene import Scene, is_carried
from crisisbrief.situation.values import CURRENT, Value, is_part, latest_count, running_total, values
from crisisbrief.text import quote

MOST_PARTS, MOST_RIVALS = 6, 3
NOUN = re.compile(r"\s*((?:[A-Z]\w+ )?[^\W\d]{3,})")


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


def _scope(statement: Statement) -> str:
    """The place or the kind of people that a part counts."""
    claim = statement.claim
    noun = NOUN.match(statement.passage.text, claim.start + len(claim.span)) if claim.scope == "part" else None
    return claim.place if statement.within else noun[1] if noun and noun[1].endswith(("s", "ren", "men")) else ""


class Count:
    """One count in one period."""

    def __init__(self, scene: Scene, name: str, statements: Sequence[Statement], span: Span) -> None:
        self.scene, self.name, self.statements, self.span = scene, name, statements, span
        self.measure, self.values = MEASURES[name], values(statements)
        if name == "area" and scene.incident.hazard not in ("wildfire", "general"):
            self.measure = self.measure._replace(label="Area affected")
        self.held = self._held(self.values)

    def _held(self, found: Sequence[Value]) -> Value | None:
        if self.measure.course == "changing":
            return latest_count(found)
        revisable, wide = self.measure.course == "revisable", self.scene.incident.hazard in WEATHER
        return running_total(found, revisable=revisable, wide=wide)

    def _fields(self, statements: Sequence[Statement], best: Statement) -> dict[str, Any]:
        claim, time = best.claim, statements[0].passage.time
        value = claim.quantity.value if claim.quantity else 0
        display = claim.span.lower() if claim.quantity is None else claim.quantity.display if value else "none reported"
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
            scope="in shelters" if best.claim.kind != self.name else _scope(best),
            places=self.scene.atlas.places(fields["text"]),
            **fields | more,
        )

    def _history(self, held: Value) -> list[Value]:
        """The totals that led up to the headline."""
        earlier = (each for each in self.values if each.credible and each.whole and each.first < held.first)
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
        more: dict[str, Any] = {}
        if (held.first == UNDATED and self.measure.course == "changing") or (
            held.first == UNDATED and self.name == "contained"
        ):
            lowest = min((value for value in self.values if value.credible), key=lambda value: value.size)
            if lowest is not held:
                more["display"] = f"{lowest.quantity.display} to {held.quantity.display}"
        yield self._figure(
            held.statements,
            held.best,
            trend=None if fell or not rises else "rising" if rises[0] else "falling",
            history=tuple(Claim(**self._fields(value.statements, value.best)) for value in history),
            rivals=tuple(
                Claim(**self._fields(value.statements, value.best), unconfirmed=value.first >= held.first)
                for value in sorted(rivals, key=lambda value: -value.weight)[:MOST_RIVALS]
                if value.weight > value.against
            ),
            **more,
        )

    def parts(self) -> Iterator[Figure]:
        """The count for each place or kind of people, if it is below the headline."""
        by_scope: dict[str, list[Statement]] = {}
        for each in self.statements:
            if is_part(each) and each.claim.kind == self.name and (scope := _scope(each)):
                by_scope.setdefault(each.within or scope.lower(), []).append(each)
        found = filter(None, (self._held(values(statements)) for statements in by_scope.values()))
        below = [value for value in found if self.held and value.size < self.held.size]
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
                recent = each.passage.order - self.held.first > -CURRENT / 3
                fits = claim.stance == "feared" and recent and (size or 0) > self.held.size
            else:
                fits = claim.stance in ("asserted", "feared", "rumour") and size != 0
            if fits and size not in withdrawn and claim.scope != "more" and each.weight >= 0.3:
                found.append(each)
        if best := max(found, key=lambda each: (each.claim.quantity is not None, each.weight), default=None):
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


def figures(scene: Scene, ledger: Ledger, span: Span) -> Figures:
    counts: dict[str, Count] = {}
    for name in MEASURES:
        area = counts["area"].held if "area" in counts and not scene.incident.named else None
        counts[name] = Count(scene, name, _statements(ledger, name, _fire(area.best) if area else ""), span)
    if (evacuated := counts["evacuated"].held) and (sheltered := counts["sheltered"].held):
        if evacuated.best.claim == sheltered.best.claim:
            del counts["sheltered"]
    views = (Count.headline, Count.parts, Count.feared)
    return Figures(*(tuple(figure for count in counts.values() for figure in view(count)) for view in views))
