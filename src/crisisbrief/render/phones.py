"""Find phone numbers among a post's other numbers, and tell a help line from a person's number."""

import re


def _words(alternatives: str, then: str = "") -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d])(?:{alternatives})(?![^\W\d]){then}", re.IGNORECASE)


GAP = r"[ \u00a0.\-\u2010-\u2013]"
UNIT = (
    r"(?! ?(?:%|°|(?i:people|persons?|personas|personnes|residents|families|homes?|houses?|households|customers|"
    r"structures|acres?|hectares?|ha|sq|square|miles?|km|ft|feet|met(?:er|re)s?|mph|gallons|lit(?:er|re)s|tons|tonnes|"
    r"kg|lbs|cfs|meals|dollars|euros?|pesos|rupees|usd|hours?|hrs?|days?|[ap]m|utc|gmt|kids|children|dead|killed|"
    r"injured|missing|evacu\w+|displaced|affected|without)\b))"
)
END = rf"(?!\d|[,:]\d{{2,3}}\b(?![/\-])){UNIT}"
# Among digits, people type O for 0 and l or I for 1.
MISTYPED = re.compile(r"\b(?=[OoIl]{0,3}\d)[\dOoIl]{3,}\b")
AS_DIGITS = str.maketrans("OoIl", "0011")
ENOUGH_DIGITS = re.compile(r"\d(?:[^\w,:]{0,3}[\dOoIl]){5}|\d{4},\d{4}")
OTHER_NUMBERS = re.compile(
    r"https?://\S+|@[^\W\d]\w*|\[\d{1,7}\]"
    r"|\b(?i:text|txt) \D{1,30} to \d{5,6}\b(?![\-.]\d| \d{3})"  # short codes
    r"|(?<![\d.\-/])(?:(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)?\d\d)(?![-/.]?\d)"
    r"|(?<!\d)\d\d?(?::\d\d){1,2}(?:\.\d+)?(?!\d)"  # times; the line above is dates
    r"|(?<![\d.])(?:1[0-7]\d|\d?\d)\.\d{3,}(?![.\-]?\d)"  # coordinates
    r"|[$€£¥₱₹] ?\d[\d.,]*"
    r"|\b[A-Z]{2} ?\d\d(?: ?[A-Z\d]){15,30}"  # bank accounts
    r"|\b(?i:id|(?-i:ID\w+)|ref|case|story|serial|ticket|permit|report|incident|acct|account|a/c|fips|zip|isbn|highways?|hwys?|"
    r"routes?|exits?)(?i: no\.?| number)?[ :#.]{0,3}\d[\d\-]*(?: \d{1,3}\b(?![ .\-]\d{4}))*"
)
# Shapes that only phone numbers have, surest first so that a number beside one is not taken as part of it.
SHAPES = tuple(
    re.compile(shape)
    for shape in (
        rf"(?<![\d+])(?<!\d[\-.])(?<!\+\d\d )(?<!\+\d\d\d )(?:\+?1{GAP}?)?"
        rf"(?:\(\d{{3}}\){GAP}{{0,2}}|\d{{3}}(?:{GAP}|/){{1,3}})\d{{3}}{GAP}{{1,3}}\d{{4}}(?![\-.]?\d)",
        rf"(?<!\d)(?:\+|(?<![A-Z]))\d{{10,13}}(?!\d){UNIT}",
        r"(?<!\d)(?<!\d[,.])\d{4},\d{4}(?![,.\-]?\d)",
        rf"(?<!\d)(?:\(?\+ ?\d{{1,3}}\)?(?:{GAP}?\(0\))?(?:{GAP}?\d\b)?|\(\d{{2,5}}\)|(?<![\d,.])0\d{{1,4}}/?)"
        rf"(?:{GAP}{{0,2}}\(?\d{{2,10}}+\)?){{1,5}}(?<!\)){END}",
    )
)
PREFIX = re.compile(r"(?<![\w.,])(?:\+?\d{1,3}-)+$")  # a country's or a network's digits that a shape left behind
SHORTEST_SHAPE = 8  # digits
ANY_RUN = re.compile(rf"(?<![\dA-Z])(?<!\d[,.])\d{{2,13}}+(?:(?:{GAP}|/)\d{{2,10}}+){{0,4}}{END}")
LOCAL = re.compile(r"\d{3,4}[\-. ]\d{4}|\d{8,9}|\d{2,4}[\-. ]\d{3,4}[\-. ]\d{4}|\d{2,5}[\-/. ]\d{6,8}|\d\d(?:-\d\d){3}")
FIGURE = re.compile(
    r"\d*[05]0[\-–/]\d*[05]0|(?:(?:19|20)\d\d\W?){2,}|[1-9]\d{0,2}(?:\W?\d{3})*\W?000|20[0-3]\d[01]\d[0-3]\d"
)
POSTCODE = re.compile(r"\d{5}(?:-\d{3,4}|(?:[ /]\d{5})+)")
DIALLING = _words(
    r"call\w*|phone\w*|t[eé]l\w{0,6}|cell?\w{0,4}|cp|mobile?|text|txt|sms|whatsapp|viber|contact\w*|contatt\w+|dial|"
    r"ring|reach\w*|n[uú]m[eé]ro|nimewo|number(?! of)|llam\w+|chiam\w+|ligu\w+|appel\w*|rele|tawag\w*|fax",
    r"\D{0,30}$",
)
TOLL_FREE = re.compile(r"1?8(?:00|33|44|55|66|77|88)\d{7}|(?:0800|0808|0300|1800|1300)\d{6,7}|800\d{6}")
HELP_LINE = _words(
    r"(?:hot|help|life|info|tip) ?-?lines?|(?:information|crisis|emergency|assistance|support|relief) "
    r"(?:lines?|numbers?)|phone (?:lines|bank)|help desk|"
    r"non-emergency|call cent(?:er|re)|dispatch|toll.free|switchboard|"
    r"l[ií]neas? de \w+|n[uú]mer[oi]s? (?:verde|vert|utili|d[ei'] ?(?:emergen|urgen)\w+)"
)
BODY = (
    r"police|sheriff|county|city of|city hall|town hall|council|department|dept|services?|office|agency|authority|"
    r"ministry|embassy|consulate|red ?cross\w*|salvation army|united way|coast guard|fema|eoc|emergency management|"
    r"hospital|clinic|cent(?:er|re|ro)|shelters?|humane society|animal (?:control|rescue)|fire (?:station|rescue)|"
    r"foundation|food ?bank|\w*fairgrounds?|utility|departamento|servicios|polic[ií]a|bomberos|cruz roja|"
    r"croix.rouge|protezione civile|protecci[oó]n civil|defesa civil|comune"
)
# The number is given as a body's, as the way to one that is open, or as the place to ask.
BODY_NUMBER = _words(BODY, r"(?:'s)?(?: (?!call)[\w&]+){0,3}?(?: (?:at|on|al|au|is|è))?[\s:(\-–]*$")
OPEN_BODY = _words(BODY, r".{0,30}\b(?:(?:re)?open(?:ed)?|accepting)\b.*\bcall\W*$")
ENQUIRY = _words(r"(?:for (?:\w+ )?(?:information|info|assistance)|questions|inquiries|to report)", r".*\bcall\W*$")
PERSONAL = _words(
    r"me|my|mine|i|him|his|her|cell|cp|mobile|whatsapp|viber|venmo|personal|home (?:phone|number)|mom|mother|dad|"
    r"father|sister|brother|daughter|son|wife|husband|aunt|uncle|reporter|mi|mis|mon|moi|mwen|mio|meu|"
    r"trapped|stranded|stuck|(?:near|behind|beside|opposite|outside|next to)(?= the)"
)
NAMED_PERSON = re.compile(
    rf"\b(?i:call|contact|text|ask for|phone) (?:(?!(?i:{BODY})\b)[A-Z][a-z]+\.? ){{1,2}}"
    r"(?:(?:at|on|from|of|with)\b|\W*$)"
)
WORD = re.compile(r"[^\W\d]{2,}")
CONTEXT = 120  # characters before a number that may say whose it is


