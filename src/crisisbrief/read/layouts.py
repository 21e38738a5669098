"""Fit one of the known layouts, which are in `data/layouts.toml`, to a table's columns."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from crisisbrief import data
from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.records.posts import COMMON_NAMES

FIELDS = ("text", "title", "id", "time", "date", "source_type", "author", "url", "lat", "lon")  # users may name these
CHOICES = (*FIELDS, "answers", "header")  # and a form's other column to read, and the number of the header's row
SLOT = re.compile(r"\{([^{}]+)\}")

ColumnNames = Mapping[str, str | Sequence[str]]  # the user's names for each field; a table takes the first that it has
Sources = dict[str, list[list[str]]]  # by field; each source is literal text and column names in turn


class Layout(NamedTuple):
    """Where a layout keeps each field. `data/layouts.toml` explains the parts."""

    name: str
    marks: Sequence[str]
    fields: Mapping[str, Sequence[str]]
    platform: str | None = None
    html: bool = False
    markdown: bool = False
    form: bool = False


LAYOUTS = [Layout(**entry) for entry in data.table("layouts")["layouts"]]
COMMON = Layout(COMMON_NAMES, (), data.table("layouts")["common"])
RARE = set("id time source_type author url lat lon latitude longitude visibility".split())  # sought in every record


def key(column: str) -> str:
    """`Tweet ID`, `tweet_id` and `tweetId` are one name."""
    return re.sub(r"[\s_\-'\"\ufeff]", "", column).casefold()


def _templates(sources: Sequence[str]) -> list[str]:
    return [source if "{" in source else f"{{{source}}}" for source in sources]


TEXT_NAMES = {key(name) for field in ("text", "title") for name in COMMON.fields[field]}
KNOWN_NAMES = {
    key(name)
    for layout in (*LAYOUTS, COMMON)
    for sources in layout.fields.values()
    for template in _templates(sources)
    for name in SLOT.findall(template)
}


def is_label(column: str) -> bool:
    """Labels are a benchmark's answers, and never input."""
    return column.startswith("label_")


def names_for(columns: ColumnNames, field: str) -> list[str]:
    return [names] if isinstance(names := columns.get(field, []), str) else list(names)


def check_columns(columns: ColumnNames) -> None:
    for field in columns:
        check_choice("field", field, CHOICES)
        for column in names_for(columns, field):
            if is_label(column):
                raise CrisisbriefError(
                    f"{column!r} is a label, and labels are never read as input. Name another column."
                )
            if field == "header" and not re.fullmatch(r"[1-9]\d{0,2}|", column):
                raise CrisisbriefError(f"{column!r} is not the number of a row. Write it as in --column header=3.")


def only(column: str) -> list[list[str]]:
    """The sources of a field that is this column, or that is left out."""
    return [["", column, ""]] if column else []


def _joined(parts: list[pl.Expr]) -> pl.Expr:
    return pl.concat_str(parts) if len(parts) > 1 else parts[0]


class Plan(NamedTuple):
    """A layout fitted to one table."""

    layout: Layout
    sources: Sources
    answers: Mapping[str, str] = {}  # the other columns that are read, with their headings
    heading: str = ""  # the text's, among answers
    unread: Sequence[str] = ()  # columns of longer text that are not

    def columns(self, *fields: str) -> list[str]:
        """The columns that these fields read, or that all do."""
        chosen = (self.sources.get(field, []) for field in fields or self.sources)
        names = [name for sources in chosen for parts in sources for name in parts[1::2]]
        return list(dict.fromkeys(names if fields else [*names, *self.answers]))

    def understood(self, present: Sequence[str]) -> dict[str, str]:
        """For each field that users may name, the first column that holds it as it is."""
        whole = {
            field: [parts[1] for parts in self.sources.get(field, []) if parts[::2] == ["", ""] and parts[1] in present]
            for field in FIELDS
        }
        return {field: names[0] for field, names in whole.items() if names}

    def value(self, field: str) -> pl.Expr:
        choices = [
            _joined([pl.col(part) if i % 2 else pl.lit(part) for i, part in enumerate(parts) if part])
            for parts in self.sources.get(field, [])
        ]
        if len(choices) > 1:
            return pl.coalesce(choice.replace("", None) for choice in choices)
        return choices[0] if choices else pl.lit(None, pl.String)


def _layout_sources(layout: Layout, spelling: Mapping[str, str], sampled: bool) -> Sources:
    """The layout's sources whose columns may be there, and the common names for fields of which none is."""

    def usable(listed: Sequence[str], anyway: Callable[[str], bool] = lambda _: False) -> list[list[str]]:
        return [
            [spelling.get(key(part), part) if i % 2 else part for i, part in enumerate(SLOT.split(template))]
            for template in _templates(listed)
            if all(key(column) in spelling or anyway(column) for column in SLOT.findall(template))
        ]

    def rare(column: str) -> bool:
        return sampled and (layout is not COMMON or column in RARE)

    sources = {field: usable(listed, rare) for field, listed in layout.fields.items()}
    for field, listed in COMMON.fields.items():
        settled = layout is COMMON or (field == "source_type" and layout.platform)
        settled = settled or (layout.form and field in ("text", "title"))  # one answer among others
        if not settled and not (field in layout.fields and usable(layout.fields[field])):
            sources[field] = sources.get(field, []) + usable(listed)
    return sources


def chosen_in(present: Sequence[str], columns: ColumnNames) -> dict[str, list[str]]:
    """The user's names that this table has, as it spells them. An empty name leaves a field out of every table."""
    spelling = {key(column): column for column in reversed(present)} | {"": ""}
    found = {
        field: [
            name if name in present else spelling[key(name)]
            for name in names_for(columns, field)
            if key(name) in spelling
        ]
        for field in columns.keys() - {"header"}
    }
    return {field: names for field, names in found.items() if names}


def of_kind(kind: str, present: Sequence[str]) -> Plan:
    """For a table whose columns are the fields themselves."""
    return Plan(Layout(kind, (), {}, kind), {field: only(field) for field in present})


def fit(present: Sequence[str], chosen: Mapping[str, Sequence[str]], *, sampled: bool = False) -> Plan:
    """Pick the layout for these columns. If they were `sampled`, rare ones may turn up that are not among them."""
    spelling = {key(column): column for column in reversed(present)}
    fitting = (row for row in LAYOUTS for marks in row.marks if all(key(mark) in spelling for mark in marks.split()))
    layout = next(fitting, COMMON)
    plan = Plan(layout, _layout_sources(layout, spelling, sampled))
    understood = plan.understood(present)
    if chosen.get("time") == [""]:
        plan.sources.pop("date", None)
    for field, (column, *_) in chosen.items():
        # To name a column that was understood anyway changes nothing, and so keeps the layout's alternatives.
        if field in FIELDS and column != understood.get(field):
            plan.sources[field] = only(column)
    return plan
