"""Which of FEMA's lifelines, or the weather, a fact is about."""

import polars as pl

from crisisbrief.records import LIFELINES
from crisisbrief.situation.figures.claims import ANIMALS
from crisisbrief.situation.hazards import EDGE

# For each of `LIFELINES`, the whole words that settle it. Any may end in -s, -ed or -ing; "*" is any other ending.
CUES = (
    "evacu*|rescu*|trapped|stranded|missing|curfew|loot|looter|arrest|suspect|police|firefighter|national guard|"
    "state of (?:emergency|calamity)|destroy|collaps*|contained|containment|acre|school.{0,20}clos*|classes|lockdown",
    "shelter|evac* (?:cent*|site|point)|food|meal|(?:bottled|drinking|clean) water|relief (?:goods|supplies|pack*)|"
    "hungry|tent|blankets|grocer*|albergue|refugio|comida|alimento|livestock|crops",
    "hospital|hospitali[sz]*|injur*|wounded|medic|medical|medicine|medication|clinic|ambulance|patients|dialysis|"
    "nursing home|disease|cholera|blood|air quality|herid*|dead|death|died|kill|fatalit*|muert*|fallec*",
    "outage|electricity|blackout|(?:without|no|los[et]|losing|out|off|restor*|w/o) power|gasoline|diesel|gas station|"
    "power (?:line|out|is|was|has|cut|shut*|restor*|plant|grid|pole)|fuel (?:short*|suppl*)|generator|substation|"
    "sin luz",
    "(?:cell|phone|mobile|internet|wireless) (?:phone )?(?:service|tower|network|line|coverage|signal|site|outage)|"
    "telecom*|communications|wi-?fi|911 (?:is|system|service|line|outage)",
    "(?:road|rd|highway|hwy|freeway|bridge|lane|street|route|interstate|i-[0-9]+)s? (?:.{0,50} )?(?:clos[eu]*|reopen|"
    "block|shut*|impassable|washed)|flights|airport.{0,30}(?:clos*|reopen|shut*)|railway|(?:rail|train|bus) service|"
    "subway|transit|ferry|ferries|detour",
    "toxic|chemical|hazmat|hazardous (?:material|waste)|(?:gas|oil|fuel) (?:leak|spill)|radiation|ammoni*|asbestos|"
    "coal ash",
    "boil[ -](?:water|order|notice|advis*)|(?:tap|running|potable) water|sewage|sewer|wastewater|agua potable|"
    "water (?:main|suppl*|treatment|system|service|plant|pressure|shortage|restrict*)|(?:without|no) water|"
    "(?:dam|levee)s? (?:.{0,20} )?(?:breach|fail*|br[eo]a?k*|burst)",
    "forecast|gust|[0-9]{0,3}(?:mph|kph|km/h)|landfall|rainfall|inches|storm surge|category [0-9]|humidity|red flag|"
    "crest|(?:flood|tornado|storm|hurricane|wind|thunderstorm) (?:warning|watch|advisory)|weather service",
)
# Two of these place a fact that nothing settles under one of the two broadest headings.
HINTS = {
    LIFELINES[0]: "*fire|blaze|flame|damag*|crew|sheriff|emergency|declar*|investigat*|explo[ds]*|blast|bomb|shoot|"
    "gunman|*quake|magnitude|aftershock|tsunami|landslide|mudslide|flood|homes|building|burn|terremoto|incendio",
    LIFELINES[-1]: "wind|rain|storm|hurricane|typhoon|tornado|weather|snow|hail|temperature|river",
}
STAY_INDOORS = "shelter[a-z]*[ -]in[ -]place"
HARM = "dead|death|died|kill|injur"  # no matter of health and medical care when it is done to animals


def _count(text: pl.Expr, cues: str) -> pl.Expr:
    words = cues.replace("*", "[a-z]*")
    return text.str.count_matches(f"{EDGE}(?:{words})(?:e?s|ed|ing)?{EDGE}")


def lifelines(texts: pl.Series) -> list[str | None]:
    """Each text's lifeline. A tie goes to the narrower one, and one hint alone gives none."""
    text = pl.col("text")
    of_animals = text.str.contains(ANIMALS.pattern.replace(r"\b", EDGE)) & ~text.str.contains("people|person")
    lower = texts.str.to_lowercase().str.replace_all(STAY_INDOORS, "lockdown").to_frame("text")
    lower = lower.select(pl.when(of_animals).then(text.str.replace_all(HARM, "_")).otherwise(text))
    scores = lower.select(
        (3 * _count(text, cues) + (_count(text, HINTS[name]).clip(0, 2) if name in HINTS else 0)).alias(name)
        for name, cues in zip(LIFELINES, CUES, strict=True)
    )
    narrowest_first = (*LIFELINES[-2::-1], LIFELINES[-1])
    return [
        max(narrowest_first, key=row.__getitem__) if max(row.values()) > 1 else None
        for row in scores.iter_rows(named=True)
    ]
