"""What stands now for each evacuation area, shelter, road and service in the ledger."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from typing import Literal

from msgspec.structs import replace

from crisisbrief.claims.linking import UNDATED, Passage, Statement
from crisisbrief.claims.reader import Claim
from crisisbrief.claims.subjects import plain_words
from crisisbrief.records import Span, Status
from crisisbrief.situation.ledger import Ledger, cited
from crisisbrief.situation.scene import Scene, is_carried
from crisisbrief.situation.values import ATTESTED, CURRENT
from crisisbrief.tagging.places.names import key as place_key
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
    "evac.reported": "evacuations reported",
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
CLEAR, CERTAIN = 0.7, 0.88  # the reader's confidence that one statement of a state must have; and of better news
ALONE = 0.85  # and the only statement on a subject, in a busy stream
LISTED = 0.4  # the weight from which a subject is listed, or worse news of it believed
GOOD_NEWS = 0.7  # the weight that better news needs; one private post has less
AGAINST_MANY = 1.2  # and where many gave the worse news, and lately: an authority, or two posts
OLD = timedelta(days=4)


def _is_sure(run: Sequence[Statement], needed: float = GOOD_NEWS) -> bool:
    return sum(each.weight for each in run) >= needed and any(each.claim.confidence >= CERTAIN for each in run)


def status_of(claim: Claim) -> str:
    return "partly " * (claim.scope == "part" and claim.kind in ("evac.lifted", "road.open")) + STATUSES[claim.kind]


def bears_out(status: str, claim: Claim) -> bool:
    """People leave an area that is under an order, so word of that agrees with the order, and does not end it."""
    return status == status_of(claim) or (status == "order" and claim.kind == "evac.reported")


def _rank(claim: Claim) -> float:
    return RANK[claim.kind] - 0.5 * status_of(claim).startswith("partly")


def _is_believed(run: Sequence[Statement], held: Sequence[Statement]) -> bool:
    """Whether statements of one state replace those of the state that has held, if any has."""
    claim = run[0].claim
    if held and _rank(claim) > _rank(held[0].claim):
        is_recent = run[-1].passage.order - held[-1].passage.order < CURRENT
        attested = is_recent and sum(each.weight for each in held) >= ATTESTED
        return _is_sure(run, AGAINST_MANY if attested else GOOD_NEWS) and run[-1].passage.order > held[-1].passage.order
    is_return = bool(held) and held[0].claim.kind == "evac.lifted"  # after which posts go on speaking of evacuees
    if (claim.kind in ALL_CLEARS and claim.kind != "shelter.open") or (claim.kind == "evac.reported" and is_return):
        return _is_sure(run)
    return sum(each.weight for each in run) >= LISTED and any(each.claim.confidence >= CLEAR for each in run)


def _withdraws(denial: Statement, held: Sequence[Statement]) -> bool:
    """Anyone's denial withdraws good news. Bad news yields only if it was weak, or to the first authority."""
    overruled = denial.official and denial.claim.confidence >= CERTAIN and not any(each.official for each in held)
    return denial.claim.kind == held[0].claim.kind and (
        denial.claim.kind in ALL_CLEARS or overruled or sum(each.weight for each in held) < GOOD_NEWS
    )


def _runs(statements: Sequence[Statement]) -> tuple[list[list[Statement]], list[Statement]]:
    """Each state that has held, with the statements that gave it; and later word that is not yet believed."""
    held: list[list[Statement]] = []
    pending: list[Statement] = []
    for each in statements:
        claim = each.claim
        if claim.stance == "denied":
            if held and _withdraws(each, held[-1]):
                held.pop()
            pending = [other for other in pending if other.claim.kind != claim.kind]
        elif claim.stance == "asserted" and held and _rank(claim) == _rank(held[-1][0].claim):
            held[-1].append(each)
            pending = []
        elif claim.stance == "asserted" and not (held and bears_out(status_of(held[-1][0].claim), claim)):
            pending = [*(other for other in pending if _rank(other.claim) == _rank(claim)), each]
            if _is_believed(pending, held[-1] if held else ()):
                held.append(pending)
                pending = []
    return held, pending


def _names(passage: Passage, statements: Sequence[Statement]) -> bool:
    return set(plain_words(statements[0].claim.span)) <= set(plain_words(passage.text))


def _general(everything: Sequence[Statement], entries: Collection[Sequence[Statement]]) -> Iterator[Statement]:
    """Those that end something for all subjects. One that names a place, but not as an exception, may mean only it."""
    for each in everything:
        excepted = any(RANK.get(claim.kind, len(RANK)) < RANK[each.claim.kind] for claim in each.passage.reading.claims)
        placed = each.claim.place or any(_names(each.passage, said) for said in entries)
        if each.claim.kind in ("evac.lifted", "shelter.closed", "road.open") and (excepted or not placed):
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


def _is_misread(scene: Scene, statements: Sequence[Statement]) -> bool:
    """Among many posts, a subject that only one gives is often a misreading: a person, a firm or a stray word."""
    if not scene.is_busy or len({each.passage.text for each in statements}) > 1:
        return False
    claim, passage = statements[0].claim, statements[0].passage
    is_lone_word = claim.kind.startswith("evac") and " " not in claim.span and len(passage.reading.claims) == 1
    return claim.confidence < ALONE or (
        is_lone_word and not scene.atlas.resolve(place_key(claim.span)) and scene.doubts_place(claim.span, passage.text)
    )


def _subject(
    scene: Scene, key: str, statements: Sequence[Statement], everything: Sequence[Statement], span: Span
) -> Status | None:
    later = (each for each in everything if each.passage.order > statements[0].passage.order)
    reaching = (each for each in later if not _names(each.passage, statements))
    ordered = sorted([*statements, *reaching], key=lambda each: (each.passage.order, -RANK[each.claim.kind]))
    held, pending = _runs(ordered)
    if not held or _is_misread(scene, statements):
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
        everything = list(_general(entries.pop(f"{family}:*", ()), entries.values()))
        found = (_subject(scene, key, said, everything if local else (), span) for key, said in entries.items())
        order = [word for state, word in STATUSES.items() if state.startswith(family)]
        if family == "shelter":  # where people can go comes first
            order.reverse()
        newest = sorted(filter(None, found), key=lambda status: status.time or UNDATED, reverse=True)
        listed += sorted(newest, key=lambda status: (status.old, order.index(status.status.removeprefix("partly "))))
    return tuple(listed)
