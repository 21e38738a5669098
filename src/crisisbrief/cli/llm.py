"""The options that name a language model, shared by the verbs that may call one."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from crisisbrief.errors import CrisisbriefError

if TYPE_CHECKING:
    from crisisbrief.api.models import LanguageModel, Usage

log = logging.getLogger(__name__)

SETTINGS = {
    "context": (int, "TOKENS", "the server's context, for a prompt and its reply together (default: 4096)"),
    "reply": (int, "TOKENS", "the longest reply (default: a quarter of the context, at most 2048)"),
    "concurrency": (int, "N", "most calls at once (default: 4)"),
    "timeout": (float, "SECONDS", "the longest wait for a reply (default: 600)"),
    "call_cap": (int, "N", "stop the run rather than make more calls"),
    "token_cap": (int, "N", "stop the run rather than spend more tokens"),
    "cache": (str, "FILE", "where replies are kept (default: replies.sqlite in the cache folder)"),
}


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "language model", "Posts are sent only to a server that you name. Its key, if any, goes in CRISISBRIEF_LLM_KEY."
    )
    group.add_argument("--llm-url", metavar="URL", help="an OpenAI-style server, such as http://localhost:8080/v1")
    group.add_argument("--llm-model", metavar="NAME", help="the model's name on that server")
    for name, (kind, metavar, purpose) in SETTINGS.items():
        group.add_argument(f"--llm-{name.replace('_', '-')}", type=kind, metavar=metavar, help=purpose)
    group.add_argument("--dry-run", action="store_true", help="count the calls and tokens, and make none")


def _planned(used: "Usage") -> str:
    return (
        f"Dry run: {used.calls:,} calls, with about {used.prompt_tokens:,} prompt tokens and at most "
        f"{used.reply_tokens:,} reply tokens. The cache answers {used.cached:,} more. Nothing was sent."
    )


def _spent(used: "Usage") -> str:
    return (
        f"Language model: {used.calls:,} calls ({used.failed:,} failed), with {used.prompt_tokens:,} prompt tokens "
        f"and {used.reply_tokens:,} reply tokens. The cache answered {used.cached:,} more."
    )


@contextmanager
def language_model(options: Namespace) -> "Iterator[LanguageModel | None]":
    """The model that the options name, if any. Its use is reported on leaving."""
    if not (options.llm_url or options.llm_model or options.dry_run):
        yield None
        return
    if not (options.llm_url and options.llm_model) and not options.dry_run:
        raise CrisisbriefError("Give both --llm-url and --llm-model: there is no default server or model.")

    from crisisbrief.api.models import ChatModel

    given = {name: value for name in SETTINGS if (value := getattr(options, f"llm_{name}")) is not None}
    # A dry run needs the names only to find what is cached.
    url, name = options.llm_url or "http://unnamed.invalid", options.llm_model or "unnamed"
    model = ChatModel(url, name, dry_run=options.dry_run, **given)
    try:
        yield model
    finally:
        if not options.dry_run:
            log.info(_spent(model.usage()))
    if options.dry_run:
        print(_planned(model.usage()))
