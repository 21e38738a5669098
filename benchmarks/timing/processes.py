"""Time whole processes: the command, or a Python program that makes the same call of the library."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from msgspec.structs import replace

from crisisbrief.pipelines.table import TABLE
from crisisbrief.render import FORMATS
from timing.inputs import COMMAND, HAZARD, Inputs
from timing.results import METHODS, Timing
from timing.stand_in import serving

QUESTION = "Which roads are closed?"


def measure(job: str, command: Sequence[Any]) -> Timing:
    """A failure is shown, and costs only its own cell."""
    with TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            sys.stderr.buffer.write(errors.read()[-2000:])
            return Timing(job, None)
    return Timing(job, seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def as_command(verb: str, source: Path, options: dict[str, Any], llm: tuple[str, str] | None) -> list[Any]:
    command = [*COMMAND, verb, source]
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        command += [flag] if value is True else [flag, *value] if isinstance(value, tuple) else [flag, value]
    return command + (["--llm-url", llm[0], "--llm-model", "stand-in", "--llm-cache", llm[1]] if llm else [])


def as_program(verb: str, source: Path, options: dict[str, Any], llm: tuple[str, str] | None) -> list[Any]:
    model = f"llm=crisisbrief.ChatModel({llm[0]!r}, 'stand-in', cache={llm[1]!r})" if llm else ""
    plain = {name: str(value) if isinstance(value, Path) else value for name, value in options.items()}
    return [sys.executable, "-c", f"import crisisbrief; crisisbrief.{verb}({str(source)!r}, **{plain!r}, {model})"]


def _call(inputs: Inputs, job: str, out: Path) -> tuple[str, Path, dict[str, Any]]:
    """The job's verb, its input and its options."""
    stream, general = inputs.stream, {"hazard": HAZARD, "facts": 32, "out": out}
    match job.split(" ", 1):
        case ["tag"]:
            return "tag", stream, {"out": out}
        case ["ask"]:
            return "ask", stream, {"question": QUESTION}
        case ["read", name]:
            return "tag", inputs.file(name), {"day_first": True, "out": out}
        case ["write", name]:
            named = out.with_name(f"out{FORMATS[name].suffix}")
            return "report", inputs.file("crisisfacts"), general | {"days": inputs.days, "out": named}
        case ["evaluate"]:
            return "evaluate", inputs.report(), {"references": inputs.reference, "posts": stream, "out": out}
        case ["compare"]:
            period = "all" if inputs.one_period else "day"
            return "compare", stream, general | {"methods": METHODS, "references": inputs.reference, "period": period}
        case ["oracle"]:
            return "compare", stream, general | {"methods": job, "references": inputs.reference}
        case _:
            return "report", stream, general | {"method": job}


def time_process(spelling: Callable[..., list[Any]], inputs: Inputs, job: str) -> Iterator[Timing]:
    """The job's timing, `as_command` or `as_program`. Before `compare`'s own come its charges to the methods."""
    writes = job == "compare" or (job in TABLE and TABLE[job].needs_llm)
    with serving() as url, TemporaryDirectory() as scratch:
        out, llm = Path(scratch, "out.json"), (url, f"{scratch}/replies.sqlite") if writes else None
        timing = measure(job, spelling(*_call(inputs, job, out), llm))
        if job == "compare" and timing.seconds:
            timing = replace(timing, one_period=inputs.one_period)
            for method, scores in json.loads(out.read_bytes())["methods"].items():
                yield replace(timing, job=method, seconds=scores["seconds"]["value"], megabytes=None, charged=True)
        yield timing
