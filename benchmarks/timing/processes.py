"""Time whole processes: the command, or a Python program that makes the same call of the library."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from crisisbrief.pipelines.table import TABLE
from crisisbrief.render import FORMATS
from timing.inputs import Inputs
from timing.results import METHODS, Timing
from timing.stand_in import serving

COMMAND = [sys.executable, "-m", "crisisbrief"]
HAZARD, QUESTION = "wildfire", "Which roads are closed?"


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


def _command(verb: str, source: Path, options: dict[str, Any], llm: tuple[str, str] | None) -> list[Any]:
    command = [*COMMAND, verb, source]
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        command += [flag] if value is True else [flag, *value] if isinstance(value, tuple) else [flag, value]
    return command + (["--llm-url", llm[0], "--llm-model", "stand-in", "--llm-cache", llm[1]] if llm else [])


def _program(verb: str, source: Path, options: dict[str, Any], llm: tuple[str, str] | None) -> list[Any]:
    model = f"llm=crisisbrief.ChatModel({llm[0]!r}, 'stand-in', cache={llm[1]!r})" if llm else ""
    call = f"crisisbrief.{verb}({str(source)!r}, **{options!r}, {model})"
    return [sys.executable, "-c", f"import crisisbrief; from pathlib import PosixPath; {call}"]


@dataclass(frozen=True)
class Processes:
    inputs: Inputs
    door: str  # "command" or "library"

    def time(self, job: str) -> Iterator[Timing]:
        with TemporaryDirectory() as scratch:
            out = Path(scratch, "out.json")
            timing = self._run(job, *self._call(job, out))
            if job == "compare" and timing.seconds:
                for method, scores in json.loads(out.read_bytes())["methods"].items():
                    yield Timing(method, scores["seconds"]["value"], charged=True)
            yield timing

    def _run(self, job: str, verb: str, source: Path, options: dict[str, Any]) -> Timing:
        writes = job == "compare" or (job in TABLE and TABLE[job].needs_llm)
        with serving() as url, TemporaryDirectory() as scratch:
            llm = (url, f"{scratch}/replies.sqlite") if writes else None
            return measure(job, (_command if self.door == "command" else _program)(verb, source, options, llm))

    def _call(self, job: str, out: Path) -> tuple[str, Path, dict[str, Any]]:
        """The verb, its input and its options."""
        inputs, stream = self.inputs, self.inputs.stream
        match job.split(" ", 1):
            case ["tag"]:
                return "tag", stream, {"out": out}
            case ["ask"]:
                return "ask", stream, {"question": QUESTION}
            case ["read", name]:
                return "tag", inputs.file(name), {"day_first": True, "out": out}
            case ["write", name]:
                out = out.with_name(f"out{FORMATS[name].suffix}")
                return "report", inputs.file("crisisfacts"), {"hazard": HAZARD, "days": inputs.days, "out": out}
            case ["evaluate"]:
                self._run("brief", *self._call("brief", report := out.with_name("report.json")))
                return "evaluate", report, {"references": inputs.reference, "posts": stream, "out": out}
            case ["compare" | "oracle"]:
                chosen = {"methods": METHODS if job == "compare" else job, "references": inputs.reference}
                return "compare", stream, {"hazard": HAZARD, **chosen, "facts": 32, "out": out}
            case _:
                return "report", stream, {"hazard": HAZARD, "method": job, "out": out}
