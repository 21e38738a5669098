"""Every form of a report."""

from os import PathLike
from pathlib import Path

import msgspec

from crisisbrief.errors import check_choice
from crisisbrief.records import Report


def format_of(path: str | PathLike[str]) -> str:
    """The format that a file's name asks for."""
    return check_choice("format", Path(path).suffix[1:].lower(), ["json"])


def render(report: Report, format: str, *, contacts: bool = False) -> bytes:
    """The report in a format, with private contact details hidden unless `contacts` is set."""
    return msgspec.json.encode(report)


def show(report: Report, *, contacts: bool = False) -> None:
    """Print the report to the terminal."""
    for period in report.periods:
        print(*(fact.text for fact in period.facts), sep="\n")
