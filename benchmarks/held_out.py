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

FOLDS = (
    ("Cranston", "Saddleridge", "Laura", "Houston", "Sandy Hurricane", "Boston"),
    ("Holy", "Sally", "Derecho", "Easter", "Alberta", "West Texas"),
)


def score(shared: Path) -> None:
    training = runpy.run_path(str(Path(__file__).parents[1] / "training/signals.py"))
    embed = Vectors()
    events = training["load"](shared / "data", embed)
    with tempfile.TemporaryDirectory() as folder:
        for number, fold in enumerate(FOLDS):
            others = [event for event in events if not training["named"](event.title, fold)]
            training["train"](others, embed, Path(folder, str(number)))
        command = shlex.join([sys.executable, __file__, "--weights", folder])
        scorer = [sys.executable, shared / "yardstick/score.py", "pool", "streams", "noise", "--run", command]
        subprocess.run(scorer, check=True)


def report(folder: str, arguments: list[str]) -> int:
    """`crisisbrief`, with the weights of the fold that the title names."""
    title = arguments[arguments.index("--title") + 1].lower()
    for number, fold in enumerate(FOLDS):
        if any(name.lower() in title for name in fold):
            weights.FOLDER = Path(folder, str(number))
    return cli.main(arguments)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--weights", folder, *arguments]:
            sys.exit(report(folder, arguments))
        case [shared]:
            score(Path(shared))
        case _:
            sys.exit(__doc__)
