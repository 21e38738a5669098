"""EQUAL's Table 10, unchanged: the keywords of eight vulnerable groups and four resources."""

import re

from crisisbrief import data
from crisisbrief.tagging.mention import Kind, Mention

GROUPS, RESOURCES = (
    {name: "|".join(keywords) for name, keywords in data.table("equal")[part].items()}
    for part in ("groups", "resources")
)


def pattern(keywords: str) -> str:
    """The paper does not say how its keywords match. We take whole words, in any case."""
    return rf"(?i)\b(?:{keywords})\b"


def mentions(text: str) -> list[Mention]:
    """Every keyword in the text, in order. A word on two lists, such as "shelter", gives two mentions."""
    lists: dict[Kind, dict[str, str]] = {"group": GROUPS, "resource": RESOURCES}
    return sorted(
        Mention(*match.span(), kind, label)
        for kind, listed in lists.items()
        for label, keywords in listed.items()
        for match in re.finditer(pattern(keywords), text)
    )
