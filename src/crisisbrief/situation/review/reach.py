"""Which statements a strike or a correction overrules, and which are later word."""

from crisisbrief.claims.linking import UNDATED, Passage, Statement
from crisisbrief.claims.reader import Claim, Reading
from crisisbrief.claims.subjects import name_of
from crisisbrief.records.lines import Ruling
from crisisbrief.situation.review.evidence import Evidence
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses import status_of
from crisisbrief.situation.values import is_part
from crisisbrief.tables import SAME_MEANING
from crisisbrief.text import likeness, numbers, words
from crisisbrief.text.amounts import amounts


class Reach:
    """Of a ruling on a figure or a status."""

    def __init__(self, ruling: Ruling, evidence: Evidence) -> None:
        self.ruling, self.line, self._evidence = ruling, ruling.line, evidence
        self.keys, self.statements = evidence.keys(self.line), evidence.statements(self.line)
        self.seen = [each for each in self.statements if self._was_seen(each.passage)]
        self._last = max([self.line.entry.time or UNDATED, *(each.passage.order for each in self.seen)])

    def _was_seen(self, passage: Passage) -> bool:
        if self._evidence.fingerprint(passage) in self.ruling.seen:
            return True
        return self.line.cites(passage.sources) and passage.order <= (self.line.entry.time or UNDATED)

    def is_new(self, statement: Statement) -> bool:
        """Whether the reviewer had not seen it, and it is no older than all that they had."""
        return statement.passage.order >= self._last and not self._was_seen(statement.passage)

    def is_later(self, statement: Statement) -> bool:
        """Whether it can override the ruling."""
        return self.is_new(statement)

    def hits(self, statement: Statement) -> bool:
        raise NotImplementedError


def _number(claim: Claim) -> float | str:
    return claim.quantity.value if claim.quantity else claim.span.lower()


class CountReach(Reach):
    """Posts go on repeating a wrong number. Only an authority that had not given it can bring it back."""

    def __init__(self, ruling: Ruling, evidence: Evidence) -> None:
        super().__init__(ruling, evidence)
        self._numbers = {getattr(self.line.entry, "value", None), self.line.value}
        own = (each for each in self.statements if self.line.cites(each.passage.sources) and self._gives(each))
        self._scopes = set(map(self._scope, own))
        if self.line.role != "part":
            self._scopes.add((self.keys[0].partition(":")[2], "", False))
        self._speakers: dict[tuple[float | str, bool], set[str]] = {}
        for claim in (each.claim for each in self.seen):
            for asserted in {False, claim.stance == "asserted"}:
                self._speakers.setdefault((_number(claim), asserted), {""}).add(claim.speaker.lower())

    @staticmethod
    def _scope(statement: Statement) -> tuple[str, str, bool]:
        return statement.claim.kind, statement.within, is_part(statement)

    def _gives(self, statement: Statement) -> bool:
        claim = statement.claim
        return _number(claim) in self._numbers and claim.stance != "denied" and claim.scope != "more"

    def is_later(self, statement: Statement) -> bool:
        claim = statement.claim
        heard = self._speakers.get((_number(claim), claim.stance == "asserted"), ())
        return self.is_new(statement) and claim.speaker.lower() not in heard

    def hits(self, statement: Statement) -> bool:
        return self._scope(statement) in self._scopes and self._gives(statement) and not self.is_later(statement)


class StateReach(Reach):
    """A road can close again, so only the spell that the reviewer saw is overruled."""

    def __init__(self, ruling: Ruling, evidence: Evidence) -> None:
        super().__init__(ruling, evidence)
        self._family = self.keys[0].partition(":")[0]
        asserted = [each for each in self.statements if each.claim.stance == "asserted"]
        own = [each for each in asserted if self.line.cites(each.passage.sources) and not self.is_new(each)]
        own = [each for each in own if status_of(each.claim) == self.line.value] or own[:1]
        self._kinds = {each.claim.kind for each in own}
        first = min((each.passage.order for each in own), default=UNDATED)
        changes = [each.passage.order for each in asserted if each.claim.kind not in self._kinds]
        self._since = max((time for time in changes if time < first), default=UNDATED)
        self._until = min((time for time in changes if time > (self.line.entry.time or UNDATED)), default=self._last)
        self._names = {name_of(self._family, each.claim.span) for each in self.statements if each.claim.scope != "all"}

    def is_in_spell(self, statement: Statement) -> bool:
        claim, within = statement.claim, self._since <= statement.passage.order <= self._until
        return claim.kind in self._kinds and claim.stance != "denied" and within and not self.is_new(statement)

    def hits(self, statement: Statement) -> bool:
        return self.is_in_spell(statement) and name_of(self._family, statement.claim.span) in self._names


def is_excerpt(quotation: str, passage: str) -> bool:
    return set(words(quotation)) <= set(words(passage))


def _nested(one: set[str], other: set[str]) -> bool:
    return one <= other or other <= one


def _states(reading: Reading) -> set[str]:
    return {f"{claim.kind} {claim.stance}" for claim in reading.claims}


class WordsReach:
    """Of a ruling on a fact: its passage with every copy, and the passages that say the same in other words."""

    def __init__(self, ruling: Ruling, scene: Scene, evidence: Evidence) -> None:
        self.ruling, self._scene, self._evidence = ruling, scene, evidence
        self._reading, self._corrected = scene.tagger.reader([ruling.said, ruling.text or ruling.said])
        copies = (each for each in evidence.of_posts(ruling.line.entry.sources) if is_excerpt(ruling.said, each.text))
        self._sources = {*ruling.line.entry.sources, *(source for each in copies for source in each.sources)}
        self.near = {*evidence.of_posts(self._sources), *evidence.like(self._reading.vector)}  # it reaches no other

    def is_copy(self, text: str, sources: tuple[str, ...]) -> bool:
        said = self.ruling.said
        return text == said or (not self._sources.isdisjoint(sources) and is_excerpt(text, said))

    def is_paraphrase(self, passage: Passage) -> bool:
        """Vectors barely tell a claim from its denial, or one town from the next, so these are compared too."""
        if passage.reading.vector @ self._reading.vector < SAME_MEANING:
            return False
        texts = self.ruling.said, passage.text
        ours, theirs = (likeness.Claim.of(text).decisive for text in texts)
        places = ({place.name.lower() for place in self._scene.atlas.places(text)} for text in texts)
        same = _nested(*map(numbers, texts)) and _nested(_states(self._reading), _states(passage.reading))
        return ours == theirs and same and _nested(*places)

    def is_new(self, passage: Passage) -> bool:
        unseen = self._evidence.fingerprint(passage) not in self.ruling.seen
        later = passage.order >= (self.ruling.line.entry.time or UNDATED)
        return unseen and later and not self.is_copy(passage.text, passage.sources)

    def keeps(self, claim: Claim) -> bool:
        """Whether the corrected sentence still makes a claim of the original. A struck one makes none."""
        if claim.quantity and claim.quantity.value:
            return claim.quantity.value in {amount.value for amount in amounts(self.ruling.text)}
        again = (each for each in self._corrected.claims if each.span.lower() == claim.span.lower())
        agrees = all((each.kind, each.stance) == (claim.kind, claim.stance) for each in again)
        return agrees and f" {' '.join(words(claim.span))} " in f" {' '.join(words(self.ruling.text))} "
