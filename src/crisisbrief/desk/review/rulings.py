"""What the decisions make of one line. A decision reaches its own line, and any other that repeats the claim."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from crisisbrief.desk.records import Decision
from crisisbrief.desk.review.lines import COPIED, Line, overlap
from crisisbrief.records import Claim, Entry, Lead, Post, Status
from crisisbrief.select import likeness
from crisisbrief.text import numbers, words
from crisisbrief.text.amounts import amounts

Lookup = Callable[[Collection[str]], Mapping[str, Post]]

WITHHELD = "The quotation is withheld: it also makes a claim that a reviewer struck or corrected."
PRECEDENCE = (None, "pinned", "corrected", "handled")  # a line shows one mark
OVERRULING = ("strike", "correct")


class Ruling(NamedTuple):
    decision: Decision
    line: Line


def _marked(entry: Entry, mark: str) -> Entry:
    return replace(entry, mark=max(entry.mark, mark, key=PRECEDENCE.index))


def _states(line: Line, valued: Line) -> bool:
    """Whether a line's quotation gives this figure or status."""
    if valued.same_words(line):
        return True
    if valued.kind != "figure" or line.sources.isdisjoint(valued.sources):
        return False
    return isinstance(valued.entry, Claim) and valued.entry.value in {each.value for each in amounts(line.entry.text)}


def _still_gives(text: str, valued: Line) -> bool:
    """Whether a corrected sentence still gives the figure or status that was read from the original."""
    before, after = valued.claim, likeness.Claim.of(text)
    if isinstance(valued.entry, Claim):
        return valued.entry.value in {amount.value for amount in amounts(text)}
    return before.decisive == after.decisive and before.words & set(words(valued.subject)) <= after.words


def _corrected(entry: Entry, decision: Decision) -> Entry:
    kept = tuple(place for place in entry.places if place.name.lower() in decision.text.lower())
    entry = _marked(replace(entry, text=decision.text, places=kept), "corrected")
    if isinstance(entry, Claim) and decision.value:
        return replace(entry, display=decision.value, value=next(amounts(decision.value)).value)
    if isinstance(entry, Status) and decision.value:
        return replace(entry, status=decision.value, conflicting=False)
    return entry


class Rulings:
    def __init__(self, decisions: Sequence[Decision], posts: Lookup) -> None:
        self.all = [Ruling(decision, Line.from_json(decision.line)) for decision in decisions]
        self.standing = [ruling for ruling in self.all if not ruling.decision.undone]
        self.posts = posts
        # A struck figure discredits one number; struck words discredit the posts that carried them.
        self.struck_posts = {
            source
            for decision, line in self.standing
            if decision.action == "strike" and not line.value and line.kind != "question"
            for source in line.sources
        }

    def on(self, line: Line) -> list[Decision]:
        """The decisions that bear on a line, undone ones too."""
        return [ruling.decision for ruling in self.all if self.owns(ruling, line) or self._repeats(ruling, line)]

    def apply(self, line: Line) -> Entry | None:
        """The line as it is to be shown, or None if it is not to be."""
        entry: Entry | None = line.entry
        own = [ruling for ruling in self.standing if self.owns(ruling, line)]
        if not any(ruling.decision.action == "correct" for ruling in own):
            for ruling in self.standing:
                if entry and ruling not in own and self._repeats(ruling, line):
                    entry = self._repetition(ruling, line, entry)
        if entry is None or any(decision.action == "strike" for decision, _ in own):
            return None
        for decision, _ in own:
            mark = "pinned" if decision.action == "pin" else "handled"
            entry = _corrected(entry, decision) if decision.action == "correct" else _marked(entry, mark)
        return self._without_struck_posts(line, entry)

    def owns(self, ruling: Ruling, line: Line) -> bool:
        return ruling.line.is_still(line) and not self._called_again(ruling, line)

    def is_challenged(self, line: Line) -> bool:
        """Whether a struck or corrected value may have come true: today's rumour can be tomorrow's toll."""
        overruling = (ruling for ruling in self.standing if ruling.decision.action in OVERRULING)
        return any(self.owns(ruling, line) and self._written_anew(ruling, line) for ruling in overruling)

    def _repeats(self, ruling: Ruling, line: Line) -> bool:
        """Whether another line makes the claim that was struck or corrected."""
        decided = ruling.line
        if ruling.decision.action not in OVERRULING or "question" in (decided.kind, line.kind):
            return False
        if decided.value:  # a wrong count is no reason to drop a call for help
            return line.kind != "lead" and _states(line, decided)
        return decided.same_words(line) and not self._called_again(ruling, line)

    @staticmethod
    def _repetition(ruling: Ruling, line: Line, entry: Entry) -> Entry | None:
        decision, decided = ruling
        if decided.value:  # the same sentence may give other figures and statuses, which stand
            return replace(entry, text=WITHHELD) if line.value else None
        if decision.action == "strike" or (line.value and not _still_gives(decision.text, line)):
            return None
        return _corrected(entry, decision)

    def _called_again(self, ruling: Ruling, line: Line) -> bool:
        """Whether someone has written anew about a lead since it was closed."""
        if line.kind != "lead" or ruling.decision.action not in ("handle", "strike"):
            return False
        if isinstance(line.entry, Lead) and line.entry.outcome:  # the new post says how it ended
            return False
        return self._written_anew(ruling, line)

    def _written_anew(self, ruling: Ruling, line: Line) -> bool:
        """Whether the line cites a post that is later than the decision, and no repost."""
        decision, decided = ruling
        posts = self.posts(line.sources) if line.sources - decided.sources else {}
        said = {id: frozenset(words(post.text)) | numbers(post.text) for id, post in posts.items()}
        heard = [decided.claim.words, *(said[id] for id in decided.sources & said.keys())]
        later = (id for id, post in posts.items() if post.time and post.time > decision.time)
        return any(all(overlap(said[id], earlier) < COPIED for earlier in heard) for id in later)

    def _without_struck_posts(self, line: Line, entry: Entry) -> Entry | None:
        if line.kind == "lead" or not self.struck_posts:
            return entry
        if line.kind == "question":  # it quotes nothing, and only cites the posts that give cause to ask
            texts = {id: post.text for id, post in self.posts(entry.sources).items()}
            causes = {id: Line("fact", "", None, Entry(text=texts.get(id, ""), sources=(id,))) for id in entry.sources}
            sources = tuple(id for id, cause in causes.items() if self.apply(cause))
        else:  # the quoted post stays, since another sentence of a long one may be sound
            sources = (*entry.sources[:1], *(id for id in entry.sources[1:] if id not in self.struck_posts))
        return replace(entry, sources=sources) if sources else None
