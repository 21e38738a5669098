"""What a method saw of an event before it was scored on it."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from crisisbrief.metrics.outputs import Output
from crisisbrief.records.scores import Seen
from crisisbrief.select.value import Ranker, load_ranker, training_events

USE_READER = ("brief", "equal", "equal-extractive")  # the other methods' rankings owe nothing to it


@dataclass(frozen=True)
class Exposure:
    """One event's part in training."""

    ranked: frozenset[str]  # the events that it is, among the ranker's
    read: bool  # whether the reader learnt from its posts
    held_out: bool

    @classmethod
    def of(
        cls, ids: Iterable[str | None], titles: Iterable[str | None], *, held_out: bool, own_reader: bool = False
    ) -> "Exposure":
        """An event is known by the track's ids and by its titles. No ranker is fitted without two events."""
        names = {*filter(None, ids), *(title.casefold() for title in titles if title)}
        ranked = frozenset(event for name, event in training_events("ranker").items() if name in names)
        read = not own_reader and not names.isdisjoint(training_events("reader"))
        return cls(ranked, read, held_out and len(ranked) == 1)

    @property
    def ranker(self) -> Ranker:
        return load_ranker(*self.ranked) if self.held_out else load_ranker()

    def marked(self, output: Output) -> Output:
        method = output.method.partition(":")[0]
        trained = method == "brief" and bool(self.ranked)
        seen: list[Seen] = []
        if method == "oracle" or (trained and not self.held_out):
            seen.append("references")
        if method in USE_READER and self.read:
            seen.append("posts")
        return replace(output, seen=tuple(seen), held_out=trained and self.held_out)
