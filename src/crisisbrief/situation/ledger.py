"""The ledger: every claim under a stable key, in time order. Figures, statuses and leads are views of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property

from crisisbrief.claims.labels import COUNTS, STATES
from crisisbrief.claims.linking import Linker, Passage, Statement
from crisisbrief.claims.subjects import Subjects
from crisisbrief.situation.cases import cases

# The states that hold anew when they are said again. Old lists of shelters and old all-clears go on being posted.
RESTATED = frozenset(STATES) - {"shelter.open", "evac.reported", "evac.lifted"}


@dataclass(frozen=True)
class Ledger:
    """Keys are "count:dead", "evac:pinehollow", "road:*" for all roads, and "call:" with the id of its first post."""

    entries: Mapping[str, Sequence[Statement]]
    passages: Mapping[Passage, float]  # all that were read, oldest first, each with its tie to the incident

    @classmethod
    def of(cls, passages: Iterable[Passage], linker: Linker) -> "Ledger":
        ordered = sorted(passages, key=lambda passage: (passage.order, passage.sources[0], passage.text))
        entries, subjects = defaultdict(list), Subjects()
        statements = [statement for passage in ordered for statement in linker.statements(passage)]
        statements += [
            each._replace(passage=again)
            for each in statements
            if each.claim.kind in RESTATED
            for again in each.passage.said_again()
        ]
        for statement in sorted(statements, key=lambda each: each.passage.order):
            claim = statement.claim
            family = claim.kind.partition(".")[0]
            if claim.kind in COUNTS:
                entries[f"count:{claim.kind}"].append(statement)
            elif statement.tie:
                entries[f"{family}:*" if claim.scope == "all" else subjects.key(family, claim.span)].append(statement)
        ties = {passage: linker.tie(passage) for passage in ordered}
        return cls({**entries, **cases(ties)}, ties)

    def under(self, family: str) -> dict[str, Sequence[Statement]]:
        return {key: statements for key, statements in self.entries.items() if key.startswith(f"{family}:")}

    @cached_property
    def reports(self) -> list[Passage]:
        """The passages that tell something of this incident, oldest first."""
        return [each for each, tie in self.passages.items() if tie >= 0.5 and each.reading.useful >= 0.5]

    def until(self, end: datetime) -> "Ledger":
        """What had been said before a time."""
        known = cache(lambda passage: passage.until(end))
        entries = {
            key: [each._replace(passage=known(each.passage)) for each in statements if each.passage.order < end]
            for key, statements in self.entries.items()
            if statements[0].passage.order < end
        }
        return Ledger(entries, {known(passage): tie for passage, tie in self.passages.items() if passage.order < end})


def cited(statements: Iterable[Statement]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(source for statement in statements for source in statement.passage.sources))
