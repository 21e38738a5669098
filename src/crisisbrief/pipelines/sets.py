"""Named sets of methods: the rows of each paper's tables and figures. Intervals compare with a set's first row."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_RETRIEVERS = (
    "",
    ":reranker=none",
    ":retriever=dfreeklim,reranker=none",
    ":retriever=splade,reranker=none",
    ":reranker=monot5",
)
_SOURCES = ("", *(f":source_type={source}" for source in ("Twitter", "Reddit", "News", "Facebook")))
_NUGGETS = ("nuggets-concat", "nuggets-concat-qilp", "nuggets-fuse", "nuggets-fuse-qilp")
_EXTRACTIVE = ("random", "greedy", "lead", "lexrank", "submod", "scc")
_ABSTRACTIVE = ("sum", "sum-cot", "select-sum", "incremental", "hierarchical")

SETS = {
    "crisis2sum-table1": ("qilp", *_EXTRACTIVE, *_ABSTRACTIVE, *_NUGGETS, "oracle"),
    "crisis2sum-table2": ("qilp", "greedy", "scc", "incremental", "hierarchical", *_NUGGETS),
    "crisis2sum-extractive": ("qilp", *_EXTRACTIVE, "oracle"),
    "crisis2sum-ablations": (
        "qilp",
        "qilp:gamma=0",
        "qilp:beta=0",
        "qilp:beta=0,gamma=0",
        "qilp:concepts=entities",
        "qilp:reranker=none",
    ),
    "crisis2sum-retrievers": tuple(method + options for method in ("qilp", "oracle") for options in _RETRIEVERS),
    "crisis2sum-sources": tuple(method + options for method in ("qilp", "oracle") for options in _SOURCES),
    "equal-table2": ("equal:fill=false", "baseline-v1", "baseline-v2", "trec-abstractive"),
    "equal-table5": (
        "equal:fill=false",
        "equal:expand=false,graph=false",
        "equal:graph=false",
        "equal:expand=false,fill=false",
    ),
}


def expand(methods: Iterable[str | T]) -> Iterator[str | T]:
    """The methods, with each set's in its place. Options after a set's name go to all that do not set them."""
    for method in methods:
        name, _, options = method.partition(":") if isinstance(method, str) else ("", "", "")
        if name not in SETS:
            yield method
            continue
        for member in SETS[name]:
            base, _, own = member.partition(":")
            yield f"{base}:{','.join(filter(None, [options, own]))}".removesuffix(":")
