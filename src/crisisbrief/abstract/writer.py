"""One method's dealings with the language model, and the account of what they lost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

import polars as pl

from crisisbrief.abstract.check import ground
from crisisbrief.abstract.injection import is_injection
from crisisbrief.abstract.replies import DECLINES, finished_part, is_looping, statements
from crisisbrief.models.entailment import deberta
from crisisbrief.models.llm import LanguageModel, Prompt, Reply
from crisisbrief.models.messages import typed_json
from crisisbrief.records import Candidate

T = TypeVar("T")

NAMED = 5  # subjects that a notice names


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(subjects: list[str]) -> str:
    distinct = list(dict.fromkeys(subjects))
    return "; ".join(distinct[:NAMED]) + (f"; and {len(distinct) - NAMED} more" if len(distinct) > NAMED else "")


class Writer:
    """Asks the model and checks what it writes. Whatever is lost on the way appears in `notices`.

    `posts` is the table of whole posts, so that an order in one sentence discredits the post's other sentences.
    """

    def __init__(self, model: LanguageModel, posts: pl.DataFrame, *, check: bool = True) -> None:
        self.model, self._check = model, check
        self._judge = deberta() if check and not model.dry_run else None  # loaded before any call is paid for
        self._posts = posts
        self._injections: dict[str, bool] = {}  # by post id
        self._failed: dict[str, list[str]] = defaultdict(list)
        self._cut: list[str] = []
        self._left_out: Counter[str] = Counter()
        self._asked = self._kept = 0

    def screen(self, posts: Iterable[Candidate]) -> list[Candidate]:
        """The posts without those that give the model instructions. Screen posts before they go into a prompt."""
        posts = list(posts)
        if self._check and (new := {post.sources[0] for post in posts} - self._injections.keys()):
            whole = self._posts.filter(pl.col("id").is_in(list(new))).select("id", is_injection(pl.col("text")))
            self._injections |= dict.fromkeys(new, False) | dict(whole.rows())
        return [post for post in posts if not self._injections.get(post.sources[0])]

    def ask(self, prompts: Sequence[Prompt], about: str | Sequence[str]) -> list[str]:
        """Each reply's finished text, or "" for a failed call. `about` names the subject of all, or of each."""
        texts = []
        for reply, subject in self._complete(prompts, about):
            text = finished_part(reply.text) if reply.cut else reply.text
            if reply.cut and not is_looping(text):
                self._cut.append(subject)
            texts.append(text)
        return texts

    def ask_json(self, prompts: Sequence[Prompt], kind: type[T], about: str | Sequence[str]) -> list[T | None]:
        """Each reply as a `kind` (any type that msgspec converts to), or None."""
        values = []
        for reply, subject in self._complete(prompts, about):
            values.append(value := typed_json(reply.text, kind))
            if value is None and reply.failure is None:
                cause = "a cut reply; raise --llm-reply" if reply.cut else "the reply is not the JSON asked for"
                self._failed[cause].append(subject)
        return values

    def _complete(self, prompts: Sequence[Prompt], about: str | Sequence[str]) -> Iterable[tuple[Reply, str]]:
        self._asked += len(prompts)
        subjects = [about] * len(prompts) if isinstance(about, str) else about
        for reply, subject in zip(self.model.complete(prompts), subjects, strict=True):
            if DECLINES.match(reply.text):
                reply = Reply("", "the model refused")
            if reply.failure is not None:
                self._failed[reply.failure].append(subject)
            yield reply, subject

    def facts(self, text: str, posts: Sequence[Candidate]) -> list[Candidate]:
        """The text's sentences that the posts support, in order, each once, cited, and within 200 characters.

        A citation such as [2] is a hint that the second post is the source; it is not trusted.
        Each fact takes its score, relevance and time from the post that it rests on.
        """
        ids = {post.sources[0] for post in self.screen(posts)}
        trusted = {position: post for position, post in enumerate(posts) if post.sources[0] in ids}
        facts, left_out = ground(statements(text), trusted, self._judge)
        self._kept += len(facts)
        self._left_out += left_out
        return facts

    @property
    def notices(self) -> tuple[str, ...]:
        notices = [
            f"Gap: {_counted(len(subjects), 'call')} to the language model failed ({cause}). "
            f"Facts may be missing on: {_listed(subjects)}"
            for cause, subjects in self._failed.items()
        ]
        if self._cut:
            notices.append(
                f"Gap: the token limit cut short {_counted(len(self._cut), 'answer')} of the language model. "
                f"Facts may be missing on: {_listed(self._cut)}"
            )
        if lost := self._left_out.total():
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in self._left_out.most_common())
            notices.append(f"Left out {lost:,} of {_counted(lost + self._kept, 'generated sentence')}: {reasons}.")
        if withheld := sum(self._injections.values()):
            notices.append(f"Set aside {_counted(withheld, 'post')} that gave the model instructions.")
        if self._asked and not self._kept:
            notices.append("Gap: the language model gave no usable sentence. That does not mean that nothing happened.")
        if not self._check:
            notices.append("Generated sentences were not checked against their sources, and may be false.")
        return tuple(notices)
