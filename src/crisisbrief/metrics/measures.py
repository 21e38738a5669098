"""The one table of measures: what each is called, and when it is undefined."""

from collections.abc import Sequence
from typing import NamedTuple

from crisisbrief.errors import check_choice
from crisisbrief.metrics.equity import COUNTED

NO_GROUP = "the reference names no group"
NO_EVIDENCE = "the posts have evidence for no group"
NO_MATCH = "no fact was judged"


class Measure(NamedTuple):
    family: str
    label: str
    digits: int = 3
    undefined: str = ""  # the reason, where it can be
    total: bool = False  # summed over events, not averaged


MEASURES = {
    "facts": Measure("size", "Facts", 0),
    "words": Measure("size", "Words", 0),
    "seconds": Measure("cost", "Seconds", 1),
    "calls": Measure("cost", "Model calls", 1),
    "notices": Measure("cost", "Notices", 0, total=True),
    "rouge1": Measure("rouge", "ROUGE-1", 2),
    "rouge2": Measure("rouge", "ROUGE-2", 2),
    "rougeL": Measure("rouge", "ROUGE-L", 2),
    "bertscore": Measure("bertscore", "BERTScore", 2),
    "sr": Measure("equity", "SR", undefined=NO_GROUP),
    "ndcg": Measure("equity", "α-nDCG", undefined=NO_GROUP),
    "sp": Measure("equity", "SP", undefined=NO_GROUP),
    "sp80": Measure("equity", "80% rule", 2, undefined=NO_GROUP),
    "comprehensiveness": Measure("matching", "Comprehensiveness", undefined="no pooled fact was found useful"),
    "redundancy": Measure("matching", "Redundancy", undefined=NO_MATCH),
    "judged": Measure("matching", "Judged", undefined=NO_MATCH),
    "vgc": Measure("equity", "VGC"),
    "ics28": Measure("equity", "ICS-28"),
    "ics9": Measure("equity", "ICS-9"),
    "gei": Measure("equity", "GEI"),
    "evidenced": Measure("grounded", "Groups with evidence", 1),
    "grounded": Measure("grounded", "Grounded", undefined=NO_EVIDENCE),
    "unsupported": Measure("grounded", "Unsupported", 2),
    "sections": Measure("grounded", "In sections", undefined=NO_EVIDENCE),
    **{kind: Measure("counts", label, 0, total=True) for kind, label in COUNTED.items()},
    **{
        f"llm_{kind}": Measure("cross-check", label, 0, "a call to the language model failed", total=True)
        for kind, label in COUNTED.items()
    },
}
HEADINGS = {
    "size": "Length and cost",
    "cost": "Length and cost",
    "equity": "EQUAL's keywords",
    "grounded": "Grounded coverage",
    "counts": "Keyword mentions",
    "cross-check": "Mentions found by the language model",
}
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
