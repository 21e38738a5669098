"""One chat completion from a server that speaks OpenAI's protocol, and what each way of failing means."""

import os
import textwrap
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
import openai

from crisisbrief.errors import CrisisbriefError
from crisisbrief.models.llm import Prompt, Reply, count_tokens

KEY = "CRISISBRIEF_LLM_KEY"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
PLAIN_HEADERS = ("accept", "content-type", "user-agent")
THINKING_TOKENS = 4096  # a reasoning model spends from the reply's budget before it writes
NEGOTIABLE = ("max_tokens", "temperature", "reasoning_effort", "response_format")
SMALLEST_TRUNCATION = 500  # tokens; no server cuts a prompt to less


class Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class Choice(msgspec.Struct):
    message: Message
    finish_reason: str | None = None


class Tokens(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Completion(msgspec.Struct):
    choices: list[Choice]
    usage: Tokens | None = None


class Outcome(NamedTuple):
    reply: Reply
    prompt_tokens: int = 0
    reply_tokens: int = 0
    lasting: bool = False  # the next call would fail in the same way


def check_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise CrisisbriefError("The server's address must look like http://localhost:8080/v1. Check --llm-url.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise CrisisbriefError(f"The server's address may hold no password or query. Put a key in {KEY}.")
    return url.rstrip("/")


def key_for(url: str) -> str:
    """The key that this server may see. OpenAI's goes to OpenAI alone."""
    parts = urlsplit(url)
    is_openai = parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com")
    key = (os.environ.get(KEY) or (os.environ.get("OPENAI_API_KEY", "") if is_openai else "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise CrisisbriefError("The API key holds a character that no key has. Copy it again.")
    return key


def _reply(prompt: Prompt, choice: Choice, read: int) -> Reply:
    text = (choice.message.content or "").rpartition("</think>")[2].partition("<think>")[0].strip()
    cut = choice.finish_reason == "length"
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Reply("", "the model refused")
    if SMALLEST_TRUNCATION <= read < len(prompt.user.split()):  # fewer tokens than words: Ollama cuts in silence
        return Reply("", f"the server read only {read:,} tokens of the prompt; lower --llm-context")
    if not text:
        return Reply("", "the reply's tokens ran out before any text; raise --llm-reply" if cut else "an empty reply")
    return Reply(text, cut=cut)


class Endpoint:
    """A connection. The library retries rate limits and server errors twice, and obeys Retry-After."""

    def __init__(self, url: str, model: str, timeout: float, refused: set[str]) -> None:
        self.url, self.model = url, model
        self.refused = refused  # parameters that this model has turned down
        self._key = key_for(url)
        # Posts go to the named server: not where it redirects, nor through a proxy if it is this machine.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=urlsplit(url).hostname not in LOOPBACK)
        self.client = openai.OpenAI(
            base_url=url, api_key=self._key or "none", timeout=openai.Timeout(timeout, connect=5), http_client=http
        )
        # The library adds an organisation, a project and other headers from the environment.
        extra = [name for name in self.client.default_headers if name.lower() not in (*PLAIN_HEADERS, "authorization")]
        self._headers: dict[str, Any] = dict.fromkeys(extra, openai.omit)
        self._headers["Authorization"] = f"Bearer {self._key}" if self._key else openai.omit

    def budget(self, reply_tokens: int) -> int:
        """The most tokens that such a reply may be billed for."""
        return reply_tokens + THINKING_TOKENS * ("max_tokens" in self.refused)

    def _parameters(self, prompt: Prompt, reply_tokens: int) -> dict[str, Any]:
        wanted: dict[str, Any] = {"max_tokens": reply_tokens, "temperature": 0}
        if "max_tokens" in self.refused:  # only OpenAI's reasoning models do, and Ollama ignores the newer name
            wanted |= {"max_completion_tokens": self.budget(reply_tokens), "reasoning_effort": "low"}
        if prompt.schema:
            schema = {"name": "reply", "schema": prompt.schema, "strict": True}
            wanted["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {name: value for name, value in wanted.items() if name not in self.refused}

    def call(self, prompt: Prompt, reply_tokens: int) -> Outcome | None:
        """The outcome, or None if the server turned down a parameter that the next call will do without."""
        parameters = self._parameters(prompt, reply_tokens)
        messages: Any = prompt.messages()
        try:
            response = self.client.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, extra_headers=self._headers, **parameters
            )
            completion = msgspec.json.decode(response.content, type=Completion)
            choice = completion.choices[0]
        except openai.APIError as error:
            if name := _turned_down(error, parameters):
                self.refused.add(name)
                return None
            return self._failure(error)
        except (msgspec.DecodeError, UnicodeError, IndexError):
            return Outcome(Reply("", "the server's answer is not a chat completion"))
        used = completion.usage or Tokens()
        reply = _reply(prompt, choice, used.prompt_tokens)
        reply = reply._replace(text=self._without_key(reply.text))
        return Outcome(reply, used.prompt_tokens or prompt.tokens(), used.completion_tokens or count_tokens(reply.text))

    def _without_key(self, text: str) -> str:
        # A short key, such as the "ollama" or "EMPTY" that local servers are given, is a word and no secret.
        return text.replace(self._key, "(key)") if len(self._key) >= 8 else text

    def _failure(self, error: openai.APIError) -> Outcome:
        if not isinstance(error, openai.APIStatusError):
            cause = "timed out" if isinstance(error, openai.APITimeoutError) else "cannot be reached"
            return Outcome(Reply("", f"the server {cause}"), lasting=True)
        status, lasting = error.status_code, True
        if status in (401, 403):  # the server's own words may quote part of the key
            cause = f"the server refused the key; set {KEY}"
        elif status == 404 or status < 400:
            cause = "the server has no such model or path; check --llm-model, and that --llm-url ends in /v1"
        elif "insufficient_quota" in (error.type, error.code):
            cause = "the account's quota is spent"
        elif status == 429:
            cause, lasting = "the server's rate limit; lower --llm-concurrency", False
        elif status == 400 and "context" in error.message:
            cause, lasting = "the prompt is longer than the server's context; lower --llm-context", False
        else:
            said = error.body.get("message", "") if isinstance(error.body, dict) else ""
            cause, lasting = textwrap.shorten(self._without_key(f"a server error {said}"), 160), False
        return Outcome(Reply("", f"HTTP {status}: {cause}"), lasting=lasting)


def _turned_down(error: openai.APIError, parameters: dict[str, Any]) -> str | None:
    """The parameter that a model does not support, as opposed to one whose value is too large for it."""
    if not isinstance(error, openai.BadRequestError) or "support" not in error.message.lower():
        return None
    return next((name for name in NEGOTIABLE if name in parameters and name in (error.param or error.message)), None)
