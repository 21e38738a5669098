"""Hide private phone numbers, e-mail addresses and handles in one text. What may be private is hidden."""

import re
import string

from crisisbrief.render.phones import find_phones, is_help_line

PHONE, EMAIL, HANDLE, PROFILE = "[phone]", "[email]", "@…", "[link]"

PROFILE_LINK = (
    r"(?:https?://)?(?:\w{1,8}\.)?(?:(?:twitter|x|facebook|fb|instagram|venmo)\.com/(?!p/|i/|hashtag/)|(?:t|m|wa|paypal)\.me/|"
    r"bsky\.app/profile/|linkedin\.com/in/|reddit\.com/u(?:ser)?/)(?P<owner>[\w.\-:]+)\S*"
    r"|https?://[\w.\-]+/(?:@|users/)(?P<member>[\w.\-]+)\S*"
)
HANDLE_NAME = r"(?P<handle>\w+(?:(?:\.[a-z\d\-]+)*\.[a-z]{2,}\b)?)(?:@[\w\-]+(?:\.[\w\-]+)+)?"
CONTACT = re.compile(
    rf"(?<![\w.])(?!pic\.)(?:{PROFILE_LINK})"
    r"|(?<![\w.+\-@])(?P<mailbox>\w[\w.+\-']{0,63})(?:@| ?[\[(]at[\])] ?)[\w\-]+(?:\.[\w\-]+)*\.[^\W\d]{2,}"
    rf"|(?:[@＠]|(?<![\w/])/?u/(?=\w{{3}})){HANDLE_NAME}"
)
# Most posts hold plain handles at most, which are found many times faster.
PLAIN_HANDLE = re.compile(f"@{HANDLE_NAME}")
MORE_THAN_HANDLES = re.compile(r"[@＠/\])](?:(?<=\S@)|(?<=＠)|(?<=at[\])])|(?<=\bu/)|(?<=com/|app/|\.me/|ers/))")
# "@5pm" and "@Oak Hill School" mean "at".
MEANS_AT = re.compile(
    r"@(?:\d{1,5}(?i:[ap]m?|h|hrs|mph|ft|st|nd|rd|th)?\b|(?i:noon|midnight)\b|"
    r"(?:[A-Z][a-z]+ ){1,3}(?:High|Middle|Elementary|School|Church|Cent(?:er|re)|Park|Rd|Road|Street|Ave|Blvd)\b)"
)
PUBLIC_MAILBOX = re.compile(
    r"(?:info|help|contact|eoc|pio|press|media|volunteers?|emergency|relief)@.*\b(?:gov|gob|int)\b"
)
STATUS_LINK = re.compile(r"(https?://(?:\w+\.)?(?:twitter|x)\.com)/\w+/status(?:es)?/(\d+)\S*")

NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
ORGANISATION_WORDS = frozenset(
    "news times post herald tribune journal gazette daily radio tv fm media press weather police pd sheriff fd dept "
    "department county city town gov govt gob dot ema oem oes eoc ems emergency alert alerts info agency office "
    "council ministry embassy hospital health school schools isd usd university college library airport transit "
    "traffic energy electric utilities foundation relief humane spca rescue guard army navy corps official "
    "service services center centre org fire diario noticias".split()
)
NAME_HOLDS = re.compile(
    r"redcross|cruzroja|croixrouge|crocerossa|salvationarmy|unitedway|cityof|countyof|townof|calfire|caltrans|"
    r"coastguard|nationalguard|fairgrounds|foodbank|protezionecivile|proteccioncivil|civildefen|humanesociety|\.gov\b"
)
NAME_STARTS = re.compile(
    r"fema(?!l)|nws|nhc_|noaa|nasa|usgs|uscg|usaid|usace|cdc|unicef|unhcr|unocha|undp|wfp|ifrc|icrc|msf_|oxfam|ndrrmc|"
    r"pagasa|dost_|dswd|mmda|ingv|cnn|bbc|cbc|ctv|npr|abscbn|reuters|ready(?:gov|[a-z]{2}$)|[23]11[a-z]|"
    r"(?:abc|nbc|cbs|fox)\d*(?:news|_[kw]|$)|(?:ap|afp|un|who|epa)$"
)
NAME_ENDS = tuple("news police sheriff county weather herald tribune alerts transit emd".split())
BROADCASTER = re.compile(r"[KW][B-DF-HJ-NP-TV-Z][A-Z]{2}\d{0,2}|(?:ABC|NBC|CBS|FOX|abc|nbc|cbs)[A-Za-z]{3,}")
PERSON_WORDS = frozenset(
    "mr mrs ms miss dr my im iam girl gal guy boy man lady mom mum mama dad wife fan junkie nerd queen king".split()
)
WEAK_WORDS = frozenset("post daily city town fire health army navy official energy rescue media school college".split())


def is_organisation(name: str) -> bool:
    """Whether a handle or an author's name is plainly that of an agency, a charity or a newsroom."""
    parts = [part.lower() for part in NAME_PARTS.findall(name)]
    if "@" in name.lstrip("@") or PERSON_WORDS.intersection(parts):
        return False
    joined = name.lower().lstrip("@").replace(" ", "")
    known = NAME_STARTS.match(joined) or NAME_HOLDS.search(joined) or joined.rstrip(string.digits).endswith(NAME_ENDS)
    if known or BROADCASTER.fullmatch(name):
        return True
    # "CedarFire" is a brigade's name, and "cedar_fire88" anybody's.
    formal = not name.islower() and not name[-1:].isdigit()
    found = ORGANISATION_WORDS.intersection(parts)
    return len(parts) > 1 and bool(found - WEAK_WORDS or (formal and parts[-1] in found))


def _hide_handle(contact: re.Match[str]) -> str:
    public = MEANS_AT.match(contact.string, contact.start()) or is_organisation(contact["handle"])
    return contact[0] if public else HANDLE


def _hide(contact: re.Match[str]) -> str:
    if contact["mailbox"]:
        return contact[0] if PUBLIC_MAILBOX.match(contact[0].lower()) else EMAIL
    if contact["handle"]:
        return _hide_handle(contact)
    if is_organisation(contact["owner"] or contact["member"]):
        return contact[0]
    # A tweet opens without its author's name in the address.
    return tweet.expand(r"\1/i/status/\2") if (tweet := STATUS_LINK.fullmatch(contact[0])) else PROFILE


def hide_contacts(text: str, *, lead: bool = False) -> str:
    """The text with placeholders for private details. A `lead` speaks of a person, so its numbers are private."""
    text = CONTACT.sub(_hide, text) if MORE_THAN_HANDLES.search(text) else PLAIN_HANDLE.sub(_hide_handle, text)
    private = [span for span in find_phones(text, lead=lead) if not is_help_line(text, *span, lead=lead)]
    for start, end in sorted(private, reverse=True):
        text = text[:start] + PHONE + text[end:]
    return text
