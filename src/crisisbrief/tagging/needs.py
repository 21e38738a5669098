"""What a text says that people need, and whether it says that help has come."""

import re

from crisisbrief.tagging.vocabulary import lexicon_of
from crisisbrief.text import words

NEAR = 2  # words between a want and the thing wanted, or between two things of a list
NOT_WANTED = re.compile(r"(?i)(?:\bnot|n['’]?t|\bno|\blonger|\bif you) $")
NEEDED = re.compile(r"(?i) (?:is |are )?(?:urgently |badly |desperately )?(?:needed|shortages?|running (?:out|low))\b")


def _joined(between: str) -> bool:
    return len(words(between)) <= NEAR and not re.search(r"[.!?;]", between)


def needs(text: str) -> tuple[str, ...]:
    """Such as ("water", "medicine"). A supply counts where it is wanted or lacking, not wherever it is named."""
    found = []
    wanting: int | None = None  # where the last want, or the list that follows it, ends
    for hit in lexicon_of("need:", "supply:", "context:want").find(text):
        if hit.concept == "context:want":
            wanting = None if NOT_WANTED.search(text[max(0, hit.start - 8) : hit.start]) else hit.end
        elif hit.concept.startswith("need:") or NEEDED.match(text, hit.end):
            found.append(hit.name)
        elif wanting is not None and _joined(text[wanting : hit.start]):
            found.append(hit.name)
            wanting = hit.end
    return tuple(dict.fromkeys(found))


def says_safe(text: str) -> bool:
    """Whether the text says that someone has been rescued or found, and nothing to put that in doubt."""
    concepts = {hit.concept for hit in lexicon_of("outcome:").find(text)}
    return concepts == {"outcome:safe"} and "?" not in text
