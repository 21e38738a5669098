"""Which decisions are about a line."""

from collections import defaultdict
from collections.abc import Iterable

from crisisbrief.records.lines import QUOTING, Line, Ruling
from crisisbrief.situation.review.evidence import Evidence
from crisisbrief.situation.review.reach import is_excerpt


class Docket:
    def __init__(self, rulings: Iterable[Ruling], evidence: Evidence) -> None:
        self._evidence = evidence
        self._filed: dict[object, list[Ruling]] = defaultdict(list)
        for ruling in rulings:
            for heading in (*self.headings(ruling.line), *(ruling.seen if ruling.line.kind == "lead" else ())):
                self._filed[heading].append(ruling)

    def headings(self, line: Line) -> Iterable[object]:
        """A figure or a status is about its subject, whatever its value. Other lines are known by their posts."""
        if line.value:
            scope = getattr(line.entry, "scope", "").lower() * (line.role == "part")
            return [(self._evidence.key(line), line.role, scope, line.value * (line.role == "other"))]
        if line.kind == "lead" or line.kind in QUOTING:
            return [(line.kind == "lead", source) for source in line.entry.sources]
        return [(line.kind, line.subject, line.entry.text)]

    def on(self, line: Line) -> list[Ruling]:
        """Those about a line that no correction has reworded, the oldest first.

        A long post may hold several facts or calls; and a call may come again under another id.
        """
        said = self._evidence.seen(self._evidence.statements(line)) if self._filed and line.kind == "lead" else ()

        def is_on(ruling: Ruling) -> bool:
            if line.kind == "lead":
                return ruling.line.entry.key in (line.entry.key, "") or not ruling.seen.isdisjoint(said)
            return line.kind not in QUOTING or is_excerpt(line.entry.text, ruling.said)

        filed = {each.id: each for heading in (*self.headings(line), *said) for each in self._filed.get(heading, ())}
        return [filed[id] for id in sorted(filed) if is_on(filed[id])]
