"""Tables and word lists. Each is a TOML file in this folder, whose comments say what its entries mean."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def words(name: str) -> dict[str, frozenset[str]]:
    """The file's `[words]`: texts with spaces between their words."""
    return {key: frozenset(text.split()) for key, text in table(name)["words"].items()}


def patterns(name: str) -> dict[str, str]:
    """The file's `[patterns]`: each list of alternatives as one regular expression, without brackets around it."""
    return {key: "|".join(alternatives) for key, alternatives in table(name)["patterns"].items()}
