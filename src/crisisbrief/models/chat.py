"""A language model behind OpenAI, vLLM, Ollama or llama.cpp: concurrent, cached and capped."""

import hashlib
import json
import time
from collections.abc import Sequence
from itertools import accumulate, cycle, takewhile
from multiprocessing.pool import ThreadPool
from os import PathLike
from pathlib import Path

from crisisbrief.errors import CrisisbriefError
from crisisbrief.files import cache_folder
from crisisbrief.models.call_log import CallLog, Usage
from crisisbrief.models.endpoint import Endpoint, check_url
from crisisbrief.models.llm import Prompt, Reply, count_tokens
from crisisbrief.models.messages import listed

CACHE_VERSION = 1
LONGEST_DEFAULT_REPLY = 2048


def _stand_in(prompt: Prompt, tokens: int) -> Reply:
    """The prompt's own posts, to the length of a whole reply, so that a dry run's later steps have their input."""
    lines = listed(prompt.user) or ["Nothing was asked."]
    totals = takewhile(lambda total: total <= tokens, accumulate(count_tokens(line) + 1 for line in cycle(lines)))
    return Reply("\n".join(line for line, _ in zip(cycle(lines), totals, strict=False)) or lines[0])


class ChatModel:
    """The model `name` at `url`. It holds no key and no connection, so it can be sent to another process.

    The parameters are the command's `--llm-` options. A key is read from the environment at each batch of calls.
    """

    def __init__(
        self,
        url: str,
        name: str,
        *,
        context: int = 4096,
        reply: int | None = None,
        concurrency: int = 4,
        timeout: float = 600,
        call_cap: int | None = None,
        token_cap: int | None = None,
        cache: str | PathLike[str] | None = None,
        dry_run: bool = False,
    ) -> None:
        reply = min(context // 4, LONGEST_DEFAULT_REPLY) if reply is None else reply
        for option, value in {
            "context": context,
            "reply": reply,
            "concurrency": concurrency,
            "timeout": timeout,
        }.items():
            if not value > 0:
                raise CrisisbriefError(f"--llm-{option} must be above 0, not {value}.")
        if reply >= context:
            raise CrisisbriefError(f"A reply of {reply:,} tokens leaves no room for a prompt. Raise --llm-context.")
        self.url, self.name = check_url(url), name
        self.context, self.reply, self.dry_run = context, reply, dry_run
        self.concurrency, self.timeout = concurrency, timeout
        self._calls = CallLog(Path(cache or cache_folder() / "replies.sqlite").resolve(), call_cap, token_cap)
        self._refused: set[str] = set()

    def usage(self) -> Usage:
        """What this model, and every copy of it that shares its cache file, has spent."""
        return self._calls.usage()

    def complete(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """One reply for each prompt. A failed call gives a failed reply, unless the server has never answered."""
        keys = [self._key(prompt) for prompt in prompts]
        distinct = dict(zip(keys, prompts, strict=True))
        replies = {key: reply for key in distinct if (reply := self._calls.recall(key))}
        if new := {key: prompt for key, prompt in distinct.items() if key not in replies}:
            replies |= self._plan(new) if self.dry_run else self._call_all(new)
        return [replies[key] for key in keys]

    def _key(self, prompt: Prompt) -> str:
        request = [CACHE_VERSION, self.url, self.name, prompt.messages(), prompt.reply_tokens(self), prompt.schema]
        return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()

    def _plan(self, prompts: dict[str, Prompt]) -> dict[str, Reply]:
        for key, prompt in prompts.items():
            self._calls.plan(key, prompt.tokens(), prompt.reply_tokens(self))
        return {key: _stand_in(prompt, prompt.reply_tokens(self)) for key, prompt in prompts.items()}

    def _call_all(self, prompts: dict[str, Prompt]) -> dict[str, Reply]:
        endpoint = Endpoint(self.url, self.name, self.timeout, self._refused)
        lasting: list[Reply] = []  # after such a failure, the rest of the batch is not sent

        def call(key: str) -> Reply:
            prompt, tokens = prompts[key], prompts[key].reply_tokens(self)
            while not lasting:
                booking = self._calls.reserve(key, prompt.tokens(), endpoint.budget(tokens))
                start = time.monotonic()
                if (outcome := endpoint.call(prompt, tokens)) is None:
                    self._calls.release(booking)
                    continue
                reply = outcome.reply
                if reply.failure is None:
                    self._calls.remember(key, self.name, json.dumps(prompt.messages()), reply, time.monotonic() - start)
                self._calls.settle(booking, reply.failure is not None, outcome.prompt_tokens, outcome.reply_tokens)
                if outcome.lasting:
                    lasting.append(reply)
                return reply
            return lasting[0]

        # Unlike an executor's, these threads do not hold up an interrupt. A cap lets the calls in flight finish.
        with endpoint.client, ThreadPool(min(self.concurrency, len(prompts))) as pool:
            replies = pool.map(call, prompts, chunksize=1)
        if lasting and (used := self.usage()).failed == used.calls + used.cached:
            raise CrisisbriefError(
                f"No reply from {self.name} at {self.url} ({lasting[0].failure}). "
                "Check that the server is running and that the options name it."
            )
        return dict(zip(prompts, replies, strict=True))
