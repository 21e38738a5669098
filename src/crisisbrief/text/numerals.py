"""The value of a number as people write it: 4,100, 1,20,000, 1.5k, 2 lakh, twenty-three, 三千五百, ١٧."""

import re
import unicodedata
from functools import cache, lru_cache

from crisisbrief import data

GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[., ])\d{3}(?:(?P=mark)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}|\d+)"
    r"(?:[.,](?!00)(?P<decimals>\d{1,2}))?"
)
ALONE = frozenset("a an k m b mn bn rb at of".split())  # never part of a longer word: "man" is no million
PLAIN = str.maketrans({"ı": "i", "٬": ",", "٫": ".", "'": None, "’": None, "ʼ": None, "-": None})


def _plain(written: str) -> str:
    letters = unicodedata.normalize("NFKD", written.lower()).translate(PLAIN)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _vocabulary() -> tuple[dict[str, float], dict[str, float], set[str]]:
    """The words that add, the words that multiply, and all words of numbers."""
    tables = data.table("numerals")
    small, scales = (
        {word: float(value) for value, words in tables[table].items() for word in _plain(words).split()}
        for table in ("small", "scales")
    )
    return small, scales, {*small, *scales, *_plain(tables["joining"]).split()}


def _numeral(digits: str) -> float | None:
    """Groups of three are thousands whichever mark sets them off; one or two digits after a mark are decimals."""
    if match := GROUPED.fullmatch("".join(str(unicodedata.digit(d, d)) for d in digits.replace(", ", ","))):
        return float(re.sub(r"\D", "", match["whole"]) + "." + (match["decimals"] or "0"))
    return None


@lru_cache(4096)
def _compound(word: str) -> list[str]:
    """The number words that a word is made of, the fewest; none if it is not wholly made of them."""
    known = _vocabulary()[2]
    if word in known:
        return [word]
    heads = (word[:at] for at in range(min(len(word), 16) - 1, 0, -1) if word[:at] in known and word[:at] not in ALONE)
    return min(
        ([head, *rest] for head in heads if (rest := _compound(word[len(head) :])) and rest[-1] not in ALONE),
        key=len,
        default=[],
    )


def _parts(written: str) -> list[str]:
    """Its numerals and number words. After digits, another word ends the number; among words, it spoils it."""
    lower_end = re.sub(r"(?<=\d) ?[-–~] ?\d[\d.,]*", " ", written)
    found: list[str] = []
    for word in re.findall(
        r"\d(?:[\d., ]*\d)?|[\u4e00-\u9fff]|[^\d\s.,+~%$€£()\u4e00-\u9fff]{1,80}", _plain(lower_end)
    ):
        if not (parts := [word] if word[0].isdigit() else _compound(word)):
            return found if word >= "一" or any(part[0].isdigit() for part in found) else []
        found += parts
    return found


def _is_article(parts: list[str], at: int) -> bool:
    """As both are in "a quarter of a million"."""
    before_fraction = at + 1 < len(parts) and _vocabulary()[0].get(parts[at + 1], 1) < 1
    return (parts[at] in ("a", "an") and at > 0) or (parts[at] in ("a", "un", "um", "ein", "eine") and before_fraction)


def value_of(written: str) -> float | None:
    """None for what gives no one number, such as "dozens" or 1,23,4."""
    small, scales, _ = _vocabulary()
    parts = _parts(written)
    if parts == ["de"]:  # Haitian Creole; elsewhere it only joins
        return 2
    terms: list[float] = []
    for at, part in enumerate(parts):
        if part[0].isdigit():
            if (numeral := _numeral(part)) is None:
                return None
            terms.append(numeral)
        elif part in scales:
            scaled = 0.0
            while terms and (
                terms[-1] < scales[part] or (not scaled and (parts[at - 1] in small or parts[at - 1][0].isdigit()))
            ):
                scaled += terms.pop()
            terms.append((scaled or 1) * scales[part])
        elif part in small and not _is_article(parts, at):
            terms.append(small[part])
    is_plural = len(parts) == 1 and parts[0] in scales and parts[0].endswith(("s", "es", "آلاف"))
    return round(sum(terms), 2) if terms and not is_plural else None
