"""An incident's draft, with the numbers that tell it from the others and the pages that were made of it."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from crisisbrief.api import draft
from crisisbrief.desk.live import Version
from crisisbrief.desk.records import Incident, Source
from crisisbrief.desk.store import Store
from crisisbrief.records.lines import Offer

T = TypeVar("T")


def _stalled(source: Source) -> draft.Stalled:
    """It names no address, since a report is passed on and an address may hold a key."""
    return draft.Stalled(f"The {source.name}" if source.query else f"A watched {source.kind}", source.worked)


class Draft(draft.Draft):
    def __init__(
        self, store: Store, incident: Incident, of: Version, stalled: Sequence[Source], offered: dict[str, Offer]
    ) -> None:
        last = (each for each in store.publications(incident.id) if each.number == incident.published)
        published = next(((each, store.published(incident.id, each.number)) for each in last), None)
        super().__init__(of.snapshot, store.decisions(incident.id), published, [*map(_stalled, stalled)], offered)
        self.version, self.batch = of.snapshot.version, of.batch
        self.revision, self.number = incident.revision, incident.published + 1
        self._made: dict[Hashable, Any] = {}
        self._making = threading.Lock()

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """A page of this draft, made for its first reader only."""
        if key not in self._made:
            with self._making:
                if key not in self._made:
                    self._made[key] = make()
        return self._made[key]
