"""`crisisbrief ask`."""

import sys
from argparse import ArgumentParser, Namespace
from os.path import isfile

from crisisbrief.cli import inputs
from crisisbrief.errors import CrisisbriefError


def add_options(parser: ArgumentParser) -> None:
    inputs.add_options(parser)
    parser.add_argument("question", metavar="QUESTION", help='in quotes, such as "Which roads are closed?"')
    inputs.add_incident_options(parser)
    parser.add_argument("--count", type=int, default=8, metavar="N", help="most answers (default: 8)")
    parser.add_argument("--json", action="store_true", help="print the answers and their posts as JSON")


def run(options: Namespace) -> None:
    from crisisbrief.api.ask import as_json, ask, show_answers
    from crisisbrief.api.stream import Stream

    if options.count < 1:
        raise CrisisbriefError(f"--count is {options.count}. Ask for at least one answer.")
    if isfile(options.question):  # noqa: PTH113  (a path object raises on a question too long for a name)
        raise CrisisbriefError(f"{options.question} is a file. Put the question last, in quotes.")
    given = inputs.reading(options)
    stream = Stream(timezone=given.pop("timezone")).add(given.pop("inputs"), **given)
    chosen = {name: getattr(options, name) for name in ("title", "as_of", "count", "contacts", "public")}
    answers = ask(stream, options.question, **chosen)
    if options.json:
        sys.stdout.buffer.write(as_json(answers))
    else:
        show_answers(answers, stream.zone.key)
