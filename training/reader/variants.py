"""New examples made from the labelled ones, so that a model learns the words around a name or a number."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from crisisbrief.claims.labels import COUNTS, GROUPS, STATES
from training.reader.examples import Example, Mark

NUMERAL = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})*|[0-9]+")
JOINTS = (". ", ". ", "; ", ", ", ", and ", " and ", ", but ", " while ", " - ")
STUMP = re.compile(r" (?:[A-Za-z]{2,4}(?=[a-z]{3})|(?:the|to|of|in|and|as|for|after|with|following)\b)")
SLIGHT = re.compile(r"(?i)\b(?:we are|we're|i am|i'm|there (?:is|are)|is|are|the|an?|ha(?:s|ve) been) ")
CUT = 0.25  # of the whole lines drawn, those that are cut off
JOINED = 0.07  # of the labelled examples drawn, those made of two short ones
FAMILIES = {"evac": "area", "at": "area", "shelter": "shelter", "road": "road", "name": "name", "event": "event"}


def is_real(example: Example) -> bool:
    return example.origin.endswith(".jsonl")


def share(example: Example) -> float:
    """How often an example is drawn: most real posts are chatter, and one is much like the next."""
    if example.has(STATES) or example.is_call or set(example.header) & set(GROUPS) - {"children"}:
        return 2.0 if is_real(example) else 1.0
    return 0.8 if not is_real(example) else 1.2 if example.header[0] >= "2" else 0.7


def joined(first: Example, second: Example, joint: str) -> Example:
    """Two examples as one post, so that the model learns which words belong to which subject."""
    opening = first.text.rstrip(". ") + joint
    moved = (mark._replace(start=mark.start + len(opening), end=mark.end + len(opening)) for mark in second.marks)
    main, other = sorted((first, second), key=lambda example: example.header[0], reverse=True)
    header = (*(word for word in main.header if word != "judged"), *(word for word in other.header if word in GROUPS))
    return Example(opening + second.text, header, (*first.marks, *moved), first.origin)


def cut_off(example: Example, rng: random.Random) -> Example:
    """Ended inside a word or after a short one, with nothing to show it, as some exports do. Its marks all stay."""
    least = max([40, *(mark.end + 12 for mark in example.marks)])
    ends = [found.end() for found in STUMP.finditer(example.text, least, len(example.text.rstrip(".")) - 8)]
    if not ends or re.search(r"[.!?:#@] ?\w", example.text[20:]):
        return example
    header = tuple(word for word in example.header if word != "whole")
    return example._replace(text=example.text[: rng.choice(ends)], header=header)


def is_clause(example: Example) -> bool:
    """Short, and with nothing that would also bear on a statement joined to it, as "this is a drill" would."""
    stances = {modifier for mark in example.marks for modifier in mark.modifiers} - {"part", "more", "feared"}
    plain = example.text.isascii() and not (stances or example.is_call or {"me", "safe", "died"} & set(example.header))
    return plain and example.header[0] >= "2" and len(example.text) <= 70 and example.text[-1] not in "?!"


def _family(example: Example, mark: Mark) -> tuple[str, bool] | None:
    """Marks of one family can take each other's names. A hashtag takes only another's."""
    family = FAMILIES.get(mark.kind.partition(".")[0])
    if not family or "all" in mark.modifiers or not example.text[mark.start : mark.end].isascii():
        return None
    return family, example.text[mark.start - 1 : mark.start] == "#"


class Variants:
    def __init__(self, labelled: Sequence[Example]) -> None:
        self.clauses = [example for example in labelled if is_clause(example)]
        self.states = [example for example in self.clauses if example.has(STATES)] or self.clauses
        names = defaultdict(set)
        for example in labelled:
            for mark in example.marks:
                names[_family(example, mark)].add(example.text[mark.start : mark.end])
        self.names = {family: sorted(each) for family, each in names.items() if family}
        self.chatter = [each.text for each in labelled if each.header == ("1",) and is_real(each) and not each.marks]
        self.tags = sorted({tag for each in labelled for tag in re.findall(r"[#@]\w+", each.text)}) or ["#news"]

    def vary(self, example: Example, rng: random.Random) -> Example:
        """With other names and numbers in its marks, and now and then terse, in another case or among hashtags.

        Most calls for help are written ones, so they also get real chatter: a post's style must not tell.
        """
        is_tagged, is_terse = not is_real(example) and rng.random() < 0.3, rng.random() < 0.15
        text, marks, done = (f"{rng.choice(self.tags)} " if is_tagged and rng.random() < 0.3 else ""), [], 0

        def between(start: int, end: int | None) -> str:
            return SLIGHT.sub("", example.text[start:end]) if is_terse else example.text[start:end]

        for mark in example.marks:
            if mark.start >= done:
                text += between(done, mark.start)
                span, family = example.text[mark.start : mark.end], _family(example, mark)
                if mark.kind in COUNTS and NUMERAL.fullmatch(span) and span != "1":
                    span = re.sub(r"[1-9]", lambda _: str(rng.randint(2, 9)), span)
                elif family and rng.random() < 0.6:
                    span = rng.choice(self.names[family])
                marks.append(mark._replace(start=len(text), end=len(text) + len(span)))
                text, done = text + span, mark.end
        text += between(done, None)
        recased = rng.choices((text, text.lower(), text.title()), (0.86, 0.08, 0.06))[0]
        text = recased if len(recased) == len(text) else text
        if example.is_call and self.chatter and rng.random() < 0.2:
            text += " " + " ".join(rng.choice(self.chatter).split()[-rng.randint(3, 12) :])
        if is_tagged:
            text += "".join(" " + tag for tag in rng.choices(self.tags, k=rng.randint(1, 4)))
        header = tuple(word for word in example.header if word != "judged" or not is_terse)
        return Example(text, header, tuple(marks), example.origin)

    def draw(self, example: Example, rng: random.Random) -> Example:
        """The example, or one made from it, or now and then two short ones as one post."""
        if rng.random() < JOINED and self.clauses:
            pair = [rng.choice(self.states), rng.choice(rng.choice((self.states, self.clauses)))]
            first, second = (self.vary(each, rng) for each in rng.sample(pair, 2))
            return joined(first, second, rng.choice(JOINTS))
        if "whole" in example.header and rng.random() < CUT:
            return cut_off(example, rng)
        return self.vary(example, rng) if rng.random() < 0.6 else example
