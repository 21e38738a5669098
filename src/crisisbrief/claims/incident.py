"""Which incident a stream is about, and which passages are about another."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise

import polars as pl

from crisisbrief.claims.hazards import AKIN, ANY_DISASTER, CALLED, DISASTERS, EDGE, US_STATES, hazard_words, regions
from crisisbrief.claims.names import (
    NOT_NAMES,
    STORM,
    Name,
    Sample,
    bare,
    burns_at,
    find_names,
    in_full,
    misspelt,
    same_fire,
    same_storm,
)
from crisisbrief.tagging.places.gazetteer import sites
from crisisbrief.tagging.places.names import dictionary

NOTHING = r"[^\s\S]"
TITLE_FILLER = re.compile(
    rf"\w*(?:{ANY_DISASTER})\w*|\d+|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|january|february|march|april|june|"
    "july|august|september|october|november|december|school|airport|train|plant|outbreak|incident|tropical|of|in|at|us"
)
UNRELATED = ("earthquake", "shooting", "bombing", "eruption", "wildfire")  # no other disaster brings these about
USUAL = 0.1  # the share of reports from which a hazard is part of the incident
TAGGED = 0.06  # the share of passages from which a hashtag is the incident's
STUDIED = 20  # names that are checked for being aliases; rarer ones are other incidents


@dataclass(frozen=True)
class Incident:
    """The patterns are for Polars, and match text in lower case."""

    title: str
    hazard: str
    inferred: bool
    own: str = NOTHING  # its names and hashtags
    others: tuple[str, ...] = (NOTHING,)  # other incidents
    hints: str = NOTHING  # their bare names and their places, which may also be a person's name or a street's
    abroad: str = NOTHING  # countries and states that it has not struck
    kind: str = ""  # the word for it, such as "typhoon"
    named: bool = False  # it has a name of its own, not only a place's
    hazards: frozenset[str] = frozenset()  # the reader's that may be this incident's

    @cached_property
    def _own(self) -> re.Pattern[str]:
        return re.compile(self.own.replace(EDGE, r"\b"))

    def is_named_in(self, text: str) -> bool:
        return bool(self._own.search(text.lower()))

    def is_called(self, name: str) -> bool:
        return bool(self._own.fullmatch(name.lower()))

    def unrelated(self, texts: pl.Series) -> pl.Series:
        """Whether each text is plainly about another incident: it speaks of one, and does not name this one."""
        text = pl.col("text")
        lower = texts.to_frame("text").lazy().select(text.str.to_lowercase())
        another = pl.any_horizontal(text.str.contains(pattern) for pattern in self.others)
        hinted = text.str.contains(self.hints) & text.str.contains(hazard_words(self.hazard))
        return (
            lower.select(unrelated=(another | hinted) & ~text.str.contains(self.own))
            .collect(engine="streaming")
            .to_series()
        )


def _either(patterns: list[str]) -> str:
    return "|".join(patterns) or NOTHING


def _whole_words(words: list[str]) -> list[str]:
    return [f"{EDGE}(?:{'|'.join(words)}){EDGE}"] if words else []


def _read_disaster(hazards: Mapping[str, float], sample: Sample) -> str | None:
    """The word for the hazard that the reader finds most. A storm or a flood yields to the cyclone that brings it."""
    most = max(hazards, key=hazards.__getitem__, default="")
    if most in ("storm", "flood") and hazards.get("cyclone", 0) > hazards[most] / 2:
        most = "cyclone"
    if most not in CALLED or hazards[most] < 0.3:
        return None
    return max(CALLED[most], key=lambda word: sample.count(DISASTERS[word][1]))


def _commonest(found: pl.Series) -> tuple[str, int]:
    counts = found.drop_nulls().rename("text").value_counts().sort("count", "text")
    return counts.row(-1) if len(counts) else ("", 0)


def _phrase(word: str, sample: Sample) -> str:
    """The name that the word is usually part of: "San Diego" for "diego"."""
    word, uses = word.title(), sample.uses[word.title()]
    for pattern in (rf"(\p{{Lu}}\p{{Ll}}+ {word}){EDGE}", rf"({word}[ -]\p{{Lu}}\p{{Ll}}\p{{L}}*)"):
        phrase, count = _commonest(sample.texts.str.extract(pattern))
        if count > uses * 0.6 and not re.search(rf"^the |{ANY_DISASTER}", phrase.lower()):
            return phrase
    return word


def _fire_title(name: Name, sample: Sample) -> str:
    """With its spaces and all its words: "High Park Fire" for "highpark" or "park"."""
    spelt, _ = _commonest(sample.lower.str.extract(f"{EDGE}({' ?'.join(name.word)}) (?:wild)?fire"))
    return f"{spelt.title() if ' ' in spelt else _phrase(name.word, sample)} Fire"


def _infer_title(sample: Sample, names: list[Name], hazard: str, kind: str | None) -> str:
    """The commonest named storm or fire, or else the commonest place and the kind of disaster."""
    if kind is None or (hazard != "general" and DISASTERS[kind][0] != hazard):
        kind = hazard if hazard in DISASTERS else "incident"
    proper = sample.proper_words(sample.has(hazard_words(hazard) if kind != "incident" else ""))
    places = [(word, count) for word, count in proper.most_common(10) if not TITLE_FILLER.fullmatch(word)]
    place, mentions = places[0] if places else ("", 0)
    towns = (word for word, count in places if count > mentions / 2 and any(site.small for site in sites(word)))
    place = next((word for word in towns if word not in regions()), place)
    name = next((name for name in names if name.storm == (hazard == "hurricane")), None)
    if name and hazard == "hurricane":
        return f"{kind} {name.word}".title()
    if name and kind in ("wildfire", "fire") and sample.count(name.pattern) >= mentions / 2:
        return _fire_title(name, sample)
    return f"{_phrase(place, sample)} {kind}" if mentions > 1 else f"Unnamed {kind}"


def _title_words(title: str, sample: Sample) -> list[str]:
    """The words that set this incident apart, spelt as the posts spell them."""
    words = [word for word in re.findall(r"[^\W_]+", title.lower()) if not TITLE_FILLER.fullmatch(word)]
    spellings = [word.lower() for word, count in sample.uses.most_common(300) if count > 2] + sorted(regions())
    return [
        word if sample.count(word) > len(sample.texts) / 50 else [*get_close_matches(word, spellings, 1, 0.85), word][0]
        for word in words
        if word not in NOT_NAMES
    ]


def _own_names(title: str, words: list[str], hazard: str, names: list[Name], sample: Sample) -> list[Name]:
    """The fire or storm that the title names, under all its names. None if it names a place or a season."""
    storm = bool(re.search(STORM, title, re.IGNORECASE)) or hazard == "hurricane"
    if not storm and (re.search(r"(?i)fires\b", title) or not (hazard == "wildfire" or "fire" in title.lower())):
        return []
    alike = [name for name in names if name.storm == storm]
    named = [name for name in alike if name.word in words or (len(words) > 1 and name.word in "".join(words))]
    if not named:
        return []
    same = same_storm if storm else same_fire
    named += [name for name in alike[:STUDIED] if name not in named and same(named[0], name, sample)]
    return named + [name for name in alike if name not in named and misspelt(named[0], name)]


def _other_names(own: list[Name], hazard: str, names: list[Name], sample: Sample) -> tuple[list[str], list[str]]:
    """Patterns for other storms and fires, and the storms' names that posts use alone.

    Under a loose title, every fire belongs to a wildfire, and any storm that is much spoken of to a flood.
    """
    storms = [name for name in names if name.storm and name not in own]
    fires = [name for name in names if not name.storm and name not in own] if own else []
    if not own and hazard in ("hurricane", "flood", "storm", "tornado", "general"):
        causes = [name for name in storms[:STUDIED] if sample.count(name.word) > len(sample.texts) / 200]
        storms = [name for name in storms if name not in causes]
    if fires and not own[0].storm:
        plain = [name.word for name in fires[:STUDIED] if bare(name, sample).sum() < name.mentions]
        rivals = sample.has(in_full(plain, storm=False) if plain else NOTHING)
        places = [name for name in fires[:STUDIED] if burns_at(own[0], name, sample, rivals)]
        fires = [name for name in fires if name not in places]
    patterns = [in_full([name.word for name in kind], storm=kind is storms) for kind in (storms, fires) if kind]
    known = (name for name in storms[:STUDIED] if name.mentions > 2 or not dictionary().get(name.word))
    familiar = [name.word for name in known if bare(name, sample).sum() < 3 * name.mentions]
    return patterns, familiar


def _their_places(here: pl.Series, there: pl.Series, sample: Sample) -> list[str]:
    """Names that posts use beside other incidents and hardly anywhere else."""
    local, rest = sample.proper_words(here & ~there), sample.proper_words(~there)
    common = sample.proper_words(there & ~here).most_common(50)
    theirs = [(word, count) for word, count in common if len(word) > 3 and not sample.uses[word]]
    theirs = [(word, count) for word, count in theirs if not dictionary().get(word)]  # not "Canyon" or "July"
    return [word for word, count in theirs if count >= max(2, 4 * local[word], rest[word] / 2)]


def _home(words: list[str], hazard: str, own: pl.Series, sample: Sample) -> set[str]:
    """The countries and states that the incident has struck."""
    longest_first = sorted(regions(), key=lambda region: (-len(region), region))
    found = sample.lower.str.extract_all(f"{EDGE}(?:{'|'.join(longest_first)}){EDGE}").list.unique()
    counts = Counter(found.explode().drop_nulls().sort())
    titled = {region for region in regions() if f" {region} " in f" {' '.join(words)} "}
    most = max([*counts.values(), int(own.sum())])
    home = titled | {region for region, count in counts.items() if count > most / 6}
    if hazard == "hurricane" or (not titled and hazard not in ("general", "accident")):
        home |= {region for region, _ in counts.most_common(1)}
        beside = Counter(found.filter(own | found.list.eval(pl.element().is_in(list(home))).list.any()).explode())
        few = min(3, len(sample.texts) / 300)  # posts that only compare this disaster with another
        near = [region for region, count in counts.items() if beside[region] > max(count / 4, few)]
        shaken = f"(?:{'|'.join(near) or NOTHING})"
        quakes = sample.lower.str.extract_groups(f"({shaken}) (?:earth)?quake|quake in ({shaken})").struct.unnest()
        elsewhere = {*quakes["1"], *quakes["2"]} if hazard != "earthquake" else set()
        return home | set(near) - elsewhere
    place = "|".join(words) or NOTHING
    after = sample.lower.str.extract(f"(?:{place})(?: \\w+)?, ({'|'.join(longest_first)}){EDGE}").drop_nulls()
    return home | {region for region, count in Counter(after).items() if count > counts[region] / 4} - (
        US_STATES if titled & US_STATES else set()
    )


def _year(passages: pl.DataFrame, title: str) -> int | None:
    if stated := re.search(r"\b(?:19|20)\d\d\b", title):
        return int(stated[0])
    years = passages["first"].drop_nulls().dt.year().sort()
    return years[len(years) // 2] if len(years) else None


def _elsewhere(abroad: str, year: int | None, hazard: str, sample: Sample) -> list[str]:
    """Patterns for a disaster in another region, in a past year, or of an unrelated kind."""
    disaster = f"(?:{ANY_DISASTER})(?:s|ing|ings|ons?|er|es)?{EDGE}"
    strikes = "(?:in|en|hits?|strikes?|struck|rocks|kills|killed)"
    patterns = [
        f"{abroad}(?:['’]s)? (?:earth)?{disaster}",
        f"{disaster} {strikes} (?:(?:[a-z]+ern|central) |the |#)?{abroad}",
        f"last year['’]s (?:[a-z]+ )?(?:earth)?{disaster}",
    ]
    if year:
        past = f"{EDGE}(?:19[0-9][0-9]|{'|'.join(map(str, range(2001, year))) or '19'}){EDGE}"
        patterns += [f"(?:the|in|a) {past},? (?:[a-z]+ ){{0,2}}(?:earth)?{disaster}", f"{disaster} (?:in|of) {past}"]
    rare = [kind for kind in UNRELATED if sample.count(DISASTERS[kind][1]) < len(sample.texts) / 25]
    unrelated = [kind for kind in rare if kind != hazard and hazard not in ("general", "accident")]
    return patterns + [f"{kind}s? {strikes}{EDGE}" for kind in unrelated]


def _kind(title: str | None, read: str | None) -> str:
    """The title's, unless it has none or says only "fire"."""
    said = [
        (found.start(), kind)
        for kind, (_, words) in DISASTERS.items()
        if (found := re.search(words, (title or "").lower()))
    ]
    kind = min(said, key=lambda pair: (pair[1] in ("fire", "storm"), pair[0]))[1] if said else None
    return (read if kind in (None, "fire") else None) or kind or ""


