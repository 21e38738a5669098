"""`crisisbrief compare`."""

from argparse import ArgumentParser, Namespace
from itertools import chain

from crisisbrief.api.methods import SETS
from crisisbrief.cli import inputs, llm, scoring
from crisisbrief.records import HAZARDS


def _separate(given: str) -> list[str]:
    """Methods may be listed with commas, as their options are: `brief,qilp:beta=0,gamma=0` is two."""
    methods: list[str] = []
    for part in filter(None, given.split(",")):
        if methods and "=" in part.partition(":")[0]:
            methods[-1] += f",{part}"
        else:
            methods.append(part)
    return methods


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--methods",
        "--method",
        action="extend",
        nargs="+",
        type=_separate,
        metavar="NAME",
        help=f"from `crisisbrief methods`, Python files, or the sets {', '.join(SETS)} (default: brief qilp)",
    )
    parser.add_argument("--cases", metavar="FILE", help="a JSON list of events and their references, in place of INPUT")
    parser.add_argument("--reference-method", metavar="NAME", help="also score against this method's output")
    parser.add_argument("--title", help="the incident's name (default: the event's own, or inferred)")
    parser.add_argument("--hazard", choices=HAZARDS, help="picks the questions (default: the event's own, or inferred)")
    parser.add_argument("--queries", metavar="FILE", help="your own questions")
    parser.add_argument("--period", help="day, all, or hours such as 12h (default: the case's, or day)")
    parser.add_argument("--each", action="store_true", help="list every event or day above a method's means")
    parser.add_argument(
        "--no-held-out",
        dest="held_out",
        action="store_false",
        help="rank with the weights that `report` uses, even on events that they were trained on",
    )
    parser.add_argument("--save", metavar="FOLDER", help="write each method's reports and run file here")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the methods on this Dask scheduler's workers")
    inputs.add_options(parser)
    scoring.add_options(parser)
    llm.add_options(parser)


def run(options: Namespace) -> None:
    from crisisbrief.api.comparison import compare

    names = "cases reference_method title hazard queries period each held_out save scheduler".split()
    given = {name: getattr(options, name) for name in names} | scoring.scoring(options)
    given |= inputs.parsing(options) if options.cases and not options.inputs else inputs.reading(options)
    if options.methods:
        given["methods"] = list(chain.from_iterable(options.methods))
    with llm.language_model(options) as model:
        scores = compare(**given, llm=model)
    if options.out is None and not options.dry_run:
        print(scores)
