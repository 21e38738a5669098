"""EQUAL's Table 10, unchanged: the keywords of eight vulnerable groups and four resources."""

import re

from crisisbrief.tagging.mention import Mention

GROUPS = {
    "elderly": "elderly|seniors?|older|nursing home|retirement|assisted living|aged|retirees",
    "disabled": "disabled|disability|wheelchair|mobility|special needs|blind|deaf|accessible|ADA",
    "children": "children|kids|minors|school|daycare|pediatric|infant|toddler|youth",
    "homeless": "homeless|unhoused|shelter|housing insecure|transient|encampment",
    "low_income": "low-income|poverty|affordable housing|public housing|Section 8|food bank|welfare|unemployed",
    "non_english": "Spanish|translation|interpreter|non-English|bilingual|multilingual|language",
    "medical": "dialysis|oxygen|medication|chronic|medical equipment|health condition|prescription|insulin",
    "isolated": "isolated|remote|cut off|stranded|unreachable|rural|no cell service",
}
RESOURCES = {
    "shelter": "shelter|evacuation center|red cross|community center",
    "medical": "hospital|clinic|ambulance|EMT|triage|first aid",
    "food": "food|water|supplies|distribution|meals|MRE",
    "transport": "bus|transportation|evacuation bus|mobility assistance",
}


def pattern(keywords: str) -> str:
    """The paper does not say how its keywords match. We take whole words, in any case."""
    return rf"(?i)\b(?:{keywords})\b"


def mentions(text: str) -> list[Mention]:
    """Every keyword in the text, in order. A word on two lists, such as "shelter", gives two mentions."""
    groups = (
        Mention(*match.span(), "group", label)
        for label, keywords in GROUPS.items()
        for match in re.finditer(pattern(keywords), text)
    )
    resources = (
        Mention(*match.span(), "resource", label)
        for label, keywords in RESOURCES.items()
        for match in re.finditer(pattern(keywords), text)
    )
    return sorted([*groups, *resources])
