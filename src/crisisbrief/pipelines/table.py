"""The one table of methods, and the spelling of their options: `qilp:retriever=splade,gamma=0`.

A method is a function of a `Task`. Each further parameter is a frozen dataclass, whose fields are its options.
"""

import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_type_hints

import msgspec

from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.records import Summary

if TYPE_CHECKING:
    from crisisbrief.pipelines.task import Task


class Row(NamedTuple):
    name: str
    module: str  # holds a function of the same name, with underscores for hyphens
    origin: str
    needs_llm: bool
    description: str


TABLE = {
    row.name: row
    for row in (
        Row(
            "brief", "brief", "crisisbrief", False, "The default: a trained cascade, then coverage of topics and groups"
        ),
        Row("qilp", "extractive", "Crisis2Sum", False, "BM25 with Bo1, a cross-encoder, and the query-focused ILP"),
        Row("random", "extractive", "Crisis2Sum", False, "A seeded draw from the retrieved posts"),
        Row("lead", "extractive", "Crisis2Sum", False, "The top post of each query"),
        Row("greedy", "extractive", "Crisis2Sum", False, "The most salient posts"),
        Row("lexrank", "extractive", "Crisis2Sum", False, "Query-focused LexRank"),
        Row("submod", "extractive", "Crisis2Sum", False, "Submodular coverage with dispersion"),
        Row("scc", "extractive", "Crisis2Sum", False, "An ILP over content words and sub-events"),
        Row("oracle", "extractive", "Crisis2Sum", False, "Greedy ROUGE against the reference; for evaluation only"),
        Row("baseline-v1", "extractive", "CrisisFACTS", False, "Posts by the number of queries that retrieve them"),
        Row("baseline-v2", "extractive", "CrisisFACTS", False, "Posts by their summed DFReeKLIM scores"),
        Row("sum", "abstractive", "Crisis2Sum", True, "One summary of the top posts"),
        Row("sum-cot", "abstractive", "Crisis2Sum", True, "Entities, events and results first, then one summary"),
        Row("select-sum", "abstractive", "Crisis2Sum", True, "One summary of QILP's 100 posts"),
        Row("incremental", "abstractive", "Crisis2Sum", True, "A summary updated chunk by chunk"),
        Row("hierarchical", "abstractive", "Crisis2Sum", True, "Chunk summaries merged level by level"),
        Row("nuggets-concat", "nuggets", "Crisis2Sum", True, "Facts extracted for each query, joined into nuggets"),
        Row("nuggets-concat-qilp", "nuggets", "Crisis2Sum", True, "The same nuggets, selected by QILP"),
        Row("nuggets-fuse", "nuggets", "Crisis2Sum", True, "Extracted facts clustered and fused into nuggets"),
        Row("nuggets-fuse-qilp", "nuggets", "Crisis2Sum", True, "The same nuggets, selected by QILP"),
        Row("equal", "equal", "EQUAL", True, "Entity-expanded queries, an equity graph, and community summaries"),
        Row("equal-extractive", "equal", "EQUAL", False, "The same graph, with quotations for each community"),
        Row("trec-abstractive", "equal", "EQUAL", True, "Summaries by query, merged by day and then by event"),
        Row("equal-reference", "equal", "EQUAL", True, "The model-written reference summary"),
    )
}


@dataclass(frozen=True)
class Method:
    """A method with its options set."""

    name: str
    function: Callable[..., Summary]
    settings: Mapping[str, Any]

    def __call__(self, task: "Task") -> Summary:
        summary = self.function(task, **self.settings)
        return msgspec.structs.replace(summary, candidates=summary.candidates[: task.count])


def _function(name: str) -> Callable[..., Summary]:
    if not name.endswith(".py"):
        module = import_module(f"crisisbrief.pipelines.{TABLE[check_choice('method', name, TABLE)].module}")
        return getattr(module, name.replace("-", "_"))
    path = Path(name)
    if not path.is_file() or (function := runpy.run_path(name).get(path.stem)) is None:
        raise CrisisbriefError(f"{name} must be a Python file that defines a function named {path.stem}.")
    return function


def _stages(function: Callable[..., Summary]) -> dict[str, type[Any]]:
    _task, *others = signature(function).parameters
    return {name: kind for name, kind in get_type_hints(function).items() if name in others}


def _options(function: Callable[..., Summary]) -> dict[str, Any]:
    return {option.name: option.default for stage in _stages(function).values() for option in fields(stage)}


def _configured(stage: type[Any], given: Mapping[str, str]) -> Any:
    """Converted through a stand-in: msgspec leaves a cache on a class, which could then not travel to a cluster."""
    kinds = get_type_hints(stage, include_extras=True)
    named = msgspec.defstruct(
        "Options", [(each.name, kinds[each.name]) for each in fields(stage) if each.name in given]
    )
    return stage(**msgspec.structs.asdict(msgspec.convert(given, named, strict=False)))


def resolve(method: str | Callable[..., Summary]) -> Method:
    """The method for a name from the table, a Python file, either followed by `:option=value,...`, or a function."""
    if isinstance(method, Method):
        return method
    given: dict[str, str] = {}
    if isinstance(method, str):
        name, _, listed = method.rpartition(":") if "=" in method else (method, "", "")
        function = _function(name or method)
        given = {
            key.strip().replace("-", "_"): value for key, _, value in (o.partition("=") for o in listed.split(",") if o)
        }
    else:
        function, method = method, method.__name__
    for key in given:
        check_choice(f"option of {method.rpartition(':')[0]}", key, _options(function) or ["(it has none)"])
    try:
        settings = {name: _configured(stage, given) for name, stage in _stages(function).items()}
    except (msgspec.ValidationError, TypeError, ValueError) as error:
        raise CrisisbriefError(f"{method}: {error}. `crisisbrief methods` lists the options.") from error
    return Method(method, function, settings)


def methods() -> list[dict[str, Any]]:
    """Every method's name, origin, need of a language model, description, and options with their defaults."""
    return [
        {key: value for key, value in row._asdict().items() if key != "module"}
        | {"options": _options(_function(row.name))}
        for row in TABLE.values()
    ]
