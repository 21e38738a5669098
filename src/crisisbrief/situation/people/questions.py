"""The question to ask about a group that no post names, where other posts give cause."""

from collections.abc import Sequence
from itertools import islice

import polars as pl

from crisisbrief.records import Entry
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.wording import is_asserted, statements
from crisisbrief.tables import ON_TOPIC
from crisisbrief.tagging.lexicon import Lexicon, plain
from crisisbrief.text import wording

SEARCHED = 1_000  # of a period's most useful passages
CAUSES = 3  # passages cited by a question


def _gives_cause(text: str, causes: Lexicon, group: str) -> bool:
    return any(
        hit.concept == group and is_asserted(sentence, hit.start, hit.end)
        for _, sentence in statements(text)
        for hit in causes.find(sentence)
    )


def follow_ups(scene: Scene, passages: pl.DataFrame, silent: Sequence[str]) -> dict[str, Entry]:
    """The question for each silent group that the period gives cause to ask about, citing that cause."""
    groups = scene.tagger.groups
    if not (phrases := {name: groups[name].cause for name in silent if groups[name].cause}):
        return {}
    causes = Lexicon(phrases)
    credible = passages.filter(pl.col("topical") >= ON_TOPIC, ~pl.col("foreign"))
    useful = credible.top_k(SEARCHED, by=["useful", "text"]).sort("useful", "text", descending=True)
    hits = causes.search(useful.select(plain(wording(pl.col("text")))).to_series())
    questions = {}
    for name in phrases:
        rows = useful[hits.filter(concept=name)["row"].unique(maintain_order=True)].select("text", "sources")
        giving = (sources[0] for text, sources in rows.iter_rows() if _gives_cause(text, causes, name))
        if cited := tuple(dict.fromkeys(islice(giving, CAUSES))):
            questions[name] = Entry(text=groups[name].question, sources=cited)
    return questions
