"""The words for kinds of disaster, and for the countries and states in which they happen."""

import re
from functools import cache
from importlib.resources import files

EDGE = r"(?-u:\b)"  # a word boundary that keeps Polars' regex engine on its fast path in accented text

# What a title would call it -> its hazard, and its words in lower case.
DISASTERS = {
    "wildfire": ("wildfire", r"wild ?fire|bush ?fire|brush ?fire|forest fire|acres|incendios? forestal"),
    "hurricane": ("hurricane", r"hurricane|hurac[aá]n|tropical storm"),
    "typhoon": ("hurricane", r"typhoon|tif[oó]n|bagyo"),
    "cyclone": ("hurricane", r"cyclone|cicl[oó]n"),
    "flood": ("flood", r"flood|inundaci|alluvion|enchente"),
    "tornado": ("tornado", r"tornado|twister"),
    "storm": ("storm", r"storm|blizzard|tormenta"),
    "earthquake": ("earthquake", r"quake|terremoto|sismo|temblor|s[eé]isme"),
    "explosion": ("accident", r"explosi|blast"),
    "crash": ("accident", r"crash|derail|descarril|accidente"),
    "bombing": ("general", r"bomb"),
    "shooting": ("general", r"shooting|gunman|shooter|tiroteo"),
    "eruption": ("general", r"eruption|volcano|lava "),
    "landslide": ("general", r"landslide|mudslide|avalanche"),
    "heatwave": ("general", r"heat ?wave|drought"),
    "outbreak": ("general", r"outbreak of|epidemic|cholera|ebola|dengue|measles"),
    "leak": ("accident", r"(?:gas|chemical|chlorine|ammonia|oil) (?:leak|spill)"),
    "shipwreck": ("accident", r"shipwreck|capsiz"),
    "attack": ("general", r"shelling|air ?strike|terror attack"),
    "fire": ("general", r"fire|blaze|inc[eê]ndio"),
}
# The reader's hazards, each with what a title may call it: the one of these that posts use most, or else the first.
CALLED = {
    "fire": ("wildfire",),
    "blaze": ("fire",),
    "cyclone": ("cyclone", "hurricane", "typhoon"),
    "flood": ("flood",),
    "tornado": ("tornado",),
    "storm": ("storm",),
    "quake": ("earthquake",),
    "landslide": ("landslide",),
    "volcano": ("eruption",),
    "heat": ("heatwave",),
    "disease": ("outbreak",),
    "blast": ("explosion",),
    "crash": ("crash", "shipwreck"),
    "attack": ("attack", "bombing", "shooting"),
}
# For each main hazard, those that come with it, or that posts take for it.
AKIN = {
    main: set(akin.split())
    for mains, akin in {
        "cyclone flood storm tornado": "cyclone flood storm tornado landslide",
        "fire heat": "fire blaze heat chemical",
        "quake volcano landslide": "quake volcano landslide flood storm",
        "attack blast blaze chemical crash": "attack blast blaze chemical crash fire",
        "disease": "disease",
    }.items()
    for main in mains.split()
}
ANY_DISASTER = "|".join(words for _, words in DISASTERS.values()) + "|tsunami|monsoon"

WEATHER = ("hurricane", "flood", "storm", "tornado")  # the weather's hazards, which strike many places at once
AT_ONE_SPOT = ("explosion", "crash", "bombing", "shooting", "leak", "shipwreck", "fire")  # of `DISASTERS`

US_STATES = frozenset(
    "alabama,alaska,arizona,arkansas,california,colorado,connecticut,delaware,florida,georgia,hawaii,idaho,illinois,"
    "indiana,iowa,kansas,kentucky,louisiana,maine,maryland,massachusetts,michigan,minnesota,mississippi,missouri,"
    "montana,nebraska,nevada,new hampshire,new jersey,new mexico,new york,north carolina,north dakota,ohio,oklahoma,"
    "oregon,pennsylvania,rhode island,south carolina,south dakota,tennessee,texas,utah,vermont,virginia,washington,"
    "west virginia,wisconsin,wyoming".split(",")
)


@cache
def regions() -> frozenset[str]:
    """Countries, from the time zone database, and US states, in lower case."""
    table = files("tzdata").joinpath("zoneinfo/iso3166.tab").read_text(encoding="utf-8").lower()
    names = (line.split("\t")[1].split(" (")[0] for line in table.splitlines() if not line.startswith("#"))
    return US_STATES | {name for name in names if name.replace(" ", "").isalpha()} - {"united states", "jersey"}


def hazard_words(hazard: str, title: str = "") -> str:
    """A pattern for what posts call a disaster of this hazard, its usual effects included.

    Any disaster may be a general one, unless the title says which kind it is.
    """
    if hazard == "general" and any(re.search(words, title.lower()) for _, words in DISASTERS.values()):
        man_made = (words for kind, words in DISASTERS.values() if kind in ("general", "accident"))
        return "|".join([*man_made, "attack"])
    effects = {"wildfire": "|fire|blaze|incendio", "hurricane": "|storm|flood", "storm": "|tornado|flood"}
    effects |= {"tornado": "|storm", "flood": "|storm|rain|landslide|mudslide|monsoon", "accident": "|fire"}
    effects |= {"general": f"|{ANY_DISASTER}|attack"}
    return "|".join(words for kind, words in DISASTERS.values() if kind == hazard) + effects.get(hazard, "")
