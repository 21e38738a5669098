"""The figures that one text states. Whose they are, and whether to believe them, is decided elsewhere."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from crisisbrief.records import CASUALTIES
from crisisbrief.situation.figures import phrases
from crisisbrief.situation.figures.measures import (
    AREA,
    CONTAINED,
    DAMAGED,
    DEAD,
    DESTROYED,
    EVACUATED,
    MEASURES,
    MISSING,
    OF_ONE_FIRE,
    ORDERED,
    OUTAGES,
    Measure,
    Stated,
)
from crisisbrief.situation.wording import IN_MONTH, LONG_AGO, MONTHS, YEAR, clause_before, is_asserted, statements
from crisisbrief.text.amounts import Amount, amounts


def _measure(match: re.Match[str] | None) -> Measure | None:
    return MEASURES[int(match.lastgroup[1:])] if match and match.lastgroup else None


def _of_fire(amount: Amount, before: str, after: str) -> tuple[Stated, int] | None:
    """An area or a containment, and the length of its words after the number."""
    if unit := phrases.AREA_UNIT.match(after):
        rest = after[unit.end() :]
        other = re.match(r" ?(?:an? |per |/|every |ranch|farm|property|park|lot|site|campus|larger|more|growth)", rest)
        if other or re.search(phrases.COMPARED, before):
            return None
        return Stated(AREA, amount, str(unit.lastgroup).replace("_", " ")), unit.end()
    percent = phrases.PERCENT.match(after)
    if percent and amount.value <= 100:
        named = re.match(r" ?(?:is )?(?:contain|conten|controlad|surrounded|de contenci)\w*", after[percent.end() :])
        if named or phrases.CONTAINED_AT.search(before):
            length = percent.end() + (named.end() if named else 0)
            return (Stated(CONTAINED, amount, "%"), length) if not before.endswith("from ") else None
    return None


def _counted(amount: Amount, before: str, after: str, previous: Stated | None) -> tuple[Stated, int] | None:
    """A count of people, buildings or customers, and the length of its words after the number."""
    noun = phrases.NOUN.match(after)
    start = noun.end() if noun else 0
    unit, part = (noun["things"] or noun["some"] or "", bool(noun["some"])) if noun else ("", False)
    things = bool(noun and noun["things"])
    # "157 structures destroyed, 64 damaged"
    inherited = previous if previous and previous.measure.kind == "structures" and not unit else None
    filler = phrases.FILLER.match(after, start)
    verb = filler.end() if filler else start
    if (
        inherited
        and not phrases.LABELLED.search(before)
        and (match := phrases.AFTER_THINGS.match(after, verb))
        and (measure := _measure(match))
    ):
        return Stated(measure, amount, inherited.unit), match.end()
    match = (phrases.AFTER_THINGS if things else phrases.AFTER_PEOPLE).match(after, verb)
    if match and (measure := _measure(match)):
        if phrases.ANIMALS.match(after, match.end() + 1) or (not noun and phrases.ANIMALS.search(before[-60:])):
            return None
        if not noun and (late := phrases.NOUN.match(after, match.end())) and not late["everyone"]:
            return (Stated(measure, amount, late["some"], partial=True), late.end()) if late["some"] else None
        unit = unit or ("people" if noun and measure is OUTAGES else "")
        return Stated(measure, amount, unit, part), match.end()
    if not unit and (driven := phrases.DRIVEN_OUT.match(after, start)) and phrases.DRIVES.search(before):
        return Stated(ORDERED if re.search("order|told|tells", before[-12:]) else EVACUATED, amount), driven.end()
    if not noun and (ruined := phrases.RUINED_THINGS.match(after)):
        return Stated(DAMAGED if ruined["verb"] == "damaged" else DESTROYED, amount, ruined["noun"]), ruined.end()
    if (
        not noun and (label := phrases.LABELLED.search(before)) and not re.match(r" \w+, \d", after)
    ):  # not "9 res, 5 other"
        return Stated(DAMAGED if label["verb"] == "damaged" else DESTROYED, amount, label["noun"]), 0
    if not unit and after.startswith(" lives") and re.search(r"\b(?:claim\w*|took|taken|cost) $", before):
        return Stated(DEAD, amount), len(" lives")
    if (
        inherited
        and (measure := _measure(phrases.BEFORE_THINGS.search(before)))
        and re.match(r" more| others|[.,]|$", after)
    ):
        return Stated(measure, amount, inherited.unit), 0
    if not (noun or phrases.PHRASE_END.match(after)) or after.startswith(("'", "’", "-"), start):
        return None
    match = (phrases.BEFORE_THINGS if things else phrases.BEFORE_PEOPLE).search(before)
    if not match or not (measure := _measure(match)) or (not noun and phrases.ANIMALS.search(before)):
        return None
    if re.search(r"\d(?: \w+)? $|\b(?:were|was|been|are) $", before[: match.start()]) and match[0].endswith("ed "):
        return None  # "20 killed 30 in hospital": the verb is the earlier number's
    return Stated(measure, amount, unit, part), start


def _scope(sentence: str, start: int, end: int) -> str:
    """The place in "5 dead in Ashby" or "the death toll in Ashby rose to 5"."""
    if sentence.startswith(" here", end):
        return "here"
    match = phrases.SCOPE.match(sentence, end)
    if not match and (toll := sentence.lower().rfind("death toll", max(0, start - 80), start)) >= 0:
        match = phrases.SCOPE.match(sentence, toll + len("death toll"), start)
    where = phrases.SCOPE_END.split(match["where"])[0].strip().replace("#", "") if match else ""
    where = re.sub(r"(?i)^(?:the|(?:the )?(?:village|town) of)\b ?| ?\barea$", "", where)
    return "" if phrases.NOT_A_SCOPE.search(where.lower()) or re.search(r"[a-z]{3}[A-Z]", where) else where


def _in_words(sentence: str, lower: str) -> list[Stated]:
    """The figures that are stated without a number."""
    found = []
    for match in phrases.IN_WORDS.finditer(lower):
        measure, value, unit = phrases.WORDED[str(match.lastgroup)]
        hedged = re.search(r"\b(?:nearly|almost|until|before|once|when|be|for|to|near) $", lower[: match.start()])
        if not hedged and is_asserted(sentence, match.start(), match.end()):
            found.append(Stated(measure, Amount(*match.span(), value), unit, revised=measure is MISSING))
    return found


def _is_count(stated: Stated, before: str, after: str, length: int) -> bool:
    """Whether the number is a whole count, given the text around it and the length of its words after it."""
    amount = stated.amount
    if stated.measure not in OF_ONE_FIRE and (amount.value % 1 or not amount.value):
        return False
    if length and re.match(r": ?\d", after[length:]) and re.search(r"[a-z]: ?(?:\d|$)", before):
        return False  # "Crews: 90 Evacuated: 2,000": the label is the next number's
    if amount.value == 2 and after.startswith(" mortos"):
        return False  # in Portuguese, "dos" is "of the"
    if before.endswith("of the ") and phrases.ALL_CASUALTIES.match(after):
        return True
    lesser = phrases.NOT_A_COUNT.search(before[-16:]) or phrases.NOT_THE_COUNT.search(before[-50:])
    return not (lesser or amount.qualifier == "under" or phrases.NOT_WHOLE.match(after))


def _sharing_scope(found: list[Stated], lower: str) -> Iterator[Stated]:
    """In "15 dead and 20 missing in Ashby", both counts are Ashby's."""
    for stated, following in zip_longest(found, found[1:]):
        between = lower[stated.amount.end : following.amount.start] if following else ""
        joined = (
            following
            and following.measure is not stated.measure
            and re.fullmatch(r"(?: \w+){1,2}(?:,| and| &) ", between)
        )
        yield stated._replace(scope=following.scope) if following and joined and not stated.scope else stated


