"""Crisis2Sum's ways of summarising with a language model (its Tables 5 to 9). Each returns unchecked text."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from crisisbrief.abstract.prompts import chunks, cost, fit, room
from crisisbrief.abstract.replies import plain_lines
from crisisbrief.abstract.writer import Writer
from crisisbrief.models.llm import Prompt, count_tokens
from crisisbrief.models.messages import DATA_RULE, as_data, listing
from crisisbrief.records import Candidate
from crisisbrief.text import sentences

SYSTEM = f"You write one detailed summary for the officers who respond to a disaster. {DATA_RULE}"
RULES = (
    "Keep to the facts given, add nothing of your own, and keep as many details as you can. "
    "Write plain paragraphs, not a list, in short sentences that each make sense alone. Say each thing once."
    "\n\nSummary:"
)
ELEMENTS = (
    "Answer three questions about these posts. Which people, places and organisations matter most? "
    "What is happening? What has it led to?"
)


def summary_prompt(posts: str) -> Prompt:
    return Prompt(SYSTEM, f"{posts}\n\nSummarise what these posts report. {RULES}")


def _elements_prompt(posts: str) -> Prompt:
    return Prompt(SYSTEM, f"{posts}\n\n{ELEMENTS}")


def _informed_prompt(elements: str, posts: str) -> Prompt:
    task = "Using the notes, summarise what the posts report."
    return Prompt(SYSTEM, f"{posts}\n\nNotes on the posts: {elements}\n\n{task} {RULES}")


def _update_prompt(earlier: str, posts: str) -> Prompt:
    task = "Rewrite the summary so that it also holds whatever is new and vital in these posts."
    return Prompt(SYSTEM, f"The summary so far: {earlier}\n\n{posts}\n\n{task} {RULES}")


def _merge_prompt(summaries: str) -> Prompt:
    return Prompt(SYSTEM, f"{summaries}\n\nThese are earlier summaries. Merge them into one. {RULES}")


def _within(text: str, tokens: int) -> str:
    """The model's text as data for its next prompt: as many of its first distinct sentences as fit."""
    parts = list(dict.fromkeys(as_data(part) for line in plain_lines(text) for part in sentences(line)))
    parts = [part if part.endswith((".", "!", "?")) else f"{part}." for part in parts]  # lines become one
    totals = accumulate(count_tokens(f" {part}") for part in parts)
    return " ".join(part for part, total in zip(parts, totals, strict=True) if cost("") + total <= tokens)


def _listed(posts: Sequence[Candidate]) -> str:
    return listing(post.text for post in posts)


def _carried(writer: Writer, space: int) -> int:
    """The tokens to set aside for one reply in a later prompt. Our estimate of them runs high."""
    return min(space // 2, writer.model.reply * 3 // 2)


def summarise(writer: Writer, posts: Sequence[Candidate]) -> str:
    """One summary of as many of the first posts as fit."""
    prompt, shown = fit(writer.model, summary_prompt, posts)
    return writer.ask([prompt], "the whole summary")[0] if shown else ""


def summarise_by_elements(writer: Writer, posts: Sequence[Candidate]) -> str:
    """SumCoT (Wang et al. 2023): name the entities, events and results, then summarise with them."""
    space = room(writer.model, partial(_informed_prompt, ""))
    carried = _carried(writer, space)
    if not (runs := chunks(posts, space - carried)):
        return ""
    (elements,) = writer.ask([_elements_prompt(_listed(runs[0]))], "the entities and events")
    return writer.ask([_informed_prompt(_within(elements, carried), _listed(runs[0]))], "the whole summary")[0]


def summarise_incrementally(writer: Writer, posts: Sequence[Candidate]) -> str:
    """Update one summary with each chunk in turn. A failed update leaves it as it was."""
    space = room(writer.model, partial(_update_prompt, ""))
    carried, summary = _carried(writer, space), ""
    runs = chunks(posts, space - carried)
    for number, run in enumerate(runs, 1):
        frame = partial(_update_prompt, _within(summary, carried)) if summary else summary_prompt
        summary = writer.ask([frame(_listed(run))], f"part {number} of {len(runs)} of the posts")[0] or summary
    return summary


def summarise_hierarchically(writer: Writer, posts: Sequence[Candidate]) -> str:
    """Summarise each chunk, then merge summaries until one is left. A failed merge passes its inputs on."""
    runs = chunks(posts, room(writer.model, summary_prompt))
    parts = [f"part {number} of {len(runs)} of the posts" for number in range(1, len(runs) + 1)]
    summaries = list(filter(None, writer.ask([summary_prompt(_listed(run)) for run in runs], parts)))
    space = room(writer.model, _merge_prompt)
    while len(summaries) > 1:  # any two fit one prompt, so each round leaves fewer
        groups = chunks([Candidate(text=_within(summary, space // 2), sources=()) for summary in summaries], space)
        prompts = [_merge_prompt(_listed(group)) for group in groups if len(group) > 1]
        merged = iter(writer.ask(prompts, "the merged summary"))
        summaries = [(len(group) > 1 and next(merged)) or "\n".join(s.text for s in group) for group in groups]
    return "".join(summaries)
