"""What stands now for each evacuation area, shelter, road and service in the ledger."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Literal

from msgspec.structs import replace

from crisisbrief.claims.linking import UNDATED, Statement
from crisisbrief.claims.reader import Claim
from crisisbrief.claims.subjects import plain_words
from crisisbrief.records import Span, Status
from crisisbrief.situation.ledger import Ledger, cited
from crisisbrief.situation.scene import Scene, is_carried
from crisisbrief.text import quote

KINDS: dict[str, Literal["evacuation", "shelter", "road", "service"]] = {
    "evac": "evacuation",
    "shelter": "shelter",
    "road": "road",
    "service": "service",
}
# Each state's word in a report. Within a family, a later one is better news.
STATUSES = {
    "evac.order": "order",
    "evac.stay": "shelter in place",
    "evac.warning": "warning",
    "evac.lifted": "lifted",
    "shelter.closed": "closed",
    "shelter.full": "full",
    "shelter.open": "open",
    "road.closed": "closed",
    "road.open": "reopened",
    "service.down": "down",
    "service.up": "restored",
}
RANK = {state: rank for rank, state in enumerate(STATUSES)}
ALL_CLEARS = ("evac.lifted", "shelter.open", "road.open", "service.up")
LISTED = 0.4  # the weight from which a subject is listed, or worse news of it believed
GOOD_NEWS = 0.7  # the weight that better news needs; one private voice has less
OLD = timedelta(days=4)


def _is_sure(run: Sequence[Statement]) -> bool:
    return sum(each.weight for each in run) >= GOOD_NEWS and any(each.claim.confidence >= 0.6 for each in run)


def status_of(claim: Claim) -> str:
    return "partly " * (claim.scope == "part" and claim.kind in ("evac.lifted", "road.open")) + STATUSES[claim.kind]


def _rank(claim: Claim) -> float:
    return RANK[claim.kind] - 0.5 * status_of(claim).startswith("partly")


def _runs(statements: Sequence[Statement]) -> tuple[list[list[Statement]], list[Statement]]:
    """Each state that has held, with the statements that gave it; and later word that is not yet believed."""
    held: list[list[Statement]] = []
    pending: list[Statement] = []
    for each in statements:
        claim, state = each.claim, held[-1][0].claim if held else None
        if claim.stance == "denied":
            if state and claim.kind == state.kind and (state.kind in ALL_CLEARS or not _is_sure(held[-1])):
                held.pop()
            pending = [other for other in pending if other.claim.kind != claim.kind]
        elif claim.stance == "asserted" and state and _rank(claim) == _rank(state):
            held[-1].append(each)
            pending = []
        elif claim.stance == "asserted":
            pending = [*(other for other in pending if _rank(other.claim) == _rank(claim)), each]
            worse = state is None or _rank(claim) < _rank(state)
            later = state is not None and each.passage.order > held[-1][-1].passage.order
            if (worse and sum(other.weight for other in pending) >= LISTED) or (later and _is_sure(pending)):
                held.append(pending)
                pending = []
    return held, pending


def _reaching(everything: Sequence[Statement], statements: Sequence[Statement]) -> Iterator[Statement]:
    """The statements on all subjects at once that reach this one: those that end something, and name no exception."""
    name = set(plain_words(statements[0].claim.span))
    for each in everything:
        later = each.passage.order > statements[0].passage.order
        ends = each.claim.kind in ("evac.lifted", "shelter.closed", "road.open")
        if later and ends and not name <= set(plain_words(each.passage.text)):
            yield each


def _status(scene: Scene, key: str, run: Sequence[Statement], subject: str, span: Span) -> Status:
    best = max(run[-5:], key=lambda each: each.weight - each.passage.cut / 2)
    time, now = run[-1].passage.time, scene.now(span)
    return Status(
        key=key,
        kind=KINDS[key.partition(":")[0]],
        subject=subject,
        status=status_of(best.claim),
        text=quote(best.passage.text, around=best.claim.start),
        sources=cited([best, *reversed(run)]),
        time=time,
        carried=is_carried(time, span),
        speaker=best.claim.speaker,
        old=bool(time and now and now - time > OLD),
    )


def _subject(
    scene: Scene, key: str, statements: Sequence[Statement], everything: Sequence[Statement], span: Span
) -> Status | None:
    ordered = sorted(
        [*statements, *_reaching(everything, statements)], key=lambda each: (each.passage.order, -RANK[each.claim.kind])
    )
    held, pending = _runs(ordered)
    if not held:
        return None
    spellings = [each.claim.span for each in statements]
    name = max(spellings, key=lambda spelling: (" " in spelling, spelling[0].isupper(), spellings.count(spelling)))
    status, *earlier = (_status(scene, key, run, name, span) for run in reversed(held))
    undated = (
        [other for other in earlier if other.status != status.status] if held[-1][-1].passage.order == UNDATED else []
    )
    others = [_status(scene, key, pending, name, span)] if sum(each.weight for each in pending) >= LISTED else undated
    return replace(
        status, places=scene.atlas.places(f"in {name}"), conflicting=bool(others), others=tuple(others or earlier[:3])
    )


def statuses(scene: Scene, ledger: Ledger, span: Span) -> tuple[Status, ...]:
    """By kind, the worst and the newest first. Word on all subjects at once holds only for one fire or accident."""
    local = scene.incident.hazard in ("accident", "general") or (
        scene.incident.named and scene.incident.hazard == "wildfire"
    )
    listed = []
    for family in KINDS:
        entries = ledger.under(family)
        everything = entries.pop(f"{family}:*", ())
        found = (_subject(scene, key, said, everything if local else (), span) for key, said in entries.items())
        order = [word for state, word in STATUSES.items() if state.startswith(family)][
            :: -1 if family == "shelter" else 1
        ]
        newest = sorted(filter(None, found), key=lambda status: status.time or UNDATED, reverse=True)
        listed += sorted(newest, key=lambda status: (status.old, order.index(status.status.removeprefix("partly "))))
    return tuple(listed)
