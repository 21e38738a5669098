"""Find phone numbers among a post's other numbers. A post names no country, so only "+" numbers can be looked up."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from crisisbrief import data

LISTS = data.patterns("privacy")
SHORTEST, USUAL, LONGEST = 7, 10, 13  # digits
PAD = "\0"  # fills the rest of a digit that took several characters, so that offsets hold
GAP = r"[ \u00a0\u202f.\-\u2010-\u2015\u2212－ー·•*_]"
DIGIT = rf"\d{PAD}*+"
NUMBER_WORDS = {
    word: str(value) for value, words in enumerate(data.table("privacy")["digits"]) for word in words.split()
}
NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(NUMBER_WORDS)})\b,?")
SPELT = re.compile(rf"(?:(?:{NUMBER_WORD.pattern}|\b\d+\b)[ \-]{{0,2}}){{3,20}}")
IN_WORDS = re.compile(rf"{NUMBER_WORD.pattern}[ \-]+(?:\d{{3}}|{NUMBER_WORD.pattern})")
# Among digits, people type O for 0 and l or I for 1. Keycaps and invisible marks cling to them.
MISTYPED = re.compile(r"\b(?=[OoIl]{0,3}\d)[\dOoIl]{3,}\b")
AS_DIGITS = str.maketrans("OoIl", "0011")
MARKS = str.maketrans("＋（）\ufe0f\u20e3\u200b\u200c\u200d\u200e\u200f\u2060\u00ad", "+()" + PAD * 9)
NON_ASCII_DIGIT = re.compile(r"[^\D0-9]")
ENOUGH_DIGITS = re.compile(r"\d(?:[^\w,:]{0,3}[\dOoIl]|_\d){5}|\d{3},\d{4}")

UNIT = re.compile(rf" ?(?:%|°|(?:{LISTS['counted']})\b)", re.IGNORECASE)
YEAR = r"(?:1[349]|20)\d\d"  # in the Persian, Islamic or Gregorian calendar
OTHER_NUMBERS = re.compile(
    r"https?://\S+|@[^\W\d]\w*|\[\d{1,7}\]"
    r"|\b(?i:text|txt) \D{1,30} to \d{5,6}\b(?![\-.]\d| \d{3})"  # short codes
    r"|\b1-8\d\d-\d{3}-?[A-Z]"  # a free number that ends in a word
    rf"|(?<![\d.\-/])(?:{YEAR}( ?[-/.] ?)[01]?\d\1[0-3]?\d|[0-3]?\d( ?[-/.] ?)[0-3]?\d\2(?:{YEAR}|\d\d))(?![-/.]?\d)"
    r"|(?<!\d)\d\d?(?::\d\d){1,2}(?:\.\d+)?(?!\d)"  # times; the line above is dates
    r"|(?<![\d.])(?:1[0-7]\d|\d?\d)\.\d{3,}(?![.\-]?\d)"  # coordinates
    r"|(?<![\d,])\d{1,3}(?:,\d{2,3})*,\d{3}(?![\d\-]|[ .]\d{3}|,\d)"  # thousands
    r"|(?:[$€£¥₱₹]|\b(?:Rs|Rp|USD|EUR|PHP)\.?) ?\d[\d.,]*"
    r"|\b[A-Z]{2} ?\d\d(?: ?[A-Z\d]){15,30}"  # bank accounts
)
# Shapes that mark where a phone number starts, surest first so that a number beside one is not taken as part of it.
MORE = rf"(?:(?:{GAP}|[()/]){{0,3}}{DIGIT})"
SHAPES = tuple(
    re.compile(shape)
    for shape in (
        rf"(?<!\d)(?:\(?\+ ?|(?<![\d,.\-] )(?<![,.\-])00 ?)[1-9]{MORE}{{6,18}}",
        rf"(?<!\d)(?<!\d[\-.])(?:1{GAP}?)?(?:\(\d{{3}}\){GAP}{{0,2}}|[2-9]\d\d(?:{GAP}|/){{1,3}})"
        rf"[1-9]\d\d{GAP}{{1,3}}\d{{4}}(?![\-.]?\d)",
        r"(?<![\dA-Z])\d{10,13}(?!\d)",
        r"(?<![\d.\-])[6-9]\d{4}[ \-]\d{5}(?![\-.]?\d)",
        r"(?<!\d)(?<!\d[,.])(?:\d{4}|\d{3},\d{3}),\d{4}(?![,.\-]?\d)",
    )
)
RUN = re.compile(rf"(?:\((?=[\d\-]{{1,5}}\))|(?<![\dA-Z])){DIGIT}{MORE}{{5,}}")
GROUP = re.compile(rf"\(?\+? ?(?:{DIGIT})+")
PREFIX = re.compile(r"(?<![\w.,])(?:\d{1,3}-)+$")  # a country's or a network's digits that a shape left behind
FIGURE = re.compile(
    r"\d*[05]0 ?[^\w ] ?\d*[05]0|(?:(?:19|20)\d\d\W*){2,}|[1-9]\d{0,2}(?:\W?\d{3})*\W?000|[1-9](?:[^\w\-]\d{3}){2}"
    r"|20[0-3]\d[01]\d[0-3]\d(?:\W?\d{1,6})?|(?:\d+\.\d\d?(?:\W+|$))+(?<!\.\d\d\.\d\d)|\d{7}|\d{14,}"
    r"|\d{5}-\d{3,4}|(\d{3})\d\d(?:\W\1\d\d)+"  # postcodes
)
REFERENCE = re.compile(
    r"\b(?:id|(?-i:ID\w+)|ref|case|story|serial|ticket|permit|report|incident|acct|account|a/c|fips|zip|(?:post)?codes?|"
    r"isbn|highways?|hwys?|routes?|exits?|zones?|wards?)(?: no\.?| number)?[ :#.]{0,3}$|\b[A-Z]{2,}(?-i:(?<=[A-Z]))-$",
    re.IGNORECASE,
)
DIALLING = re.compile(rf"(?<![^\W\d])(?:{LISTS['dialling']})(?![^\W\d])\D{{0,30}}$", re.IGNORECASE)
FREE_PREFIX = re.compile(r"(?:0800|1[ \-]?[38]00|800)[ .\-]|(?:0?800\d{6}|0800\d{7})$")  # in most countries
AMERICAN = re.compile(r"(?:1\W?)?\(?8\d\d\W{1,2}\d{3}\W\d{4}")


def digits(number: str) -> str:
    return re.sub(r"\D", "", number)


@lru_cache(maxsize=4096)
def look_up(number: str) -> Literal["free", "valid", "possible", ""]:
    """What the world's numbering plans say of these digits, the country's code first."""
    import phonenumbers

    try:
        parsed = phonenumbers.parse(f"+{number.removeprefix('00')}")
    except phonenumbers.NumberParseException:
        return ""
    if phonenumbers.is_valid_number(parsed):
        return "free" if phonenumbers.number_type(parsed) == phonenumbers.PhoneNumberType.TOLL_FREE else "valid"
    whole = phonenumbers.is_possible_number_with_reason(parsed) == phonenumbers.ValidationResult.IS_POSSIBLE
    return "possible" if whole else ""


def is_toll_free(number: str) -> bool:
    if "+" in number or AMERICAN.fullmatch(number):
        return look_up(digits(number) if "+" in number else "1" + digits(number)[-10:]) == "free"
    return bool(FREE_PREFIX.match(number))


def _in_digits(text: str) -> str:
    """The text at its own length, with every way of writing a digit made plain."""
    if not text.isascii():
        text = NON_ASCII_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(MARKS))
    lower = text.lower().replace("i\u0307", "i")
    if not NUMBER_WORDS.keys().isdisjoint(lower.replace("-", " ").replace(",", " ").split()):
        for run in (run for run in SPELT.finditer(lower) if IN_WORDS.search(run[0])):
            plain = NUMBER_WORD.sub(lambda word: NUMBER_WORDS[word[0].rstrip(",")].ljust(len(word[0]), PAD), run[0])
            text = text[: run.start()] + plain + text[run.end() :]
    return text


def _end(text: str, start: int, end: int) -> int:
    """Where the number that starts a run of digits ends: a count or another number may follow it."""
    groups = list(GROUP.finditer(text, start, end))
    sizes = [len(digits(group[0])) for group in groups]
    if len(groups) > 1 and sizes[-1] <= 2 and UNIT.match(text, end):
        groups.pop()
    if "+" in groups[0][0] or groups[0][0].startswith("00"):
        plans = {group.end(): look_up(digits(text[start : group.end()])) for group in groups}
        whole = [at for at, plan in plans.items() if plan] or [groups[-1].end()]
        return max(whole, key=lambda at: (plans[at] in ("free", "valid"), at))
    for at, (last, following) in enumerate(pairwise(groups), 1):
        if text[last.end()] in " /":
            held, alike = sum(sizes[:at]), sizes[at] == sizes[at - 1] != sizes[0]
            complete = held >= USUAL and not (alike and held + sizes[at] <= LONGEST) and not 3 < sum(sizes[at:]) < 7
            trunk = held <= 3 and sum(sizes[at:]) >= USUAL and following[0].strip()[0] == "0" and last[0] != "8"
            count = held >= SHORTEST and sizes[at] == 1 < sizes[at - 1]
            if complete or trunk or count or (held >= SHORTEST and (text[last.end()] == "/" or sizes[at] >= 7)):
                return last.end()
    return groups[-1].end()


def _is_list(number: str) -> bool:
    """Such as the house numbers "3410-3424", or the roads "17 24 70 101"."""
    parts = [int(part) for part in re.findall(r"\d{1,20}", number)]
    rising = not number.startswith("0") and all(a < b for a, b in pairwise(parts))
    return rising and ((len(parts) == 2 and parts[1] - parts[0] < 100) or (len(parts) > 3 and parts[-1] < 200))


def _is_dialled(text: str, start: int, end: int, *, lead: bool) -> bool:
    """Whether digits of no sure shape are a phone number. They are, unless they read as something else."""
    number, before = text[start:end].replace(PAD, ""), text[max(0, start - 45) : start]
    length, other = len(digits(number)), bool(FIGURE.fullmatch(number)) or _is_list(number)
    if length < SHORTEST - 1 or (
        UNIT.match(text, end) and (other or length < USUAL or number.isdigit() or number[-4] in " .")
    ):
        return False
    if DIALLING.search(before) and not (other and length < USUAL and REFERENCE.search(before)):
        return length <= LONGEST or not number.isdigit()
    if REFERENCE.search(before) and not (lead and length >= USUAL):
        return False
    return length >= SHORTEST and (not other or (lead and number.isdigit() and length == SHORTEST))


def _runs(text: str, *, lead: bool) -> Iterator[tuple[int, int]]:
    end = 0
    while run := RUN.search(text, end):
        end = _end(text, run.start(), min(run.end(), run.start() + 120))
        if _is_dialled(text, run.start(), end, lead=lead):
            yield run.start(), end


def find_phones(text: str, *, lead: bool = False) -> list[tuple[int, int]]:
    """Where each phone number starts and ends, in order. In a `lead`, seven bare digits are taken for one."""
    rest, spans = _in_digits(text), []
    if not ENOUGH_DIGITS.search(rest.replace(PAD, "")):
        return []

    def take(match: re.Match[str]) -> str:
        start = match.start()
        end = _end(match.string, *match.span()) if match.re is SHAPES[0] else match.end()
        unbroken = match[0].isdigit() and not _is_dialled(match.string, start, end, lead=lead)
        if len(digits(match.string[start:end])) <= SHORTEST or unbroken or FIGURE.fullmatch(match[0]):
            return match[0]
        prefix = PREFIX.search(match.string, max(0, start - 12), start)
        spans.append((prefix.start() if prefix else start, end))
        return "#" * (end - start) + match.string[end : match.end()]

    rest = OTHER_NUMBERS.sub(lambda other: "#" * len(other[0]), rest)
    rest = MISTYPED.sub(lambda group: group[0].translate(AS_DIGITS), rest)
    for shape in SHAPES:
        rest = shape.sub(take, rest)
    apart: list[tuple[int, int]] = []
    for start, end in sorted([*spans, *_runs(rest, lead=lead)]):
        first, last = apart.pop() if apart and start < apart[-1][1] else (start, end)
        apart.append((first, max(last, end)))
    return apart
