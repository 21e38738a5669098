"""Which calls for help, and which news of a rescue or a death, are about the same people."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from crisisbrief.claims.linking import Passage, Statement
from crisisbrief.claims.reader import Claim
from crisisbrief.claims.subjects import OF_A_ROAD, plain_words
from crisisbrief.claims.tagger import CALL
from crisisbrief.text import numbers

ENDED = 0.6  # the reader's chance from which a post tells how a call ended
SAME_CALL, SAME_STORY = 0.93, 0.72  # cosines; news of one missing person is worded in many ways


def _digits(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word.isdigit()]


def _nested(words: frozenset[str], others: frozenset[str]) -> bool:
    return words <= others or others <= words


class Identity(NamedTuple):
    """The words that tell one call's people from another's."""

    address: tuple[str, ...]
    names: tuple[frozenset[str], ...]
    numbers: frozenset[str]

    @classmethod
    def of(cls, passage: Passage) -> "Identity":
        address = tuple(plain_words(" ".join(passage.reading.named("addr"))))
        names = tuple(frozenset(plain_words(name)) for name in passage.reading.named("name"))
        return cls(address, tuple(filter(None, names)), frozenset(numbers(re.sub(r"[@#]\w+", "", passage.text))))

    def same_address(self, other: "Identity") -> bool:
        """Only a house is one address: many people share a road or a town."""
        few, many = sorted((self.address, other.address), key=len)
        is_house = len(few) > 1 and bool(_digits(few)) and not (few[0] in OF_A_ROAD and len(few) == 2)
        return is_house and set(few) <= set(many) and _digits(few) == _digits(many)[: len(_digits(few))]

    def same_name(self, other: "Identity") -> bool:
        return any(_nested(name, theirs) and len(name & theirs) > 1 for name in self.names for theirs in other.names)

    def differs(self, other: "Identity", *, story: bool) -> bool:
        if (
            self.names
            and other.names
            and not any(_nested(name, theirs) for name in self.names for theirs in other.names)
        ):
            return True
        houses = _digits(self.address), _digits(other.address)
        if not _nested(frozenset(self.address), frozenset(other.address)) or (all(houses) and houses[0] != houses[1]):
            return True
        return not (story or _nested(self.numbers, other.numbers))

    def accounts_for(self, name: frozenset[str]) -> bool:
        return any(_nested(name, ours) for ours in self.names)


def _statement(passage: Passage) -> Statement | None:
    """A call for help, or else news that people are "safe" or "died"."""
    flags = passage.reading.flags | {"call": passage.urgency}
    outcome = max("safe", "died", key=flags.__getitem__)
    kind = outcome if flags[outcome] >= max(ENDED, 2 * flags["call"]) else "call"
    if flags[kind] < CALL or passage.unrelated:
        return None
    return Statement(Claim(kind, passage.text, 0, "asserted", "whole", flags[kind]), passage, 1)


def cases(passages: Mapping[Passage, float]) -> dict[str, list[Statement]]:
    """Each case's statements, the first of them a call. Two calls merge only where nothing tells them apart."""
    found = [statement for passage in passages if (statement := _statement(passage))]
    identities = [Identity.of(each.passage) for each in found]
    vectors = np.array([each.passage.reading.vector for each in found])
    keys: dict[int, str] = {}
    by_word: dict[str, list[int]] = {}
    entries: dict[str, list[Statement]] = {}
    for at, (statement, identity) in enumerate(zip(found, identities, strict=True)):
        passage, is_call = statement.passage, statement.claim.kind == "call"
        words = {passage.sources[0], *_digits(identity.address), *frozenset().union(*identity.names)}
        likeness = vectors[:at] @ vectors[at]
        near = np.flatnonzero(likeness >= SAME_STORY)
        candidates = {other for word in words for other in by_word.get(word, ())}
        candidates.update(near[np.argsort(-likeness[near], kind="stable")[:20]].tolist())
        for other in sorted(candidates & keys.keys()):
            theirs, earlier = identities[other], found[other].passage
            story = passage.reading.need == earlier.reading.need == "missing" and not (
                passage.private or earlier.private
            )
            same_post = passage.sources[0] == earlier.sources[0] and not identity.differs(theirs, story=True)
            alike = likeness[other] >= (SAME_STORY if story else SAME_CALL) and not identity.differs(
                theirs, story=story
            )
            if identity.same_address(theirs) or identity.same_name(theirs) or (is_call and (same_post or alike)):
                keys[at] = keys[other]
                break
        else:
            if not is_call:
                continue
            keys[at] = f"call:{passage.sources[0]}"
            keys[at] += f":{at}" * (keys[at] in entries)
        entries.setdefault(keys[at], []).append(statement)
        for word in words:
            by_word.setdefault(word, []).append(at)
    return entries
