"""A post as a line of the first page: its whole sentences, without hashtag tails, handles or teasers."""

import re

from crisisbrief.text.quote import MARK, quote
from crisisbrief.text.sentences import sentences

LONGEST = 240  # characters
SHORTEST = 5  # words that say something
LABEL = r"(?i:breaking(?: news)?|just in|icymi|update[ds]?|watch|look|video|photos?|news|new post|latest|urgent|alert)"
LEAD_IN = re.compile(
    rf"^(?:[\W_]*(?:[#@]\w+\s*[:|\-–—]|[#@]\w+(?= [#@A-Z]\S* [#@A-Z])|\[{LABEL}\]|{LABEL}\s*[:|\-–—!]+))+\s*"
)
TAIL = re.compile(
    r"(?:\s[-–—|•](?: [A-Z@][\w.]*){0,3} (?:\w+\.\w{2,3}|@\w+|News|Times|Post|Gazette|Herald|Journal|Reuters)"
    r"|\s(?i:via) @\w+|(?<=[.!?:)…])(?:\s*[#@]\w+)+"
    r"|(?<= )(?i:(?:read|learn|see) more|full story)(?: here| at)?|(?<=[.!] )(?i:more|details)[\w ]{0,9})[\s.:>]*$"
)
TAGS = re.compile(r"(?: [#@]\w+)+[\s.]*$")
TAG = re.compile(r"\B#([^\W\d]\w*)")
JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|_")  # of a hashtag's words
NEEDS_NEXT = re.compile(
    r"(?i)\b(?:in|at|of|for|by|from|to|on|near|with|after|following|during|amid|into|via|due|and|the|hits?|en|de|a)$"
)


def _without_tags(text: str) -> str:
    """A first tag stays where the sentence needs it: "no power in #Orley"."""
    if not (tags := TAGS.search(text)):
        return text
    opening = text[: tags.start()]
    return f"{opening} {tags[0].split()[0]}" if NEEDS_NEXT.search(opening) else opening


def _whole(text: str) -> str:
    """Without the sentence that the platform cut off, if a whole one comes before it."""
    opening = " ".join(sentences(text)[:-1]) or text.rpartition(": ")[0]
    return opening if text.endswith(MARK) and len(opening.split()) >= SHORTEST else text


def statement(text: str) -> str:
    line = _without_tags(TAIL.sub("", _whole(LEAD_IN.sub("", text)))).strip(" :-–—,")
    line = line if len(line.split()) >= min(SHORTEST, len(text.split())) else text
    return quote(TAG.sub(lambda tag: JOINT.sub(" ", tag[1]), line), LONGEST)
