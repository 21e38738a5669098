"""Which of the values that posts give for one count holds now."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import accumulate

from crisisbrief.claims.linking import NAMED, UNDATED, Statement
from crisisbrief.claims.quantities import Quantity
from crisisbrief.claims.silence import LONG

CREDIBLE = 0.75  # weight; one plain news report has it, and one private post has not
ATTESTED = 2.5  # weight from which many agree
SURE_DENIAL = 0.85  # the reader's confidence
SAME = 0.96  # the ratio from which two values are one, rounded or not
LEAP = 2  # times an attested value, that one post alone cannot claim
OFFICIAL_LEAP = 30  # the same for an authority
WIDELY_SAID, STRAY_LEAP = 20, 1.25  # beside a value of this weight, the same for a post that does not name the incident
CURRENT = timedelta(hours=18)  # how long a count that can fall stands beside a newer one


@dataclass(frozen=True, eq=False)
class Value:
    """One value, with every statement that asserts it, oldest first."""

    statements: Sequence[Statement]
    against: float = 0.0  # the weight of those that give it as a joke, or as another incident's
    withdrawn: bool = False

    @cached_property
    def best(self) -> Statement:
        """The one to quote."""
        return max(self.statements, key=lambda each: (not is_part(each), each.weight - each.passage.cut / 2))

    @cached_property
    def quantity(self) -> Quantity:
        return self.best.claim.quantity or Quantity(0)

    @cached_property
    def size(self) -> float:
        return self.quantity.size

    @cached_property
    def weight(self) -> float:
        return sum(each.weight for each in self.statements)

    @property
    def first(self) -> datetime:
        return self.statements[0].passage.order

    @property
    def last(self) -> datetime:
        return self.statements[-1].passage.order

    @property
    def whole(self) -> bool:
        return not is_part(self.best)

    @property
    def credible(self) -> bool:
        return not self.withdrawn and self.weight - self.against >= CREDIBLE


def is_part(statement: Statement) -> bool:
    claim = statement.claim
    counts_families = claim.quantity is not None and claim.quantity.unit == "families"
    return bool(statement.within) or claim.scope == "part" or counts_families


def _value(statements: Sequence[Statement]) -> Value | None:
    asserted = [each for each in statements if each.claim.stance == "asserted" and each.tie]
    if not asserted:
        return None
    current = (each for each in statements if asserted[-1].passage.order - each.passage.order < LONG)
    doubts = (each for each in current if not each.tie or each.claim.stance in ("joke", "past"))
    denials = [each for each in statements if each.tie and each.weight >= CREDIBLE and _takes_back(each)]
    since = [each for each in asserted if denials and each.passage.order > denials[-1].passage.order]
    restored = sum(each.weight for each in since if each.official) > 0.8 * sum(each.weight for each in denials)
    outweighed = sum(each.weight for each in asserted) > 8 * sum(each.weight * (1 + each.official) for each in denials)
    return Value(
        asserted, 0.7 * sum(each.credibility for each in doubts if not _is_outgrown(each)), not (restored or outweighed)
    )


def _beside(statement: Statement) -> list[float]:
    """The values that the same passage asserts for the same count."""
    claims = (claim for claim in statement.passage.reading.claims if claim.kind == statement.claim.kind)
    return [claim.quantity.size for claim in claims if claim.quantity and claim.stance == "asserted"]


def _is_outgrown(statement: Statement) -> bool:
    """As in "up from 8"."""
    return statement.claim.stance == "past" and bool(_beside(statement))


def _takes_back(statement: Statement) -> bool:
    """As in "not 12", or "revised to 7 from 12"."""
    claim = statement.claim
    is_lowered = claim.stance == "past" and any(
        claim.quantity and size < claim.quantity.size for size in _beside(statement)
    )
    return claim.confidence >= SURE_DENIAL and (claim.stance == "denied" or is_lowered)


def values(statements: Iterable[Statement]) -> list[Value]:
    """The asserted values, in order of first appearance. An increment is none, nor is a zero for one place."""
    by_value = defaultdict(list)
    for each in statements:
        claim = each.claim
        if claim.quantity and claim.scope != "more" and (claim.quantity.value or not is_part(each)):
            by_value[claim.quantity._replace(qualifier="", unit=claim.quantity.unit * (claim.kind == "area"))].append(
                each
            )
    return sorted(filter(None, map(_value, by_value.values())), key=lambda value: (value.first, value.size))


def is_leap(value: Value, others: Sequence[Value]) -> bool:
    """Whether one post alone puts a count far above what many were saying, or went on to say."""
    if (len(value.statements) > 1 and value.weight > 1.5) or value.quantity.unit == "%":
        return False
    alike = (other for other in others if other.whole or other.best.within == value.best.within)
    around = [other for other in alike if other.last - value.first > -CURRENT]
    attested = max((other.size for other in around if other.weight >= ATTESTED and other.size), default=value.size)
    recent = (other for other in others if other.last - value.first > -2 * CURRENT)
    steps = (other.size for other in recent if other.first < value.first and other.size < value.size)
    is_stray = value.best.tie < NAMED and any(
        other.weight >= WIDELY_SAID and other.size == attested for other in around
    )
    leap = OFFICIAL_LEAP if value.best.official else STRAY_LEAP if is_stray else LEAP
    return value.size > max([attested, *steps]) * leap


def _insists(statement: Statement, higher: Value) -> bool:
    """Whether an authority still gives its older value days after one post gave a higher."""
    return statement.official and len(higher.statements) == 1 and statement.passage.order - higher.last > 2 * CURRENT


def is_overtaken(value: Value, others: Sequence[Value], *, wide: bool, revisable: bool) -> bool:
    """Whether posts have gone over to a lower total. An older value that is posted again is no news, and counts little.

    In a `wide` disaster a total far below is more likely one region's, as it is for a count that is not `revisable`.
    """
    weak, repeated = value.weight < ATTESTED, 0 if value.best.official else 0.25
    wide = wide or not revisable
    least = value.size / 2 if wide and not weak else 0 if revisable else value.size / 20
    lower = (other for other in others if least <= other.size < SAME * value.size and other.whole and other.credible)
    votes = [
        (each.passage.order, each.weight * (1 if other.first > value.first or _insists(each, value) else repeated))
        for other in lower
        for each in other.statements
        if not is_part(each) and each.passage.order > value.first
    ]
    higher = (other for other in others if SAME * value.size <= other.size <= 1.2 * value.size)
    votes += [(each.passage.order, -2 * each.weight) for other in higher for each in other.statements]
    needed = max(1.3, value.weight**0.5 * 0.7) * (2 if wide else 1)
    return any(balance >= needed for balance in accumulate(vote for _, vote in sorted(votes, reverse=True)))


def _rounds_up(value: Value, others: Sequence[Value]) -> bool:
    """Whether "nearly 300" is only a way of saying the 272 that others give."""
    exact = (other for other in others if 0.88 * value.quantity.value <= other.quantity.value < value.quantity.value)
    return all(each.claim.quantity and each.claim.quantity.qualifier == "nearly" for each in value.statements) and any(
        other.weight >= value.weight and other.last > value.first - CURRENT / 3 for other in exact
    )


def running_total(found: Sequence[Value], *, revisable: bool, wide: bool) -> Value | None:
    """The highest credible value that stands. So the total is never below a credible part."""
    credible = sorted((value for value in found if value.credible), key=lambda value: (-value.size, -value.weight))
    for value in credible:
        can_fall = revisable or value.weight < 1.5 or not wide
        overtaken = can_fall and is_overtaken(value, credible, wide=wide, revisable=revisable)
        if not (is_leap(value, credible) or overtaken or _rounds_up(value, credible)):
            return value
    return None


def _replaces(value: Value, held: Value, age: timedelta) -> bool:
    """Whether a level replaces one last given `age` before. A steep fall needs weight, and one place's is no fall."""
    stale = age > CURRENT
    if value.size >= held.size:
        return True
    if not (value.whole or value.best.within == held.best.within != ""):
        return not held.whole and age > 2 * CURRENT and value.size >= held.size / 4
    gentle = value.size >= held.size / (10 if stale else 2)
    return gentle or value.weight >= min(held.weight, ATTESTED) / (2 if value.best.official or stale else 1)


def latest_level(found: Sequence[Value]) -> Value | None:
    """Of a count that can fall, the newest credible value. Only an authority brings back one that was replaced."""
    credible = [value for value in found if value.credible]
    said = [(each, value) for value in credible if not is_leap(value, credible) for each in value.statements]
    held: Value | None = None
    since, replaced = UNDATED, set[Value | None]()
    for each, value in sorted(said, key=lambda pair: (pair[0].passage.order, pair[1].size)):
        if value is held:
            since = each.passage.order
        elif (each.official or value not in replaced) and (
            held is None or _replaces(value, held, each.passage.order - since)
        ):
            replaced.add(held)
            held, since = value, each.passage.order
    return held
