"""`crisisbrief report`."""

from argparse import ArgumentParser, Namespace

from crisisbrief.cli import inputs, llm
from crisisbrief.records import HAZARDS


def add_options(parser: ArgumentParser) -> None:
    inputs.add_incident_options(parser)
    parser.add_argument("--hazard", choices=HAZARDS, help="picks the questions to answer (default: inferred)")
    parser.add_argument("--queries", metavar="FILE", help="your own questions")
    parser.add_argument("--method", default="brief", metavar="NAME", help="see `crisisbrief methods` (default: brief)")
    parser.add_argument("--period", default="day", help="day, all, or hours such as 12h (default: day)")
    parser.add_argument("--facts", type=int, default=32, metavar="N", help="most facts in a period (default: 32)")
    parser.add_argument(
        "--out",
        action="append",
        metavar="FILE",
        help="the extension picks the format; may be repeated (default: the terminal)",
    )
    parser.add_argument("--groups", metavar="FILE", help="your own vulnerable groups, or table10 for EQUAL's keywords")
    parser.add_argument(
        "--svi", metavar="FILE", help="CDC's county vulnerability file, to list counties not heard from"
    )
    parser.add_argument("--days", metavar="FILE", help="a CrisisFACTS day list to use as periods; a run file needs it")
    inputs.add_options(parser)
    llm.add_options(parser)


def run(options: Namespace) -> None:
    from crisisbrief.api.reporting import report

    names = "title hazard queries method period as_of facts groups svi days contacts public".split()
    given = {name: getattr(options, name) for name in names} | inputs.reading(options)
    with llm.language_model(options) as model:
        result = report(**given, llm=model, out=None if options.dry_run else options.out)
    if options.out is None and not options.dry_run:
        result.show(contacts=options.contacts)
