"""The report as the library returns it."""

import re
from os import PathLike

from crisisbrief import render
from crisisbrief.files import write_whole
from crisisbrief.records import Report


class SituationReport(Report, frozen=True, kw_only=True):
    """A `Report` that can show and save itself. The copy is for responders unless `contacts` or `public` is set."""

    def render(self, format: str, *, contacts: bool = False, public: bool = False) -> bytes:
        return render.render(self, format, contacts=contacts, public=public)

    def save(self, path: str | PathLike[str], *, contacts: bool = False, public: bool = False) -> None:
        """Write the format that the file's name asks for, replacing an older file."""
        write_whole(path, self.render(render.format_of(path), contacts=contacts, public=public))

    def show(self, *, contacts: bool = False, public: bool = False) -> None:
        render.show(self, contacts=contacts, public=public)

    def _repr_html_(self) -> str:
        return self.render("notebook").decode()

    def __repr__(self) -> str:
        return f"<SituationReport {self.title!r}: {len(self.periods)} periods from {self.tally.read:,} posts>"


def download_as(name: str, format: str) -> tuple[str, str]:
    """A file name that any system takes, and the format's media type."""
    suffix, media_type, _ = render.FORMATS[format]
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") + suffix, media_type
