"""Gather the calls about the same people into one case, and note how it ended."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from crisisbrief.records.people import Outcome
from crisisbrief.situation.people.calls import Call
from crisisbrief.situation.people.identity import (
    Identity,
    certainly_same,
    conflict,
    continues,
    retold,
    same,
    with_item,
)

COMPARED = 8  # latest cases with a key in common that a call is compared with, and calls of each
RAREST = 4  # words of a call by which it is found again
MUCH_TOLD = 5  # calls, from which news that names nobody may be the end of a search
PLAIN, LOCATED, VULNERABLE = 0.7, 0.2, 0.1  # parts of a case's urgency
ENDED, MAYBE_ENDED = 0.1, 0.5  # what is left of it after an outcome


@dataclass(eq=False)
class Case:
    """All that has been said of the same people."""

    calls: list[Call] = field(default_factory=list)
    story: Identity | None = None  # all that the news has said of a search
    update: Call | None = None  # the later post that seems to say how it ended
    outcome: Outcome | None = None
    changed: int = 0  # the last period in which there was anything to show

    @property
    def closed(self) -> bool:
        return self.outcome not in (None, "possibly resolved")

    @property
    def urgency(self) -> float:
        """Of its surest call, raised where responders have something to go by or the people are vulnerable."""
        located = any(call.identity.marks for call in self.calls)
        vulnerable = any(call.groups for call in self.calls)
        left = ENDED if self.closed else MAYBE_ENDED if self.outcome else 1
        share = (PLAIN + LOCATED * located + VULNERABLE * vulnerable) * left
        return round(max(call.weight for call in self.calls) * share, 3)

    def add(self, call: Call) -> None:
        """A new call reopens the case. A repost does not, nor does old news of a search."""
        if not self.outcome or not (call.is_search or any(call.text == earlier.text for earlier in self.calls)):
            self.update = self.outcome = None
        if not self.closed:
            self.changed = call.period
        if call.is_search:
            self.story = with_item(self.story or call.identity, call.identity)
        self.calls.append(call)

    def holds(self, call: Call) -> bool:
        story = self.story if call.is_search else None
        if story and continues(call.identity, story):
            return True
        alike = certainly_same if story else same  # headlines about different people differ in a word or two
        linked = any(
            call.text == other.text
            or call.sources[0] == other.sources[0]  # sentences of one post
            or call.follows(other)
            or alike(call.identity, other.identity)
            or (call.need == other.need == "trapped" and retold(call.identity, other.identity))
            for other in self.calls[:COMPARED]
        )
        named = self.story and self.story.names & call.identity.names and not call.identity.addresses
        return bool(named) or (linked and not any(conflict(call.identity, other.identity) for other in self.calls))

    def ending(self, news: Call) -> Outcome | None:
        """What the news means for this case: its outcome if it surely means these people, or only maybe that."""
        known = news.identity
        if self.story and self.story.names & known.names:
            return news.outcome if self.story.names <= known.names else "possibly resolved"
        much_told = self.story if len(self.calls) >= MUCH_TOLD and news.is_search else None
        if much_told and known.who & much_told.who and continues(known, much_told):
            return "possibly resolved"
        if any(conflict(known, call.identity) for call in self.calls):
            return None
        if any(news.settles(call) for call in self.calls):
            return news.outcome
        near = any(not set(known.marks).isdisjoint(call.identity.marks) for call in self.calls)
        return "possibly resolved" if near else None


class Cases:
    """The cases so far, found again by their addresses, names and rarest words."""

    def __init__(self, calls: Sequence[Call]) -> None:
        self.all: dict[Case, None] = {}  # in the order of their first calls
        self._frequency = Counter(word for call in calls if not call.outcome for word in call.identity.words)
        self._index: dict[str, list[Case]] = defaultdict(list)
        self._stories: dict[Case, None] = {}

    def _near(self, keys: Iterable[str], *, stories: bool) -> list[Case]:
        """The stories most told come first."""
        told = nlargest(COMPARED, self._stories, key=lambda case: len(case.calls)) if stories else []
        found = dict.fromkeys([*told, *(case for key in keys for case in self._index.get(key, [])[-COMPARED:])])
        return [case for case in found if case in self.all]

    def _keys(self, call: Call) -> list[str]:
        known = call.identity
        shared = sorted((self._frequency[word], word) for word in known.words if self._frequency[word] > 1)
        news = [f"news of {call.need}"] * known.is_news
        return [call.text, f"post {call.sources[0]}", *known.marks, *(word for _, word in shared[:RAREST]), *news]

    def _file(self, call: Call, case: Case) -> None:
        case.add(call)
        self.all[case] = None
        if case.story:
            self._stories[case] = None
        for key in self._keys(call):
            if case not in self._index[key][-COMPARED:]:
                self._index[key].append(case)

    def add(self, call: Call) -> None:
        holding = (case for case in self._near(self._keys(call), stories=call.is_search) if case.holds(call))
        case = next(holding, None) or Case()
        self._file(call, case)
        if call.is_search and call.identity.names and (twin := next(holding, None)):
            self._join(case, twin)

    def _join(self, case: Case, twin: Case) -> None:
        """A search that was told both with a name and without one."""
        if case.story and twin.story and continues(twin.story._replace(telling=frozenset()), case.story):
            del self.all[twin], self._stories[twin]
            for call in twin.calls:
                self._file(call, case)

    def end(self, news: Call) -> None:
        for case in self._near(news.identity.marks, stories=news.is_search):
            outcome = None if case.closed else case.ending(news)
            if outcome and outcome != case.outcome:
                case.update, case.outcome, case.changed = news, outcome, news.period
