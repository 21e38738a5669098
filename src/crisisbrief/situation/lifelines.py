"""Which of FEMA's lifelines, or the weather, a fact is about."""

import polars as pl

from crisisbrief.records import LIFELINES
from crisisbrief.situation.hazards import EDGE

# For each of `LIFELINES`: the beginnings of words that settle it, and of words that only hint at it.
CUES = (
    (
        "evacu|rescu|trapped|stranded|missing|curfew|loot|arrest|suspect|police|firefighter|national guard|"
        "state of (?:emergency|calamity)|destroy|collaps|contain(?:ed|ment)|acres|school.{0,20}clos|classes|lockdown",
        "fire|blaze|flames|damag|crews?|sheriff|emergency|declar|investigat|explo|blast|bomb|shoot|gunman|quake|"
        "earthquake|magnitude|aftershock|tsunami|landslide|mudslide|flood|homes|building|burn|terremoto|incendio",
    ),
    (
        "shelter|evac[a-z]* (?:cent|site|point)|food|meals|(?:bottled|drinking|clean) water|"
        "relief (?:goods|supplies|pack)|hungry|tents|"
        "blankets|groceri|albergue|refugio|comida|alimento|livestock|crops",
        "suppl|donat|red cross|relief|displaced|homeless|volunteer|animals|horses|pets",
    ),
    (
        "hospital|injur|wounded|dead|death|died|killed|kills|fatalit|medic|clinic|ambulance|patients?|dialysis|"
        "nursing home|disease|outbreak|cholera|blood|air quality|muert|herid|fallec",
        "health|victims?|bodies|smoke|doctor|nurse|casualt",
    ),
    (
        "outage|electric|blackout|(?:without|no|lost|out|restor[a-z]*|w/o) power|power (?:line|out|is|was|has|to|cut|"
        "shut|restor|plant|grid|pole)|gasoline|diesel|fuel|gas station|generator|substation|sin luz",
        "power|utilit|energy|pipeline|refinery",
    ),
    (
        "(?:cell|phone|mobile|internet|wireless) (?:phone )?(?:service|tower|network|line|coverage|signal|site|outage)|"
        "telecom|communications?|wi-?fi|911 (?:is|system|service|line|outage)",
        "internet|radio|hotline|signal",
    ),
    (
        "(?:road|highway|hwy|freeway|bridge|lane|street|route|interstate|i-[0-9]+).{0,50}(?:clos|reopen|block|shut|"
        "impassable|wash)|road closure|airport|flights?|rail|trains?|subway|transit|ferr(?:y|ies)|buses|detour",
        "roads?|highway|bridge|traffic|ports?|travel|carretera",
    ),
    (
        "toxic|chemical|hazmat|hazardous|spill|(?:gas|oil|fuel) leak|radiation|ammoni|asbestos|coal ash|fumes",
        "leak|contamina|waste|plume",
    ),
    (
        "boil[ -](?:water|order|notice|advis)|(?:tap|running|potable) water|sewage|sewer|wastewater|"
        "water (?:main|suppl|treatment|system|service|plant|pressure|shortage|restrict)|(?:without|no) water",
        "dams? |levee|reservoir|agua potable",
    ),
    (
        "forecast|gusts?|mph|kph|km/h|landfall|rainfall|inches|storm surge|category [0-9]|humidity|red flag|crest|"
        "(?:flood|tornado|storm|hurricane|wind|thunderstorm) (?:warning|watch|advisory)|weather service",
        "winds?|rain|storm|hurricane|typhoon|tornado|weather|snow|hail|temperature|river",
    ),
)


def lifelines(texts: pl.Series) -> list[str | None]:
    """Each text's lifeline. A tie goes to the narrower one, and one hint alone gives none."""
    text = pl.col("text").str.to_lowercase()
    scores = texts.to_frame("text").select(
        (3 * text.str.count_matches(f"{EDGE}(?:{sure})") + text.str.count_matches(f"{EDGE}(?:{hint})")).alias(name)
        for name, (sure, hint) in zip(LIFELINES, CUES, strict=True)
    )
    narrowest_first = (*LIFELINES[-2::-1], LIFELINES[-1])
    return [
        max(narrowest_first, key=row.__getitem__) if max(row.values()) > 1 else None
        for row in scores.iter_rows(named=True)
    ]
