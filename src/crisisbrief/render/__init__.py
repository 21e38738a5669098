"""Every form of a report."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.records import Report
from crisisbrief.render.privacy import hide

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


class Format(NamedTuple):
    suffix: str  # how a file's name asks for it
    media_type: str
    writer: str  # "module:function", imported when used


FORMATS = {
    "txt": Format(".txt", "text/plain", "terminal:write"),
    "md": Format(".md", "text/markdown", "markdown:write"),
    "json": Format(".json", "application/json", "data:write_json"),
    "html": Format(".html", "text/html", "page:write"),
    "docx": Format(".docx", WORD, "word:write"),
    "csv": Format(".csv", "text/csv", "data:write_csv"),
    "geojson": Format(".geojson", "application/geo+json", "data:write_geojson"),
    "graphml": Format(".graphml", "application/graphml+xml", "graphml:write"),
    "ics209.docx": Format(".ics209.docx", WORD, "word:write_ics209"),
    "ics209.md": Format(".ics209.md", "text/markdown", "markdown:write_ics209"),
    "run": Format(".run.jsonl", "application/jsonl", "run:write"),
    "run.gz": Format(".run.jsonl.gz", "application/gzip", "run:write_gzipped"),
    "notebook": Format("", "text/html", "page:write_notebook"),
}


def format_of(path: str | PathLike[str]) -> str:
    """The format that a file's name asks for. The longest ending wins."""
    endings = {each.suffix: name for name, each in FORMATS.items() if each.suffix}
    if matches := [ending for ending in endings if f".{Path(path).name.lower()}".endswith(ending)]:
        return endings[max(matches, key=len)]
    raise CrisisbriefError(
        f"The name {str(path)!r} asks for no known format. End it with one of: {', '.join(endings)}."
    )


def check_audience(*, contacts: bool, public: bool) -> None:
    if contacts and public:
        raise CrisisbriefError("A copy for the public cannot show contact details. Ask for only one of the two.")


def _copy(report: Report, *, contacts: bool, public: bool) -> Report:
    check_audience(contacts=contacts, public=public or report.audience == "public")
    if report.audience == "public":
        return report
    if public:
        from crisisbrief.render.public import for_public

        return for_public(report)
    return report if contacts else hide(report)


def render(report: Report, format: str, *, contacts: bool = False, public: bool = False) -> bytes:
    """The report in a format: for responders, with `contacts` too, or for the `public`."""
    module, function = FORMATS[check_choice("format", format, FORMATS)].writer.split(":")
    write = getattr(import_module(f"{__name__}.{module}"), function)
    return write(_copy(report, contacts=contacts, public=public))


def show(report: Report, *, contacts: bool = False, public: bool = False) -> None:
    """Print the report to the terminal."""
    from crisisbrief.render import terminal

    terminal.show(_copy(report, contacts=contacts, public=public))
