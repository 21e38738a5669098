"""Hide private phone numbers, e-mail addresses, handles and profiles in one text. What may be private is hidden."""

import re
from functools import partial
from urllib.parse import unquote

from crisisbrief import data
from crisisbrief.render.help_lines import PERSONAL, private_numbers
from crisisbrief.render.organisations import is_organisation
from crisisbrief.render.phones import find_phones

LISTS = data.patterns("privacy")
APPS, BLOGS, PROVIDERS = LISTS["apps"], LISTS["blogs"], LISTS["providers"]
NETWORKS = rf"(?:{LISTS['networks_at_com']})\.com?(?:\.\w\w)?|{LISTS['networks']}"
PHONE, EMAIL, HANDLE, PROFILE = "[phone]", "[email]", "@…", "[link]"

LINK = r"(?:[Hh]ttps?://|(?<![\w.@\-])(?:[A-Za-z\d\-]{1,63}\.){1,5}[a-z]{2,8}/)[^\s<>\"]*[^\s<>\".,;:!?)\]]"
BLOG = rf"(?<![\w.@\-])[\w\-]{{1,63}}\.(?:{BLOGS})\.(?:com|co|io)\b(?!/)"
OWNERS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"[^?]*?/(?:@|~|(?:u|users?|profiles?|people(?=/[^/]+/?$)|members?|add)/)([\w.\-:]+)",
        rf"(?!www\.)([\w\-]+)\.(?:{BLOGS})\.",
        rf"(?![\w\-]*pic\.)(?:[\w\-]+\.)?(?:{NETWORKS})/"
        r"(?!(?:p|i|reel|hashtag|watch|events|search)\b)(?:in/|s/)?([^/?]+)",
        r"(?:www\.|m\.)?youtube\.com/(?:c|channel)/([^/?]+)",
    )
)
CONTACT_IN_LINK = re.compile(
    r"[?&](?:phone\w*|tel|mobile|msisdn|number|e?mail|user(?:name)?|screen_name)=|[/=]\+\d{8}|\w@[\w\-]+\.[a-z]{2}"
    r"|/(?:call|tel|sms|phone|contact)/\d{7}|[?&](?:to|contact|wa)=\d{8}|[/=]\d{3}-\d{3}-\d{4}\b",
    re.IGNORECASE,
)
LONG_NUMBER = re.compile(r"[/=]\d{10,13}(?![\w.])")
STATUS_LINK = re.compile(r"(https?://(?:\w+\.)?(?:twitter|x)\.com)/\w+/status(?:es)?/(\d+)\S*")