def _own_pattern(words: list[str], own: list[Name], sample: Sample) -> str:
    """The names in full and, where they are no ordinary words, alone; or else the title's words."""
    if not own:
        names = [word for word in words if not dictionary().get(word)] or words[: len(words) == 1]
        names += [f"{word} {after}" for word, after in pairwise(words) if word not in names and after not in names]
        stems = [name.removesuffix("s").replace(" ", " ?") for name in names if len(name) > 4]
        return _either(stems + _whole_words([name for name in names if len(name) <= 4]))
    usual = [name for name in own if name.word in words or name.mentions > own[0].mentions / 10]
    storms = [f"(?:{EDGE}|{STORM}){name.word}" for name in usual if name.storm]
    fires = [name.word for name in usual if not name.storm and len(name.word) > 4 and sample.is_proper(name.word)]
    return _either([name.pattern for name in own] + storms + _whole_words(fires))


def _own_tags(here: pl.Series, elsewhere: str, sample: Sample) -> list[str]:
    """Hashtags made for this incident, such as a town's initials and the hazard: many posts have them."""
    counts = sample.lower.str.extract_all(r"#[a-z]\w{3,}").list.unique().explode().drop_nulls().value_counts()
    often = sorted(counts.filter(pl.col("count") >= max(5, TAGGED * len(here)))["text"])
    return [
        f"{tag}{EDGE}"
        for tag in often
        if not (tag[1:] in dictionary() or re.fullmatch(rf"#(?:earth|wild)?(?:{ANY_DISASTER})\w{{0,4}}", tag))
        and not pl.Series([tag]).str.contains(elsewhere).item()
    ]


