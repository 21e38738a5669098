"""What the methods need from a language model."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol


class Prompt(NamedTuple):
    system: str
    user: str
    max_tokens: int
    schema: dict[str, Any] | None = None


class Reply(NamedTuple):
    text: str
    failure: str | None = None


class LanguageModel(Protocol):
    context: int  # tokens

    def complete(self, prompts: Sequence[Prompt]) -> list[Reply]: ...
