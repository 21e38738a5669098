"""EQUAL's cross-check of Tables 3 and 4: a language model finds the mentions that keywords count."""

from collections import Counter
from collections.abc import Iterator, Sequence

from crisisbrief import data
from crisisbrief.metrics.equity import COUNTED
from crisisbrief.models.llm import LanguageModel, Prompt, count_tokens
from crisisbrief.models.messages import DATA_RULE, as_data, listing, typed_json

MEANINGS = {kind: row["meaning"] for kind, row in data.table("equal")["counted"].items()}
SYSTEM = (
    "You audit a disaster summary. For each kind below, copy every short phrase of the summary that mentions it, "
    "word for word. Reply with one JSON object that has a list of phrases for each kind, empty if there are none.\n"
    + "".join(f"{kind}: {meaning}\n" for kind, meaning in MEANINGS.items())
    + DATA_RULE
)
SCHEMA = {
    "type": "object",
    "properties": {kind: {"type": "array", "items": {"type": "string"}} for kind in COUNTED},
    "required": list(COUNTED),
    "additionalProperties": False,
}
LINE_TOKENS = 6  # a line's number in a listing


def _prompt(lines: Sequence[str]) -> Prompt:
    return Prompt(SYSTEM, listing(lines), schema=SCHEMA)


def _parts(lines: Sequence[str], model: LanguageModel) -> Iterator[list[str]]:
    """The lines in runs that fit the model's context."""
    room = model.context - model.reply - _prompt([]).tokens()
    part: list[str] = []
    used = 0
    for line in lines:
        tokens = count_tokens(line) + LINE_TOKENS
        if part and used + tokens > room:
            yield part
            part, used = [], 0
        part.append(line)
        used += tokens
    if part:
        yield part


def cross_check(lines: Sequence[str], model: LanguageModel) -> dict[str, float | None]:
    """Mentions of each kind. A phrase counts at most as often as the text holds it; a failed call undefines all."""
    parts = list(_parts(lines, model))
    counts: Counter[str] = Counter()
    for part, reply in zip(parts, model.complete([_prompt(part) for part in parts]), strict=True):
        found = typed_json(reply.text, dict[str, list[str]])
        if found is None or not found.keys() >= COUNTED.keys():
            return dict.fromkeys(COUNTED)
        text = "\n".join(map(as_data, part)).lower()
        for kind in COUNTED:
            phrases = Counter(phrase.strip().lower() for phrase in found[kind] if phrase.strip())
            counts[kind] += sum(min(times, text.count(phrase)) for phrase, times in phrases.items())
    return {kind: counts[kind] for kind in COUNTED}
