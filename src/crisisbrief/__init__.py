"""Cited situation reports from a disaster's posts. The library has the same verbs as the command."""

import os
from importlib import import_module
from typing import Any

# ONNX Runtime reads this as it loads. Without it, it stores a device id and reports on its use.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# Names load on first use, so that `crisisbrief --help` imports no numerical library.
_HOMES = {
    "report": "api.reporting",
    "tag": "api.tags",
    "evaluate": "api.evaluation",
    "compare": "api.comparison",
    "check_run": "api.evaluation",
    "ask": "api.ask",
    "methods": "api.methods",
    "serve": "desk",
    "Stream": "api.stream",
    "SituationReport": "api.result",
    "Task": "pipelines.task",
    "Extractor": "pipelines.extractor",
    "ChatModel": "api.models",
    "Reader": "claims.reader",
    "Embedder": "models.embedder",
    "Reranker": "models.reranker",
    "Candidate": "records",
    "Query": "records",
    "Summary": "records",
    "CrisisbriefError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'crisisbrief' has no attribute {name!r}")
    return getattr(import_module(f"crisisbrief.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
