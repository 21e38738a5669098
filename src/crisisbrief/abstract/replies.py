"""Read what a model wrote: its sentences, and the posts that it cites for them."""

import re
from typing import NamedTuple

from crisisbrief.text import sentences, words

LABEL = r"(?:(?:doc(?:ument)?|post|source)s?[-: #]*)"
CITATION = re.compile(
    rf" ?(?:\(?\[{LABEL}?\d{{1,4}}(?:[,;\-– ]+{LABEL}?\d{{1,4}})*\]\)?(?:,(?= ?\[))?"
    rf"|\({LABEL}\d{{1,4}}(?:[,; ]+{LABEL}?\d{{1,4}})*\))",
    re.IGNORECASE,
)
BULLET = re.compile(r"^(?:[-*•+>]\s+|\d{1,2}[.)]\s+)+")
MARKUP = re.compile(r"\*\*|__|`|</?posts>|[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
HEADING = re.compile(r"#+ .*|\*\*[^.]*\*\*|.*:\**")
FINISHED = re.compile(r"(?<!\d)[.!?][\"”')]*$|\]\.?$")
# These join a sentence to the one before, which a report does not keep beside it.
CONNECTIVE = re.compile(r"^(?:Additionally|Also|Furthermore|However|In addition|Meanwhile|Moreover|Overall), (\w)")
DECLINES = re.compile(r"\W*(?:I['’]m sorry|I am sorry|Sorry|I apologi[sz]e|As an AI|I can(?:not|['’]t)|I won['’]t)\b")
SHORTEST = 3  # words


class Statement(NamedTuple):
    text: str
    cited: tuple[int, ...] = ()  # positions in the prompt's listing, from 0


def _lines(reply: str) -> list[str]:
    return [line for raw in reply.splitlines() if (line := BULLET.sub("", " ".join(raw.split())))]


def _plain(line: str) -> str:
    return MARKUP.sub("", CITATION.sub("", line)).strip(" :,")


def plain_lines(reply: str) -> list[str]:
    """The reply's lines without bullets, markup or citations."""
    return [_plain(line) for line in _lines(reply)]


def statements(reply: str) -> list[Statement]:
    """The reply's sentences without headings, bullets or markup. Each takes the citations of its line."""
    found = []
    for line in _lines(reply):
        if HEADING.fullmatch(line):
            continue
        numbers = (int(number) - 1 for mark in CITATION.findall(line) for number in re.findall(r"\d+", mark))
        cited = tuple(dict.fromkeys(numbers))
        for sentence in sentences(_plain(line)):
            if len(words(sentence)) >= SHORTEST:
                found.append(Statement(CONNECTIVE.sub(lambda start: start[1].upper(), sentence), cited))
    return found


def finished_part(reply: str) -> str:
    """A cut reply without the sentence that it broke off in."""
    earlier, _, last = reply.rpartition("\n")
    kept = last if FINISHED.search(last) else " ".join(sentences(last)[:-1])
    return f"{earlier}\n{kept}".strip()


def is_looping(reply: str) -> bool:
    """Whether the reply ends by repeating itself, so that a longer one would say no more."""
    said = [statement.text for statement in statements(reply)]
    return len(said) > 2 and set(said[-2:]) <= set(said[:-2])
