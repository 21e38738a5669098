"""The command. Each verb's module parses its options, calls the library and prints.

Modules here import the library inside `run`, so that `--help` answers at once.
"""

import argparse
import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from crisisbrief.errors import CrisisbriefError

VERBS = {
    "report": "write a cited situation report",
    "ask": "answer a question from the posts, with sources",
    "tag": "mark each post's vulnerable groups and urgency",
    "evaluate": "score reports or run files against reference summaries",
    "compare": "run several methods on the same posts and compare their scores",
    "methods": "list the methods and their options",
    "serve": "follow a running incident from a browser",
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="crisisbrief", description="Turn a disaster's posts into a short, cited situation report."
    )
    verbs = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in VERBS.items():
        module = import_module(f"crisisbrief.cli.{name}")
        verb = verbs.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        module.add_options(verb)
        verb.set_defaults(verb=module.run)
    return parser


def _run(arguments: Sequence[str] | None) -> None:
    options = build_parser().parse_args(arguments)
    gc.set_threshold(100_000)  # imports and reports make many objects and next to no cycles
    log = logging.getLogger("crisisbrief")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.INFO)
    try:
        options.verb(options)
    finally:
        sys.stderr.flush()  # Polars raises an interrupt, and Python raises it again at the next call: this one


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _run(arguments)
    except CrisisbriefError as error:
        print(f"crisisbrief: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("crisisbrief: interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