def _in_sentence(sentence: str) -> list[Stated]:
    lower = "".join(letter.lower()[0] for letter in sentence) if "İ" in sentence else sentence.lower()
    found = _in_words(sentence, lower)
    for amount in amounts(sentence):
        before, after = lower[max(0, amount.start - 100) : amount.start], lower[amount.end : amount.end + 80]
        counted = _of_fire(amount, before, after) or _counted(amount, before, after, found[-1] if found else None)
        if not (counted and _is_count(counted[0], before, after, counted[1])):
            continue
        stated, end = counted[0], amount.end + counted[1]
        rest = lower[: amount.start] + " " + lower[amount.end :]
        ceiling = stated.measure.kind in CASUALTIES and amount.qualifier == "up to"
        found.append(
            stated._replace(
                scope=_scope(sentence, amount.start, end) if stated.measure not in OF_ONE_FIRE else "",
                revised=bool(phrases.REVISED.search(clause_before(sentence, amount.start))),
                hedged=ceiling or not is_asserted(sentence, amount.start, end),
                years=tuple(int(year[0]) for year in YEAR.finditer(rest) if not phrases.NOUN.match(rest, year.end())),
            )
        )
    if not found:
        return []
    months = tuple(MONTHS.index(month) + 1 for month in IN_MONTH.findall(lower))
    return [
        stated._replace(months=months, remembered=bool(LONG_AGO.search(lower)))
        for stated in _sharing_scope(found, lower)
    ]


def claims(text: str) -> list[Stated]:
    """What the text asserts or guesses, with each amount's offsets in the whole text."""
    return [
        stated._replace(amount=stated.amount._replace(start=stated.amount.start + at, end=stated.amount.end + at))
        for at, sentence in statements(text)
        for stated in _in_sentence(sentence)
    ]