AT = r"(?: ?[\[({<](?i:at|arroba|@)[\])}>] ?)"
DOT = r"(?: ?[\[({<](?i:dot|punto|\.)[\])}>] ?| (?i:dot|punto|ponto) )"
MAILBOX = (
    rf"(?<![\w.+\-@])\w[\w.+\-']{{0,63}}+(?:{DOT}\w+){{0,2}}(?:"
    rf"(?:[@＠]|{AT})[\w\-]+(?:(?:\.|{DOT})[\w\-]+)*(?:\.|{DOT})[^\W\d]{{2,}}"
    rf"|(?: (?i:at|arroba) |@ ?| @ )(?:[\w\-]+(?:{DOT}[\w\-]+)+|(?i:{PROVIDERS})\b"
    rf"(?: ?\. ?(?:com?|net|[a-z]{{2}})\b)*)"
    r"| @ [\w\-]+(?: ?\. ?(?:com?|org|net|edu)\b)+)"
    rf"|(?<![\w.+\-@/])(?:(?<=mail )\w+|[a-z]++[._\d][\w.]{{0,40}}) at [\w\-]+(?:\.[\w\-]+)*\.(?:com?|"
    rf"org|net|edu)\b(?!/)"
)
HANDLE_NAME = r"(?P<handle>\w+(?:[.\-][a-z\d]\w*)*)(?:@[\w\-]+(?:\.[\w\-]+)+)?"
# A name given for an app: called so, or after a colon, or else spelt as no word is.
ACCOUNT = (
    rf"(?P<app>\b(?i:my (?:{APPS}) is )(?![a-z]++ [a-z])|\b(?i:{APPS}|signal|line(?= id))\b"
    r"(?: (?i:id|name|handle|username|user|tag)\b(?::| is)? ?|(?<![Ss]ignal): ?(?=[a-z]\w++(?! [a-z]))|"
    r"(?i: me)?(?::| is| at| -)? ?(?=[A-Za-z]+[\d_]|[A-Z][a-z]+[A-Z][a-z]|[a-z]+[.\-](?!com)\w)))"
    r"(?!https?:)(?P<account>[^\W\d][\w.\-#]*\w)(?![\w@/])"
)
CONTACT = re.compile(
    rf"(?P<link>{LINK}|{BLOG})|(?P<mailbox>{MAILBOX})|{ACCOUNT}"
    r"|@\u2068[^\u2069]{1,60}\u2069"  # a mention in a chat
    r"|(?<![\w$])\$(?![bm]illion)(?=[A-Za-z]{2}\w*[a-z])\w+"  # a payment tag
    rf"|(?:[@＠]|(?<![\w/])/?u/(?=\w{{3}})){HANDLE_NAME}"
)
# Most posts hold plain handles and shortened links at most, which are found many times faster.
PLAIN_HANDLE = re.compile(f"@{HANDLE_NAME}")
SHORT_LINK = re.compile(r"https?://(?:t\.co|bit\.ly)/\w*")
CONTACT_SIGN = re.compile(r"[@＠$/\])}>](?:(?<=\S@)|(?<=@)\W|(?<=[＠$])\D|(?<=[a-z]/)|(?<=(?:at|ba|.@)[\])}>]))")
CONTACT_WORDS = frozenset(f"dot|punto|ponto|com|org|net|edu|id|signal|{APPS}|{BLOGS}|{PROVIDERS}".split("|"))
WORD = re.compile("[a-z]{2,}")
# "@5pm" and "@Oak Hill School" mean "at".
MEANS_AT = re.compile(
    r"@(?:\d{1,5}(?i:[ap]m?|h|hrs|mph|ft|st|nd|rd|th)?\b(?![\-.]\d{3})|(?i:noon|midnight)\b|"
    r"(?:[A-Z][a-z]+ ){1,3}(?:High|Middle|Elementary|School|Church|Cent(?:er|re)|Park|Rd|Road|Street|Ave|Blvd)\b)"
)
PUBLIC_MAILBOX = re.compile(
    r"(?:info|help|contact|eoc|pio|press|media|volunteers?|emergency|relief|alerts?|controlroom|floods?|shelters?)@"
    r".*(?:\b(?:gov|gob|gouv|govt|int)\b|redcross|county|council)"
)
OWNED = re.compile(rf"(?:{PERSONAL.pattern})s?[ :,(]*$", re.IGNORECASE)  # "my sister @…"


def hide_link(link: str) -> str:
    """The link, another to the same post that names nobody, or a placeholder."""
    address = unquote(link).split("://", 1)[-1]
    owner = next((found[1] for pattern in OWNERS if (found := pattern.match(address))), None)
    if owner and not is_organisation(owner):
        # A tweet opens without its author's name in the address.
        return tweet.expand(r"\1/i/status/\2") if (tweet := STATUS_LINK.fullmatch(link)) else PROFILE
    return PROFILE if CONTACT_IN_LINK.search(address) else link


def _hide_handle(contact: re.Match[str], lead: bool) -> str:
    text, start = contact.string, contact.start()
    body = is_organisation(contact["handle"] or "", strict=lead) and not OWNED.search(text, max(0, start - 25), start)
    return contact[0] if body or MEANS_AT.match(text, start) else HANDLE


def _hide(contact: re.Match[str], lead: bool) -> str:
    if contact["link"]:
        return PROFILE if lead and LONG_NUMBER.search(contact[0]) else hide_link(contact[0])
    if contact["mailbox"]:
        return contact[0] if PUBLIC_MAILBOX.match(contact[0].lower()) else EMAIL
    if contact["account"]:
        return contact[0] if is_organisation(contact["account"]) else contact["app"] + HANDLE
    return _hide_handle(contact, lead)


def hide_contacts(text: str, *, lead: bool = False) -> str:
    """The text with placeholders for private details. A `lead` speaks of a person, so fewer of its numbers stay."""
    lower = SHORT_LINK.sub("", text).lower()
    rich = CONTACT_SIGN.search(lower) or not CONTACT_WORDS.isdisjoint(WORD.findall(lower))
    pattern, hide = (CONTACT, _hide) if rich else (PLAIN_HANDLE, _hide_handle)
    text = pattern.sub(partial(hide, lead=lead), text)
    for start, end in reversed([*private_numbers(text, find_phones(text, lead=lead), lead=lead)]):
        text = text[:start] + PHONE + text[end:]
    return text
