"""`crisisbrief serve`."""

import os
from argparse import ArgumentParser, Namespace

from crisisbrief.desk import PORT, serve


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=PORT, metavar="N", help=f"0 picks a free one (default: {PORT})")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen; beyond this machine, visitors need the token that is printed, or CRISISBRIEF_TOKEN",
    )
    parser.add_argument(
        "--name", action="append", default=[], help="another host name that visitors may use; may be repeated"
    )
    parser.add_argument("--data", metavar="FILE", help="the SQLite file (default: desk.sqlite in your data folder)")
    parser.add_argument("--queries", metavar="FILE", help="your own questions")
    parser.add_argument("--groups", metavar="FILE", help="your own vulnerable groups")


def run(options: Namespace) -> None:
    given = {name: getattr(options, name) for name in ("port", "host", "data", "queries", "groups")}
    serve(**given, names=options.name, token=os.environ.get("CRISISBRIEF_TOKEN"))
