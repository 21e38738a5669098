"""Time a whole `equal --period all` report, apart from waiting for the language model.

    python benchmarks/equal_speed.py event.jsonl

The stand-in model answers at once. It rewords the lines that it is shown, so that they are checked as a model's are.
"""

import argparse
import json
import resource
import time
from collections.abc import Sequence

import crisisbrief
from crisisbrief.models.llm import Prompt, Reply
from crisisbrief.models.messages import listed


class Instant:
    context, reply, dry_run, calls = 32_768, 4096, False, 0

    def complete(self, prompts: Sequence[Prompt]) -> list[Reply]:
        self.calls += len(prompts)
        return [Reply(self._answer(prompt, listed(prompt.user))) for prompt in prompts]

    def _answer(self, prompt: Prompt, lines: list[str]) -> str:
        if prompt.schema:
            terms = enumerate(prompt.schema["required"])
            return json.dumps({term: [f"{name} {term}" for name in lines[n::40]] for n, term in terms})
        wanted = 5 if prompt.user.startswith("Themes") else 40  # sentences: a community's, or about 650 words
        return "\n".join(f"Reportedly {line.removeprefix('Reportedly ')[:180]}" for line in lines[:wanted])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("posts")
    parser.add_argument("--method", default="equal")
    options, model = parser.parse_args(), Instant()
    start = time.perf_counter()  # the package imports its libraries on first use, so they are timed too
    report = crisisbrief.report(options.posts, hazard="wildfire", period="all", method=options.method, llm=model)
    [period] = report.periods
    print(
        f"{period.posts:,} posts, {model.calls} calls, {len(period.facts)} facts: "
        f"{time.perf_counter() - start:.1f} s, {time.process_time():.1f} CPU s, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB"
    )


if __name__ == "__main__":
    main()