def identify(passages: pl.DataFrame, title: str | None, hazard: str | None, hazards: Mapping[str, float]) -> Incident:
    """The incident as the user named it, with whatever they left out inferred from the passages.

    `hazards` gives each of the reader's hazards its share of the reports that name one.
    """
    sample = Sample(passages["text"])
    names = find_names(passages["text"], sample)
    read = _read_disaster(hazards, sample)
    kind = _kind(title, read)
    hazard = hazard or (DISASTERS[kind][0] if kind else "general")
    called = title or _infer_title(sample, names, hazard, read)
    words = _title_words(called, sample)
    known = {name.word for name in names}
    names += [name for name in find_names(pl.Series([called]), sample) if name.word not in known]
    own_names = _own_names(called, words, hazard, names, sample)
    own = _own_pattern(words, own_names, sample)
    others, hints = _other_names(own_names, hazard, names, sample)
    here, there = sample.has(own), sample.has(_either(others + _whole_words(hints)))
    if own_names:
        hints += [word for word in _their_places(here, there, sample) if word not in known]
    year = _year(passages, called)
    abroad = _either(_whole_words(sorted(regions() - _home(words, hazard, here, sample))))
    if not own_names:  # among named fires or storms, a hashtag often covers several
        own = _either([own, *_own_tags(here, _either([abroad, *others]), sample)])
    usual = {name for name, share in hazards.items() if share >= USUAL}
    return Incident(
        title=called,
        hazard=hazard,
        inferred=title is None,
        own=own,
        others=(*others, *_elsewhere(abroad, year, hazard, sample)),
        hints=_either(_whole_words(hints)),
        abroad=abroad,
        kind=kind,
        named=bool(own_names),
        hazards=frozenset(usual | AKIN.get(max(hazards, key=hazards.__getitem__, default=""), set())),
    )
