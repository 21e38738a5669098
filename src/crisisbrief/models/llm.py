"""What the methods need from a language model."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

# Tokenizers differ and servers do not share theirs, so this errs high: a word is cut every few letters.
TOKEN = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|[^ ]| (?=\d)")
TEMPLATE_TOKENS = 8  # what a chat template adds to a message


def count_tokens(text: str) -> int:
    """An estimate, about a fifth high for English. Outside ASCII, a byte may be a token."""
    return len(TOKEN.findall(text)) + len(text.encode(errors="replace")) - len(text)


class Prompt(NamedTuple):
    system: str
    user: str
    max_tokens: int | None = None  # of the reply, where it needs less than the model allows
    schema: dict[str, Any] | None = None  # a strict JSON schema; describe it in the prompt too
    demonstration: tuple[str, str] | None = None  # an earlier request, and the reply that it should get

    def messages(self) -> list[dict[str, str]]:
        shown = zip(("user", "assistant"), self.demonstration or (), strict=False)
        turns = [("system", self.system), *shown, ("user", self.user)]
        return [{"role": role, "content": content} for role, content in turns if content]

    def tokens(self) -> int:
        return sum(count_tokens(message["content"]) + TEMPLATE_TOKENS for message in self.messages())

    def reply_tokens(self, model: "LanguageModel") -> int:
        return min(self.max_tokens or model.reply, model.reply)


class Reply(NamedTuple):
    text: str
    failure: str | None = None  # why there is no text
    cut: bool = False  # it reached the token limit, so its end is unfinished


class LanguageModel(Protocol):
    @property
    def context(self) -> int:
        """Tokens that a prompt and its reply may take together."""

    @property
    def reply(self) -> int:
        """Tokens in the longest reply."""

    @property
    def dry_run(self) -> bool:
        """Whether the replies are stand-ins, made only to count the calls that would follow."""

    def complete(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """One reply for each prompt, in order."""
