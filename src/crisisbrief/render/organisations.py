"""Tell the account of an agency, a charity or a newsroom from a person's, by its name alone."""

import re

from crisisbrief.render.personal_names import is_given_name

PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Only a body calls itself one of these.
BODY_WORDS = frozenset(
    "news times tribune gazette radio tv police pd sheriff sheriffs fd dept department gov govt gob dot ema oem oes "
    "eoc emergency alert alerts agency council ministry embassy hospital isd usd university airport transit "
    "utilities ses sdma foundation spca diario noticias".split()
)
# People add these to their names too, so one alone proves nothing.
WEAK_WORDS = frozenset(
    "post herald journal daily fm media press weather county city town district state national public info office ems "
    "health school schools college library traffic energy electric water relief humane rescue guard army navy corps "
    "official service services center centre org fire safety management co valley".split()
)
PERSON_WORDS = frozenset(
    "mr mrs ms miss dr my im iam girl gal guy boy man lady mom mum mama dad wife fan junkie nerd queen king in at "
    "from".split()
)
KNOWN = re.compile(
    r"redcross|redcrescent|cruzroja|croixrouge|crocerossa|salvationarmy|unitedway|cityof|countyof|townof|calfire|"
    r"caltrans|coastguard|nationalguard|fairgrounds|foodbank|protezionecivile|proteccioncivil|civildefen|humanesociety|"
    r"metoffice|"
    r"\.gov\b|^(?:fema(?!l)|nws|nhc_|noaa|nasa(?![a-z]{1,2}(?:\d|_|$))|usgs|uscg|usaid|usace|cdc|unicef|unhcr|unocha|"
    r"undp|wfp|ifrc|icrc|msf_|oxfam|ndrrmc|ndrf|ndma|afad|pagasa|dost_|dswd|mmda|ingv|cnn|bbc|cbc|ctv|npr|abscbn|"
    r"reuters|ready(?:gov|[a-z]{2}$)|[23]11[a-z]|(?:abc|nbc|cbs|fox)\d*(?:news|_[kw]|$)|(?:ap|afp|un|who|epa)$)|"
    r"(?:county|city)(?:sheriff|police|fire|oes)|(?:fire|police)dept"
)
BROADCASTER = re.compile(r"[KW][B-DF-HJ-NP-TV-Z][A-Z]{2}\d{0,2}|(?:ABC|NBC|CBS|FOX|abc|nbc|cbs)[A-Za-z]{3,}")


def is_organisation(name: str, *, strict: bool = False) -> bool:
    """Whether a handle or an author's name is plainly no person's. If `strict`, one such word is too few."""
    written = PARTS.findall(name)
    parts = [part.lower() for part in written]
    if "@" in name.lstrip("@") or PERSON_WORDS.intersection(parts):
        return False
    if KNOWN.search(name.lower().lstrip("@").replace(" ", "")) or BROADCASTER.fullmatch(name):
        return True
    strong, weak = BODY_WORDS.intersection(parts), WEAK_WORDS.intersection(parts)
    if strict and len(strong | weak) < 2:
        return False
    # The other words are a place's name or a person's. A person's mostly has two, and is seldom in capitals.
    others = [part for part in written if part.lower() not in strong | weak and not part.isupper()]
    if others and is_given_name(others[0]) and not weak & {"county", "city", "district", "state"}:
        return False
    if len(parts) == 1:
        stem = re.sub(r"(?:news|police|sheriff|alerts)$", "", parts[0])
        return stem != parts[0] and (bool(stem) or name[0].isdigit()) and not is_given_name(stem)
    if name.islower() or (name[-1:].isdigit() and others):
        return bool(strong) and not others
    compact = name.isalpha() and parts[-1] in (
        "fire",
        "county",
        "city",
        "energy",
        "electric",
        "relief",
    )  # "AnaheimFire"
    return len(others) <= min(2, 2 * len(strong) + len(weak) - 1 + compact)
