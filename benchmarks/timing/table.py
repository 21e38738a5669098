"""All timings as one Markdown table, with the notes that it needs."""

from collections.abc import Iterator

from timing.interfaces import INTERFACES
from timing.results import JOBS, METHODS, SIZES, Results, Timing

NOTES = """\
Seconds, by the number of posts. A dash means that the interface does not offer the job, and an empty cell that it was
not run. Brackets hold the speed as a multiple of the recipe's. Peak memory is the command's, at the largest size.

- Methods, `tag`, `evaluate`, `compare` and the library's `ask` are whole processes, with models on disk and no cached
  reply. `compare` runs all the methods. `evaluate` scores `brief`'s report and reads its posts.
- Methods that write call a stand-in server on this machine, which answers at once. Their time includes the check of
  what it writes, but none of a language model's.
- A reader is a whole `tag` by the command, `read` alone in the library, and upload, preview and storing on the desk.
- An export is a whole `report` by the command, the rendering alone in the library, and a download from the desk.
- The desk runs only `brief`, timed from the upload to the page. Its `ask` is one question after that. For ten users,
  who each pause half a second between requests, the figure is the 95th percentile; the import is of 20,000 posts.
- † is what that interface's `compare` charged the method: the first stage, every stage that it shares with others, and
  its own work. It leaves out the start, reading the file, loading a model that another method had loaded, and the
  sections.{confirmations}
- Reports are by day, but for ‡, where the whole stream is one period."""


def shown(timing: Timing) -> str:
    if (seconds := timing.seconds) is None:
        return "failed"
    digits = 2 if seconds < 10 else 1 if seconds < 100 else 0
    return f"{seconds:,.{digits}f}" + "†" * timing.charged + "‡" * timing.one_period


def _cell(results: Results, interface: str, size: int, job: str) -> str:
    if job not in INTERFACES[interface].offers and (interface, job) != ("command", "recipe"):
        return "–"
    if not (timing := results.get(interface, size, job) or results.get(interface, size, job, charged=True)):
        return ""
    recipe = results.get("command", size, "recipe") if job in METHODS and not timing.charged else None
    if recipe and recipe.seconds and timing.seconds:
        return f"{shown(timing)} ({recipe.seconds / timing.seconds:.0f}×)"
    return shown(timing)


def _row(results: Results, title: str, job: str, sizes: tuple[int, ...]) -> str:
    """Fewer sizes than columns fill the last ones."""
    blank = [""] * (len(SIZES) - len(sizes))
    cells = [
        cell for interface in INTERFACES for cell in (*blank, *(_cell(results, interface, size, job) for size in sizes))
    ]
    largest = results.get("command", sizes[-1], job)
    peak = f"{largest.megabytes:,.0f}" if largest and largest.megabytes else ""
    return f"| {' | '.join([title, *cells, peak])} |"


def _confirmations(results: Results) -> Iterator[str]:
    """How much longer a whole command took than the method's charge, where there are both."""
    for size in SIZES:
        gaps = {}
        for job in METHODS:
            whole, part = (results.get("command", size, job, charged=charged) for charged in (False, True))
            if whole and part and whole.seconds and part.seconds and not part.one_period:
                gaps[job] = whole.seconds - part.seconds
        if gaps:
            spread = f"{min(gaps.values()):+.1f} to {max(gaps.values()):+.1f} s"
            yield f"\n  At {size:,} posts, the whole commands of {len(gaps)} methods differed from it by {spread}."


def table(results: Results) -> str:
    columns = [f"{interface.capitalize()}, {size:,}" for interface in INTERFACES for size in SIZES]
    desk = results.get("desk", SIZES[-1], "brief")
    others = sorted({(line.size, JOBS.index(line.timing.job)) for line in results.lines if line.size not in SIZES})
    return "\n".join(
        [
            f"| {' | '.join(['Job', *columns, 'Peak MB'])} |",
            "|---|" + "--:|" * (len(columns) + 1),
            *(_row(results, job, job, SIZES) for job in JOBS),
            *(_row(results, f"{JOBS[job]}, at {size:,} posts", JOBS[job], (size,)) for size, job in others),
            "",
            NOTES.format(confirmations="".join(_confirmations(results))),
            *([f"- The desk holds {desk.megabytes:,.0f} MB at {SIZES[-1]:,} posts."] if desk else []),
        ]
    )
