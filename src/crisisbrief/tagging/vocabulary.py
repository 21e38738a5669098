"""The groups to look for and their wording, from our file or the user's."""

import tomllib
from collections.abc import Iterable
from functools import cache
from os import PathLike
from pathlib import Path

import msgspec

from crisisbrief.errors import CrisisbriefError
from crisisbrief.files import utf8
from crisisbrief.tagging.lexicon import Lexicon, expand

DATA = Path(__file__).with_name("data")
OUR_GROUPS = DATA / "groups.toml"
LARGEST_FILE = 1_000_000  # bytes


class Group(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One table of a groups file, whose opening comment explains the fields."""

    label: str = ""
    words: tuple[str, ...]
    hints: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = msgspec.field(default=(), name="except")
    cause: tuple[str, ...] = ()
    question: str = ""


def _phrases(entries: Iterable[str]) -> tuple[str, ...]:
    phrases: list[str] = []
    for entry in entries:
        try:
            phrases += expand(entry)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{entry[:80]!r} cannot be read: {error}") from error
    return tuple(phrases)


def _group(name: str, table: object) -> Group:
    try:
        group = msgspec.convert(table, Group)
        lists = {field: _phrases(getattr(group, field)) for field in ("words", "hints", "exceptions", "cause")}
        if not lists["words"]:
            raise ValueError("`words` holds no phrase")
        if bool(group.cause) != bool(group.question):
            raise ValueError("`cause` and `question` go together")
    except (ValueError, msgspec.ValidationError) as error:
        raise ValueError(f"in [{name}], {error}") from error
    return msgspec.structs.replace(group, label=group.label or name.replace("_", " ").capitalize(), **lists)


def read_groups(path: str | PathLike[str] = OUR_GROUPS) -> dict[str, Group]:
    """The file's groups by name, with every phrase spelled out."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise ValueError(f"it is over {LARGEST_FILE:,} bytes")
        written = content if path == OUR_GROUPS else utf8(content)
        groups = {name: _group(name, table) for name, table in tomllib.loads(written.decode()).items()}
        if not groups:
            raise ValueError("it names no group")
    except (OSError, ValueError, RecursionError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise CrisisbriefError(
            f"Cannot take groups from {path}: {reason}. Give table10, or a TOML file laid out like {OUR_GROUPS}."
        ) from error
    return groups


@cache
def lexicon_of(table: str) -> Lexicon:
    """The words for each "supply" or for each "resource"."""
    tables = tomllib.loads((DATA / "resources.toml").read_text(encoding="utf-8"))
    return Lexicon({name: _phrases(entries) for name, entries in tables[table].items()})
