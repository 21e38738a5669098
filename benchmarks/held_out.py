"""Score the default method with each event left out of training: python benchmarks/held_out.py SHARED

SHARED holds `data/` and `yardstick/score.py`. The shipped weights never saw Lilac, Florence or Maryland. The other
labelled events fall in two folds, and each is reported on with weights trained on the rest.
"""

import runpy
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from crisisbrief import cli
from crisisbrief.models.embedder import Vectors
from crisisbrief.signals import weights

TRAINING = Path(__file__).parents[1] / "training"
FOLDS = (
    ("Cranston", "Saddleridge", "Laura", "Houston", "Sandy Hurricane", "Boston"),
    ("Holy", "Sally", "Derecho", "Easter", "Alberta", "West Texas"),
)


def fold_of(title: str) -> int | None:
    return next((at for at, fold in enumerate(FOLDS) if any(name.lower() in title.lower() for name in fold)), None)


def train_folds(data: Path, folder: str) -> None:
    training = runpy.run_path(str(TRAINING / "signals.py"))
    embed = Vectors()
    events = training["load"](data, embed)
    for number in range(len(FOLDS)):
        training["train"]([e for e in events if fold_of(e.title) != number], embed, Path(folder, str(number)))


def use_fold(folder: str, number: int) -> None:
    weights.FOLDER = Path(folder, str(number))
    for loaded in (weights.words, weights.heads, weights.stock_phrases):
        loaded.cache_clear()


def score(shared: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        train_folds(shared / "data", folder)
        command = shlex.join([sys.executable, __file__, "--weights", folder])
        scorer = [sys.executable, shared / "yardstick/score.py", "pool", "streams", "noise", "--run", command]
        subprocess.run(scorer, check=True)


def report(folder: str, arguments: list[str]) -> int:
    """`crisisbrief`, with the weights of the fold that the title names."""
    if (number := fold_of(arguments[arguments.index("--title") + 1])) is not None:
        use_fold(folder, number)
    return cli.main(arguments)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--weights", folder, *arguments]:
            sys.exit(report(folder, arguments))
        case [shared]:
            score(Path(shared))
        case _:
            sys.exit(__doc__)
