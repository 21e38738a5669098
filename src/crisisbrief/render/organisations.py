"""Tell the account of an agency, a charity or a newsroom from a person's, by its name alone."""

import re

from crisisbrief import data
from crisisbrief.render.personal_names import is_given_name

WORDS, LISTS = data.words("privacy"), data.patterns("privacy")
PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
KNOWN = re.compile(f"{LISTS['known_bodies']}|^(?:{LISTS['known_openings']})")
BROADCASTER = re.compile(r"[KW][B-DF-HJ-NP-TV-Z][A-Z]{2}\d{0,2}|(?:ABC|NBC|CBS|FOX|abc|nbc|cbs)[A-Za-z]{3,}")


def is_organisation(name: str, *, strict: bool = False) -> bool:
    """Whether a handle or an author's name is plainly no person's. If `strict`, one such word is too few."""
    written = PARTS.findall(name)
    parts = [part.lower() for part in written]
    if "@" in name.lstrip("@") or WORDS["person"].intersection(parts):
        return False
    if KNOWN.search(name.lower().lstrip("@").replace(" ", "")) or BROADCASTER.fullmatch(name):
        return True
    strong, weak = WORDS["body"].intersection(parts), WORDS["weak"].intersection(parts)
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
