"""Fit prompts to the model's context by dropping whole posts."""

from collections.abc import Callable, Sequence

from crisisbrief.errors import CrisisbriefError
from crisisbrief.models.llm import LanguageModel, Prompt, count_tokens
from crisisbrief.models.messages import as_data, listing
from crisisbrief.records import Candidate

Frame = Callable[[str], Prompt]  # makes the prompt around a listing

LABEL_TOKENS = 6
SMALLEST_ROOM = 100  # tokens


def cost(text: str) -> int:
    """The tokens that a text takes in a listing."""
    return count_tokens(as_data(text)) + LABEL_TOKENS


def room(model: LanguageModel, frame: Frame) -> int:
    """The tokens left for posts beside the instructions and the reply."""
    empty = frame(listing([]))
    if (left := model.context - empty.tokens() - empty.reply_tokens(model)) < SMALLEST_ROOM:
        raise CrisisbriefError(
            f"A context of {model.context:,} tokens leaves no room for posts beside the instructions and the reply. "
            "Raise --llm-context, or lower --llm-reply."
        )
    return left


def chunks(posts: Sequence[Candidate], tokens: int) -> list[list[Candidate]]:
    """The posts in order, in runs of at most so many tokens. A post that is longer by itself is dropped."""
    runs: list[list[Candidate]] = []
    left = 0
    for post in posts:
        if (needed := cost(post.text)) > tokens:
            continue
        if needed > left:
            runs.append([])
            left = tokens
        runs[-1].append(post)
        left -= needed
    return runs


def fit(model: LanguageModel, frame: Frame, posts: Sequence[Candidate]) -> tuple[Prompt, list[Candidate]]:
    """The prompt with as many of the first posts as fit, and those posts."""
    shown = next(iter(chunks(posts, room(model, frame))), [])
    return frame(listing(post.text for post in shown)), shown
