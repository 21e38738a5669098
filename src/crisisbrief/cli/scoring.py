"""The options that say how to score, shared by `evaluate` and `compare`."""

from argparse import ArgumentParser, Namespace
from typing import Any


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("scoring")
    several: dict[str, Any] = {"action": "extend", "nargs": "+"}
    group.add_argument(
        "--reference",
        "--references",
        dest="references",
        metavar="FILE",
        help="the track's files or their folder, plain texts, or reports in JSON",
        **several,
    )
    group.add_argument("--judgments", metavar="FILE", help="for comprehensiveness and redundancy", **several)
    group.add_argument("--days", metavar="FILE", help="the track's day lists, or their folder", **several)
    group.add_argument(
        "--event", dest="events", metavar="PART", help="only events with this in their id, title or file", **several
    )
    group.add_argument("--facts", type=int, metavar="N", help="facts scored in a period (default: the protocol's)")
    group.add_argument("--by", choices=("event", "day"), default="event", help="what one score is of (default: event)")
    group.add_argument(
        "--protocol",
        choices=("2022", "2023"),
        help="the track's year (default: 2023, unless only 2022's files are given)",
    )
    group.add_argument(
        "--metrics",
        type=lambda names: names.split(","),
        metavar="A,B",
        help="of rouge, matching, equity, grounded and counts, or single ones such as rouge2 (default: all)",
    )
    group.add_argument(
        "--bertscore",
        nargs="?",
        const="crisis2sum",
        metavar="MODEL",
        help="add BERTScore with the model of crisis2sum (the default), equal or track, or with MODEL[:LAYER]",
    )
    group.add_argument("--cross-check", action="store_true", help="have the language model count mentions too")
    group.add_argument("--groups", metavar="FILE", help="your own vulnerable groups, for grounded coverage")
    group.add_argument("--out", metavar="FILE", help=".md, .tex, .csv, .json or .txt (default: the terminal)")


def scoring(options: Namespace) -> dict[str, Any]:
    """The options as the library's keyword arguments."""
    names = "references judgments days events facts by protocol metrics bertscore cross_check groups out".split()
    return {name: getattr(options, name) for name in names}
