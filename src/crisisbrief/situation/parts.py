"""Counts for one place or one kind of people. Many a post names a place beside a count that is not that place's."""

import re
from collections.abc import Iterator, Sequence

from crisisbrief.claims.linking import Statement
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.values import CURRENT, Value, is_part, values

NOUN = re.compile(r"\s*((?:[A-Z]\w+ )?[^\W\d]{4,}|men\b)")
NEARLY_ALL = 0.85  # of the total at the time; a post that gives more for one place may well mean the total
TWICE = 1.5  # weight


def scope_of(scene: Scene, statement: Statement) -> str:
    """The place or the kind of people that a part counts."""
    claim = statement.claim
    if statement.within and not (scene.is_busy and scene.doubts_place(claim.place, statement.passage.text)):
        return claim.place.replace("#", "")
    noun = NOUN.match(statement.passage.text, claim.start + len(claim.span)) if claim.scope == "part" else None
    return noun[1] if noun and noun[1].endswith(("s", "ren", "men")) else ""


def _is_the_total(part: Value, every: Sequence[Value]) -> bool:
    """Whether others gave about this value for the whole, as "59 dead" is under a headline on one town."""
    own = {each.passage for each in part.statements}
    totals = [value for value in every if not all(is_part(each) or each.passage in own for each in value.statements)]
    if any(value.size == part.size for value in totals):
        return True
    then = [value.size for value in totals if value.credible and value.first <= part.first + CURRENT / 3]
    beside = any(each.passage in own and not is_part(each) for value in every for each in value.statements)
    return bool(then) and not beside and part.size >= NEARLY_ALL * max(then)


def by_scope(scene: Scene, kind: str, statements: Sequence[Statement], every: Sequence[Value]) -> Iterator[list[Value]]:
    """The values given for each place or kind of people. `every` has those of the whole count."""
    found: dict[str, list[Statement]] = {}
    for each in statements:
        if is_part(each) and each.claim.kind == kind and each.claim.quantity and (scope := scope_of(scene, each)):
            found.setdefault(each.within or scope.lower(), []).append(each)
    for said in found.values():
        yield [value for value in values(said) if not (scene.is_busy and _is_the_total(value, every))]


def is_borne_out(scene: Scene, part: Value) -> bool:
    """By an authority or a second post; or by the map, which has its place near the incident."""
    best = part.best
    near = best.within and scene.atlas.resolve(best.within) and best.claim.confidence >= 0.9
    return best.official or part.weight > TWICE or bool(near)
