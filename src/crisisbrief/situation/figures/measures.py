"""What is counted, and one statement of a count."""

from typing import NamedTuple

from crisisbrief.text.amounts import Amount


class Measure(NamedTuple):
    kind: str
    label: str
    running: bool = True  # a total that should not fall


DEAD = Measure("dead", "Dead")
INJURED = Measure("injured", "Injured")
MISSING = Measure("missing", "Missing", running=False)
EVACUATED = Measure("evacuated", "Evacuated")
ORDERED = Measure("evacuated", "Told to evacuate")
DISPLACED = Measure("evacuated", "Displaced")
DESTROYED = Measure("structures", "Structures destroyed")
DAMAGED = Measure("structures", "Structures damaged")
EITHER = Measure("structures", "Structures damaged or destroyed")
AREA = Measure("area", "Area burned")
CONTAINED = Measure("containment", "Containment")
OUTAGES = Measure("outages", "Without power", running=False)
MEASURES = (DEAD, INJURED, MISSING, EVACUATED, ORDERED, DISPLACED, DESTROYED, DAMAGED, EITHER, AREA, CONTAINED, OUTAGES)
OF_ONE_FIRE = (AREA, CONTAINED)  # these do not add up over several fires
ACRES = {"acres": 1.0, "hectares": 2.47105, "square miles": 640.0, "square km": 247.105}


def in_acres(value: float, unit: str) -> float:
    """An area in acres, and any other value as it is."""
    return value * ACRES.get(unit, 1)


class Stated(NamedTuple):
    measure: Measure
    amount: Amount
    unit: str = ""  # acres, %, homes, customers; or a part of the people, such as firefighters
    partial: bool = False  # it counts only that part
    scope: str = ""  # the place that it is said to be "in"
    revised: bool = False  # it is said to correct an earlier figure
    hedged: bool = False  # it is feared, forecast or denied, not asserted
    years: tuple[int, ...] = ()  # named in the same sentence
    months: tuple[int, ...] = ()
    remembered: bool = False  # the sentence looks back a year or more
