"""The value of a number as people write it: 4,100, 1,20,000, 1.5k, 2 lakh, twenty-three, 三千五百, ١٧."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[., ])\d{3}(?:(?P=mark)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}|\d+)"
    r"(?:[.,](?!00)(?P<decimals>\d{1,2}))?"
)
PLAIN = str.maketrans({"ı": "i", "٬": ",", "٫": ".", "'": None, "’": None, "ʼ": None, "-": None})


def _plain(written: str) -> str:
    letters = unicodedata.normalize("NFKD", written.lower()).translate(PLAIN)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _vocabulary() -> tuple[dict[str, float], dict[str, float], re.Pattern[str]]:
    """The words that add, the words that multiply, and a pattern for any one part of a number."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    small, scales = (
        {word: float(value) for value, words in tables[table].items() for word in _plain(words).split()}
        for table in ("small", "scales")
    )
    longest_first = sorted({*small, *scales, *_plain(tables["joining"]).split()}, key=len, reverse=True)
    return small, scales, re.compile(r"\d(?:[\d., ]*\d)?|" + "|".join(longest_first))


def _numeral(digits: str) -> float | None:
    """Groups of three are thousands whichever mark sets them off; one or two digits after a mark are decimals."""
    if match := GROUPED.fullmatch("".join(str(unicodedata.digit(d, d)) for d in digits.replace(", ", ","))):
        return float(re.sub(r"\D", "", match["whole"]) + "." + (match["decimals"] or "0"))
    return None


def _parts(written: str) -> list[str]:
    """Its numerals and number words, compounds taken apart. Any other word ends the number."""
    part, found = _vocabulary()[2], []
    for word in re.findall(r"\d(?:[\d., ]*\d)?|[^\d\s.,+~%$€£()]+", _plain(written)):
        parts = part.findall(word)
        if "".join(parts) == word:
            found += parts
        else:  # Chinese and Japanese join the number to its noun
            return found + (parts[:1] if parts and word.startswith(parts[0]) and word[0] >= "一" else [])
    return found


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
            while terms and (terms[-1] < scales[part] or not scaled):
                scaled += terms.pop()
            terms.append((scaled or 1) * scales[part])
        elif part in small and not (part in ("a", "an") and at):
            terms.append(small[part])
    is_plural = len(parts) == 1 and parts[0] in scales and parts[0].endswith(("s", "es", "آلاف"))
    return round(sum(terms), 2) if terms and not is_plural else None
