"""The place that a count is of, where that is not the whole incident."""

import re
from collections.abc import Iterator

from crisisbrief.situation.figures.measures import DEAD, OF_ONE_FIRE
from crisisbrief.situation.figures.voices import Voice, fire_named, is_whole_area
from crisisbrief.situation.hazards import ANY_DISASTER
from crisisbrief.situation.names import NOT_NAMES
from crisisbrief.situation.scene import Scene

# A place beyond one of these belongs to other words.
BREAK = re.compile(r"[;!|•]|(?<=[a-z]{3})\. | as | while |, with | who | when | including |\d")
HEADING = re.compile(r"^[\w ]{3,25}(?=: )")
SPEAKS_FOR = re.compile(
    r"(?:[A-Z][\w.-]*,? ){1,3}(?=officials?|[Gg]ov(?:ernor|\.)|[Ss]heriff|[Mm]ayor|death toll|deaths)"
)
IN = r"\b(?:in|for|across|en) (?:the |parts of |(?:the )?(?:village|town|city|island) of )?#?"


def _where(voice: Voice, wide: bool) -> Iterator[tuple[str, str]]:
    """Words that may say which place is counted, likeliest first, each with a pattern for what leads up to its name."""
    text, amount = voice.passage.text, voice.stated.amount
    before, after = BREAK.split(text[: amount.start])[-1], BREAK.split(text[amount.end :])[0]
    dead = voice.stated.measure is DEAD
    if voice.part:
        yield f"in {voice.stated.scope}", IN
    yield after, IN
    if opening := re.fullmatch(r"\W*In ([^,]+), ", before):
        yield f"in {opening[1]}", IN
    elif not dead:  # "the quake in Ashby has killed 9" gives the whole toll
        yield before, IN
    if wide:  # each place gives its own count
        yield from ((f"in {speaker}", IN) for speaker in SPEAKS_FOR.findall(text[: amount.start]))
        if not dead:
            yield from ((words, "") for words in (after, before, *HEADING.findall(text)))


def place_of(scene: Scene, voice: Voice) -> str:
    """The town, county or country that the sentence puts the count in, unless that is the incident's whole area."""
    if voice.stated.measure in OF_ONE_FIRE:
        return ""
    if voice.stated.measure.kind == "structures" and (fire := fire_named(voice.passage, scene.incident)):
        return "" if re.search(r"\bstate", voice.passage.text) else f"the {fire}"
    if voice.stated.scope[:1].isdigit():
        return voice.stated.scope  # "3 states"
    # "The Ashby quake" is the whole incident, but "the Ashby fire" may be one of several.
    named_for = "quake" if scene.incident.fires else ANY_DISASTER
    for words, lead in _where(voice, scene.incident.wide):
        named = [place.name for place in scene.atlas.places(words)] if re.search(f"{lead}[A-Z]", words) else []
        for name in named if lead or len(named) == 1 else ():
            inside = re.search(rf"{lead}{re.escape(name)}(?!\w| ?(?i:(?:earth)?(?:{named_for})))", words)
            ordinary = name.lower().rstrip("s") in NOT_NAMES
            if inside and not (ordinary or is_whole_area(name, voice.passage, scene.incident)):
                return re.sub("(?<=[a-z]{4})(?=[A-Z])", " ", name)  # a hashtag's words
    left = voice.stated.measure.kind == "evacuated" and voice.part and voice.stated.scope.istitle()
    return voice.stated.scope if left else ""
