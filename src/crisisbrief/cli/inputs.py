"""The options that say what to read, shared by the verbs that read posts."""

from argparse import ArgumentParser, Namespace
from typing import Any


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, or - for standard input")
    parser.add_argument("--timezone", metavar="ZONE", help="such as America/Los_Angeles (default: this machine's)")


def reading(options: Namespace) -> dict[str, Any]:
    """The options as the library's keyword arguments."""
    return {"inputs": options.inputs, "timezone": options.timezone}
