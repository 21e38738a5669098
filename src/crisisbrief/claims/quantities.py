"""A count's span as a value with its unit."""

import re
from typing import NamedTuple

from crisisbrief.text.amounts import qualified
from crisisbrief.text.numerals import value_of

ACRES = {"acres": 1.0, "hectares": 2.47105, "square miles": 640.0, "square km": 247.105}
AREAS = {
    "acres": r"ac(?:res?)?\b|英亩|एकड़",
    "hectares": r"ha\b|h[ea][ck]t|ettari|ekta|га\b|гектар|هكتار|हेक्टेयर|公顷|ヘクタール|㏊",
    "square miles": r"sq(?:uare|\.)?[ -]?mi|millas",
    "square km": r"sq(?:uare|\.)?[ -]?k|km|kil[oóô]m|quadratk|км|كيلومتر|كم|वर्ग|平方",
}
HOUSEHOLDS = {
    "families": r"famil|famíl|famigl|fanmi|pamilya|keluarga|kk\b|aile|сім|родин|أسر|عائل|परिवार",
    "households": r"household|hogares|foyers|ménages|haushalt|hane|户|世帯",
    "customers": r"customer|clientes|utenze|abone|абонент|pelanggan",
    "homes": r"homes?\b|houses?\b|residences|properties|viviendas|casas|maisons|case\b|häuser|rumah|bahay|kay\b|戸",
}
UNITS = {
    kind: [(unit, re.compile(rf"(?i)[\s+-]*(?:\w+ )??(?:{words})")) for unit, words in table.items()]
    for kinds, table in (("area", AREAS), ("evacuated sheltered affected outage destroyed damaged", HOUSEHOLDS))
    for kind in kinds.split()
}
FRACTION = re.compile(r"(?i)\b(?:half|quarter)[ -](?:of )?(?:a[ -])?$")
SHARE = re.compile(r"(?i)(?<=\d) ?(?:%|per ?cent|por ?ciento)")


class Quantity(NamedTuple):
    value: float
    unit: str = ""
    qualifier: str = ""

    @property
    def size(self) -> float:
        """For comparing: an area is in acres, and "nearly 100" is less than 99."""
        return self.value * ACRES.get(self.unit, 1) * (0.96 if self.qualifier in ("nearly", "up to", "under") else 1)

    @property
    def display(self) -> str:
        number = f"{self.value:,.2f}".rstrip("0").rstrip(".")
        return " ".join(filter(None, (self.qualifier, number, self.unit))).replace(" %", "%")


def quantity(kind: str, text: str, start: int, end: int) -> Quantity | None:
    """None where the span is vague ("hundreds") or cannot be a count of this kind."""
    if fraction := FRACTION.search(text, max(0, start - 12), start):
        start = fraction.start()
    span = text[start:end]
    if span.lower().endswith("mil") and re.match(r" (?:people|homes|customers|acres|without|are|in)\b", text[end:]):
        span += "lion"  # in English; in Spanish it is a thousand
    if (value := value_of(span)) is None:
        return None
    amount = qualified(text, start, end, value)
    unit = next((unit for unit, words in UNITS.get(kind, ()) if words.match(text, end)), "")
    if kind == "contained":
        return Quantity(value, "%") if value <= 100 else None
    if (kind == "area" and not unit) or (kind != "area" and value % 1) or SHARE.search(text, start, end + 9):
        return None
    return Quantity(value, unit, amount.qualifier)