def digits(number: str) -> str:
    return re.sub(r"\D", "", number)


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def _is_range(number: str) -> bool:
    """Such as the house numbers "3410-3424"."""
    ends = re.fullmatch(r"(\d+)[\-–](\d+)", number)
    return bool(ends and 0 < int(ends[2]) - int(ends[1]) < 100)


def _is_dialled(run: re.Match[str], likely: bool) -> bool:
    """Whether digits of no sure shape are a phone number."""
    number, length = run[0], len(digits(run[0]))
    if length < 6 or FIGURE.fullmatch(number) or _is_range(number):
        return False
    if DIALLING.search(run.string, max(0, run.start() - 45), run.start()):
        return True
    return not POSTCODE.fullmatch(number) and bool(LOCAL.fullmatch(number) or (likely and length >= 7))


def find_phones(text: str, *, lead: bool) -> list[tuple[int, int]]:
    """Where each phone number starts and ends. In a `lead`, any long run of digits is taken for one."""
    spans: list[tuple[int, int]] = []
    if not ENOUGH_DIGITS.search(text):
        return spans

    def take(match: re.Match[str]) -> str:
        if len(digits(match[0])) < SHORTEST_SHAPE or FIGURE.fullmatch(match[0]):
            return match[0]
        spans.append(match.span())
        return _blank(match)

    rest = MISTYPED.sub(lambda group: group[0].translate(AS_DIGITS), OTHER_NUMBERS.sub(_blank, text))
    for shape in SHAPES:
        rest = shape.sub(take, rest)
    for run in ANY_RUN.finditer(rest):
        if _is_dialled(run, likely=lead or bool(spans and abs(run.start() - spans[-1][1]) < 30)):
            spans.append(run.span())
    prefixes = (PREFIX.search(rest, max(0, start - 12), start) for start, _ in spans)
    return [(prefix.start() if prefix else start, end) for prefix, (start, end) in zip(prefixes, spans, strict=True)]


def is_help_line(text: str, start: int, end: int, *, lead: bool) -> bool:
    """Whether the kind of number, or the wording around it, shows that it is meant for the public."""
    if TOLL_FREE.fullmatch(digits(text[start:end])):
        return True
    before, after = text[max(0, start - CONTEXT) : start], text[end : end + 25]
    if lead or NAMED_PERSON.search(before[-60:]):
        return False
    if lines := list(HELP_LINE.finditer(before)):
        # In a list of lines, only a short label stands between one number and the next.
        between = before[lines[-1].end() :]
        if before[: lines[-1].start()].lower().endswith(("my ", "his ", "her ")):
            return False
        first, *labels = (len(WORD.findall(part)) for part in re.split(r"\d{3}", between))
        return first <= 8 and max(labels, default=0) <= 3 and not PERSONAL.search(between + after)
    if PERSONAL.search(before + after):
        return False
    return bool(
        BODY_NUMBER.search(before) or OPEN_BODY.search(before) or ENQUIRY.search(before) or HELP_LINE.search(after)
    )
