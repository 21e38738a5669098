"""Failures that the user can mend. The command prints them without a traceback."""

from collections.abc import Collection
from importlib import import_module
from types import ModuleType


class CrisisbriefError(Exception):
    """The message gives the value, the probable cause and the remedy."""


class UnreadableError(CrisisbriefError):
    """A file holds no posts that we can make out. In a folder or archive, that costs only the one file."""


class NotPostsError(UnreadableError):
    """Its kind of file never holds posts, so none is missed."""


def check_choice(what: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise CrisisbriefError(f"{value!r} is not a known {what}. Choose from: {', '.join(choices)}.")
    return value


def require(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say which extra installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise CrisisbriefError(
            f'This needs {error.name}, which is not installed. In the crisisbrief folder, run: pip install ".[{extra}]"'
        ) from error
