"""The methods that `data/methods.toml` lists, and how options are spelt: `qilp:retriever=splade,gamma=0`.

A method is a function of a `Task`. Each further parameter is a frozen dataclass, whose fields are its options.
"""

import runpy
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, get_type_hints

import msgspec

from crisisbrief import data
from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.records import Summary

if TYPE_CHECKING:
    from crisisbrief.pipelines.task import Task


class Row(NamedTuple):
    name: str
    module: str
    origin: str
    needs_llm: bool
    description: str


TABLE = {name: Row(name, **row) for name, row in data.table("methods")["methods"].items()}
SETS: dict[str, list[str]] = data.table("methods")["sets"]
T = TypeVar("T")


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
