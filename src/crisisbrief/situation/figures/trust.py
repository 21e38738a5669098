"""The chance that a value is a true count of this incident: a logistic model, trained by `training/figures.py`.

Its signs are what an analyst looks at: who says it and how, how many agree, and how it fits the other values.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crisisbrief.models.logistic import sigmoid
from crisisbrief.records import CASUALTIES
from crisisbrief.situation.evidence import Tie
from crisisbrief.situation.figures.measures import AREA, CONTAINED, DEAD, MISSING
from crisisbrief.situation.figures.values import Value
from crisisbrief.situation.figures.voices import SAY, Cues
from crisisbrief.tables import Array

WEIGHTS = Path(__file__).with_name("trust.json")
FIRM = 1.5  # the say, for a value and those near it, that others are measured against
FAR = 0.5
NEAR = 0.2  # both as differences of logarithms
LEAP_OF_FIRE = 1.5  # likewise: how far a fire may well have grown since it was last named
CATCHING_UP = 6  # hours for which posts go on giving the old value after a new one is out

Signs = dict[str, Array]  # each with a number for every value


class Setting(NamedTuple):
    """What is known of the stream as a whole."""

    wide: bool  # the hazard strikes many places, each with counts of its own
    posts: int  # so far
    crowd: float  # the share of all claims that seem to be of other incidents
    company: dict[str, float]  # by text, the lowest trust in an area or a death toll that it gives


@cache
def trained() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))


def _of_voices(values: Sequence[Value], setting: Setting) -> Signs:
    """How the value is told."""
    cues = [np.array([voice.cues for voice in value.voices], dtype=float) for value in values]
    signs = dict(zip(Cues._fields, np.array([told.mean(axis=0) for told in cues]).T, strict=True))
    ever = Cues(*np.array([told.max(axis=0) for told in cues]).T)
    company = [[setting.company.get(voice.passage.text, 1) for voice in value.voices] for value in values]
    sources = np.array([sum(len(voice.passage.sources) for voice in value.voices) for value in values])
    del signs["confirmed"]  # it matters only against a higher value
    return signs | {
        "attributed": np.asarray(ever.attributed),
        "update": np.asarray(ever.update),
        "bad_company": 1 - np.array(list(map(np.mean, company))),
        "copies": np.log(sources / [len(value.voices) for value in values]),
    }


def _of_number(values: Sequence[Value], setting: Setting) -> Signs:
    """What kind of number it is."""
    measure, size = values[0].measure, np.array([value.size for value in values])
    written = np.array([value.voices[0].stated.amount.value for value in values])
    is_round = (written >= 20) & ((written % 50 == 0) | (written < 100) & (written % 10 == 0))
    kinds = {"bias": True, "missing": measure is MISSING, "structures": measure.kind == "structures"}
    return {name: np.full(len(values), float(flag)) for name, flag in kinds.items()} | {
        "round_casualties": is_round & (measure.kind in CASUALTIES),
        "too_few": np.maximum(0, 4 + setting.wide / 2 - np.log10(size + 1))
        * (measure.kind in ("evacuated", "outages")),
    }


def _heights(values: Sequence[Value]) -> Array:
    """How far each value lies above each other one, as a difference of logarithms."""
    scale = np.log([value.size + (10 if values[0].measure is CONTAINED else 1) for value in values])
    return np.subtract.outer(scale, scale)


def _among_others(values: Sequence[Value], setting: Setting) -> Signs:
    """How it fits the other values."""
    measure, above = values[0].measure, _heights(values)
    say = np.array([sum(voice.cues.say for voice in value.voices) for value in values])
    nearby = (np.abs(above) < NEAR) @ say
    step = np.where((above > 0) & (nearby >= FIRM), above, np.inf).min(axis=1)  # from the firm value beneath it
    leap = np.minimum(np.nan_to_num(step, posinf=0), 1.5) * np.log1p((above > 0) @ say)
    magnitude = np.log10([value.size + 1 for value in values])
    echo = np.log(setting.posts / ((above < NEAR) @ say))  # had so many died, more would speak of it
    can_fall = np.array([not (measure.running or value.revised) for value in values])
    return {
        "all_say": np.log(say),
        "say_nearby": np.log1p(nearby - say),
        "say_above": np.log1p((above < 0) @ say),
        "leap": leap * (measure.kind not in ("area", "containment", "structures", "outages")),  # these do grow in leaps
        "from_nowhere": np.isinf(step) * magnitude * (measure.kind in CASUALTIES),
        "little_echo": np.clip(echo - 4, 0, 4) * (measure is DEAD),
        "dwarfed": np.where(say >= SAY[Tie.LOCAL], -above, 0).max(axis=1).clip(0, 5) * can_fall,
    }


def _beside_theirs(values: Sequence[Value], theirs: set[float], setting: Setting) -> Signs:
    """Whether the value is nearer those claimed for other incidents than those that posts give by name."""
    size, named = np.array([value.size for value in values]), np.array([value.named for value in values])
    beyond = np.log((size + 1) / (size[named].max() + 1)).clip(0, 4) * ~named if named.any() else np.zeros(len(size))
    to_theirs = np.abs(np.log((size[:, None] + 1) / (np.array(list(theirs)) + 1))).min(axis=1, initial=np.inf)
    return {
        "theirs": np.isin(size, list(theirs)) & (size >= 10),
        "never_named": np.full(len(size), setting.crowd * (not named.any())),
        "beyond_the_named": np.maximum(beyond - (LEAP_OF_FIRE if values[0].measure is AREA else 0), 0),
        "nearer_theirs": np.maximum(beyond - to_theirs, 0),
    }


def _since(values: Sequence[Value], setting: Setting) -> Signs:
    """What posts of this incident have given as the whole since the value was first given."""
    voices = ((at, voice) for at, value in enumerate(values) for voice in value.voices)
    timed = [(at, v.moment, v.cues.confirmed) for at, v in voices if v.moment and v.tie >= Tie.LOCAL and not v.part]
    given, said, official = np.array(timed, dtype=int).reshape(-1, 3).T
    first = np.array([value.voices[0].moment for value in values], dtype=int)
    above, hours = _heights(values)[:, given], (said - first[:, None]) / 3600
    lower, as_new = (above > 0.03) & values[0].measure.running, first[given] > first[:, None] - 2 * 3600
    contradicted = np.log1p((lower & (hours > CATCHING_UP)).sum(axis=1))
    undercut = np.log1p((lower & as_new).sum(axis=1))
    return {
        "far_fewer_confirmed": np.log1p(((hours > 0) & (above > FAR)) @ official) * (not setting.wide),
        "repeated": np.log1p(((hours > 1) & (above <= 0)).sum(axis=1)),
        "contradicted": contradicted,
        "contradicted_in_a_wide_area": contradicted * setting.wide,
        "undercut": undercut,
        "undercut_in_a_wide_area": undercut * setting.wide,
        "outvoted": np.log1p(((hours == 0) & (above > 1.5 * NEAR)).sum(axis=1)),
    }


def signs_of(values: Sequence[Value], theirs: set[float], setting: Setting) -> Signs:
    """The signs of one measure's values. `theirs` were claimed for other incidents."""
    looks = (look(values, setting) for look in (_of_voices, _of_number, _among_others, _since))
    return {name: sign for signs in (*looks, _beside_theirs(values, theirs, setting)) for name, sign in signs.items()}


def trust(signs: Signs, weights: Mapping[str, float]) -> Array:
    return sigmoid(np.array([weights.get(name, 0) for name in signs]) @ np.array(list(signs.values()), dtype=float))
