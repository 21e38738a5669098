"""Which of FEMA's lifelines, or the weather, a fact is about: a linear head on its vector and its telling words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from crisisbrief.models.embedder import Embedder
from crisisbrief.records import LIFELINES
from crisisbrief.situation.hazards import EDGE
from crisisbrief.tables import Array

HEAD = Path(__file__).with_name("lifelines.npy")  # `training/lifelines.py` makes it
HEADINGS = (*LIFELINES, None)
# A vector says mostly which disaster a text is about, so words must tell what it did. Each row is one feature.
# A word may end in -s, -ed or -ing; "*" is any other ending.
CUES = (
    "evacuat*|rescu*|trapped|stranded|missing|curfew|loot*|arrest|suspect|police|firefighter|national guard|"
    "states? of (?:local )?(?:emergency|calamity)|destroy|collaps*|contained|containment|acre|school.{0,20}clos*|"
    "classes|lockdown",
    "shelter|evac* (?:cent*|site|point|location)|food|meal|(?:bottled|drinking|clean) water|housing|hungry|tent|"
    "relief (?:goods|supplies|pack*)|blankets|grocer*|albergue|refugio|comida|alimento|livestock|crop",
    "hospital*|injur*|wounded|hurt|medic|medical|medication|clinic|ambulance|patients|dialysis|nursing home|disease|"
    "cholera|blood|air quality|unhealthy|herid*",
    "dead|death|died|kill|fatalit*|bodies|drown|muert*|fallec*|mort[io]*",
    "outage|electric*|blackout|(?:without|no|los[et]|losing|out|off|cut|restor*|w/o) (?:the )?power|gasoline|diesel|"
    "gas station|power (?:line|out|is|was|has|cut|shut*|restor*|plant|grid|pole|trans*)|fuel (?:short*|suppl*)|"
    "generator|substation|transformer|refiner*|sin luz",
    "(?:cell|phone|mobile|internet|wireless) (?:phones? )?(?:service|tower|network|line|coverage|signal|site|outage)|"
    "telecom*|communications|landline|wi-?fi|911 (?:is|system|service|line|outage)",
    "road|rd|highway|hwy|freeway|bridge|interstate|i-[0-9]+|traffic|(?:im)?passable|detour",
    "flight|airport.{0,30}(?:clos*|reopen|shut*)|railway|(?:rail|train|bus) service|subway|transit|ferry|ferries",
    "toxic|chemical|hazmat|hazardous (?:material|waste)|(?:gas|oil|fuel) (?:leak|spill)|radiation|ammoni*|asbestos|"
    "coal ash",
    "boil[ -](?:water|order|notice|advis*)|(?:tap|running|potable|drinking) water|sewage|sewer|wastewater|potab*|"
    "water (?:main|suppl*|treatment|system|service|plant|pressure|shortage|restrict*|quality|is safe)|"
    "(?:without|no) water",
    "forecast|gust|[0-9]{0,3}(?:mph|kph|km/h)|landfall|rainfall|inches|storm surge|cat(?:egory)? [0-9]|humidity|"
    "red flag|crest|(?:flood|tornado|storm|hurricane|wind|thunderstorm) (?:warning|watch|advisory)|weather service|"
    "ef-?[0-5]|touch(?:ed)? down",
    "wind|rain|storm|hurricane|typhoon|tornado|weather|snow|hail|temperature|heat|river",
    "donat*|volunteer|funds?|funding|million|billion|insurance|victims",
)
CUE_WEIGHT = 0.5  # beside a vector of unit length
STAY_INDOORS = "shelter[a-z]*[ -]in[ -]place"  # no matter of shelters


def features(texts: Sequence[str], embed: Embedder) -> Array:
    """A row for each text, with a 1 last for the intercept."""
    lower = pl.Series(texts, dtype=pl.String).str.to_lowercase().str.replace_all(STAY_INDOORS, "lockdown")
    patterns = (f"{EDGE}(?:{cues.replace('*', '[a-z]*')})(?:e?s|ed|ing)?{EDGE}" for cues in CUES)
    said = [CUE_WEIGHT * lower.str.contains(pattern).to_numpy() for pattern in patterns]
    return np.column_stack([embed(texts), *said, np.ones(len(texts))])


@cache
def _head() -> Array:
    return np.load(HEAD)


def lifelines(texts: Sequence[str], embed: Embedder) -> list[str | None]:
    """Each text's lifeline, or None if it is about none of them."""
    scores = np.einsum("ij,kj->ik", features(texts, embed), _head())
    return [HEADINGS[best] for best in scores.argmax(axis=1)]
