"""The options that name a language model, shared by the verbs that may call one."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crisisbrief.models.llm import LanguageModel


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="count the calls and tokens, and make none")


@contextmanager
def language_model(options: Namespace) -> "Iterator[LanguageModel | None]":
    """The model that the options name, if any. Its use is reported on leaving."""
    yield None
