"""The measures that `data/measures.toml` lists, and which of them are wanted."""

from collections.abc import Sequence
from typing import NamedTuple

from crisisbrief import data
from crisisbrief.errors import check_choice
from crisisbrief.metrics.equity import COUNTED


class Measure(NamedTuple):
    family: str
    label: str
    digits: int = 3
    undefined: str = ""  # the reason, where it can be
    total: bool = False  # summed over events, not averaged


MEASURES = {
    **{name: Measure(**entry) for name, entry in data.table("measures")["measures"].items()},
    **{kind: Measure("counts", label, 0, total=True) for kind, label in COUNTED.items()},
    **{
        f"llm_{kind}": Measure("cross-check", label, 0, "a call to the language model failed", total=True)
        for kind, label in COUNTED.items()
    },
}
HEADINGS = data.table("measures")["headings"]
# Length and cost are always shown. BERTScore and the cross-check are costly, and have options of their own.
CHOICES = ("rouge", "matching", "equity", "grounded", "counts")
ALWAYS = ("size", "cost", "bertscore", "cross-check")


def wanted(names: Sequence[str] | None) -> set[str]:
    """The measures that the named families and measures come to."""
    choices = dict.fromkeys([*CHOICES, *(name for name, measure in MEASURES.items() if measure.family in CHOICES)])
    asked = [check_choice("metric", name, choices) for name in names or CHOICES]
    return {name for name, measure in MEASURES.items() if name in asked or measure.family in (*asked, *ALWAYS)}


def split(column: str) -> tuple[str, str]:
    """A column's measure, and the reference that it was scored against, if any."""
    measure, _, reference = column.partition(":")
    return measure, reference
