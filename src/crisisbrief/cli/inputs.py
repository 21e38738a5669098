"""The options that say what to read, shared by the verbs that read posts."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from crisisbrief.errors import CrisisbriefError


def _column(option: str) -> tuple[str, str]:
    field, equals, name = option.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write the field and then the column, as in text={option}")
    return field.strip(), name


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files, folders, - for standard input, or a CrisisFACTS day's id"
    )
    parser.add_argument("--example", action="store_true", help="read the bundled example, a fictional wildfire")
    add_parsing_options(parser)


def add_incident_options(parser: ArgumentParser) -> None:
    """Which incident, as of when, and for whom."""
    parser.add_argument("--title", help="the incident's name (default: inferred from the posts)")
    parser.add_argument("--as-of", metavar="TIME", help="leave out later posts, such as 2025-05-12T18:00")
    parser.add_argument(
        "--contacts", action="store_true", help="show private phone numbers, e-mail addresses and handles"
    )
    parser.add_argument("--public", action="store_true", help="leave out private names, addresses and positions")


def add_parsing_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how to read posts")
    group.add_argument("--timezone", metavar="ZONE", help="such as America/Los_Angeles (default: this machine's)")
    group.add_argument(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help="the column that holds a field, such as text=Message or time=Received; may be repeated",
    )
    order = group.add_mutually_exclusive_group()
    order.add_argument("--day-first", action="store_const", const=True, help="03/04 is 3 April")
    order.add_argument("--month-first", action="store_const", const=False, dest="day_first", help="03/04 is March 4")


def parsing(options: Namespace) -> dict[str, Any]:
    names = {field: [name for each, name in options.column if each == field] for field, _ in options.column}
    columns = {field: listed if len(listed) > 1 else listed[0] for field, listed in names.items()}
    return {"timezone": options.timezone, "columns": columns, "day_first": options.day_first}


def reading(options: Namespace) -> dict[str, Any]:
    """The options as the library's keyword arguments."""
    given = {"inputs": options.inputs, **parsing(options)}
    if options.example:
        from crisisbrief.api.example import EXAMPLE, EXAMPLE_ZONE

        return given | {"inputs": [*options.inputs, EXAMPLE], "timezone": options.timezone or EXAMPLE_ZONE}
    if not options.inputs:
        raise CrisisbriefError("Name a file or folder of posts, or - for standard input, or try --example.")
    return given
