"""Train the trust in figures: python training/figures.py DATA

DATA is the folder with cases.json. figures.csv, beside this file, says of each value that the training streams claim
whether it is a true count of their incident. It is not if it is misread, another incident's, one site's, or a guess
above the count of its time. These labels are model-labelled. The posts come from CrisisLex (Olteanu et al. 2014, 2015),
IDRISI (Suwaileh et al.) and the TREC CrisisFACTS pool.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from crisisbrief import Stream
from crisisbrief.situation.figures import trust
from crisisbrief.situation.figures.hearing import hearings
from crisisbrief.situation.scene import Scene

LABELS = {row[:3]: bool(row[3]) for row in pl.read_csv(Path(__file__).with_name("figures.csv")).iter_rows()}
THINNED = (1, 2, 4)  # each stream is also read with one passage in two and in four, as a smaller one would be
POOL = 0.5  # the weight of the pool, where many wrong values are a language model's inventions


class Row(NamedTuple):
    key: tuple[str, str, int]
    signs: dict[str, float]


def is_pool(name: str) -> bool:
    return name.startswith("CrisisFACTS")


def load(data: Path) -> Iterator[tuple[str, Scene]]:
    for case in json.loads((data / "cases.json").read_text(encoding="utf-8")):
        name = Path(case["file"]).stem
        if any(key[0] == name for key in LABELS):
            stream = Stream(timezone="UTC").add(data / case["file"])
            yield name, stream.analyse(title=case["title"], hazard=case["hazard"]).scene()


def contenders(name: str, scene: Scene, weights: dict[str, float]) -> Iterator[Row]:
    """Each labelled value, whenever it is weighed and could be the headline."""
    passages = scene.passages.with_columns(lower=pl.col("text").str.to_lowercase())
    for step in THINNED:
        weighed = {}
        for every in hearings(scene, passages.gather_every(step), weights):
            for heard in (heard for heard in every if heard.signs and heard.signs is not weighed.get(heard)):
                weighed[heard] = heard.signs
                keys = [(name, heard.measure.label, round(value.size)) for value in heard.values]
                top = max((key[2] for key in keys if LABELS.get(key)), default=0)
                for at, key in enumerate(keys):
                    if key in LABELS and (key[2] >= 0.8 * top or not heard.measure.running):
                        yield Row(key, {sign: float(column[at]) for sign, column in heard.signs.items()})


def fit(rows: list[Row]) -> dict[str, float]:
    names, times = list(rows[0].signs), Counter(row.key for row in rows)
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000).fit(
        np.array([list(row.signs.values()) for row in rows]),
        [LABELS[row.key] for row in rows],
        sample_weight=[times[row.key] ** -0.7 * (POOL if is_pool(row.key[0]) else 1) for row in rows],
    )
    return {name: round(float(weight), 3) for name, weight in zip(names, model.coef_[0], strict=True)}


def examples(data: Path) -> list[Row]:
    scenes, weights = dict(load(data)), {}
    for _ in range(2):  # one sign is the trust in a post's other figures
        rows = [row for name, scene in scenes.items() for row in contenders(name, scene, weights)]
        weights = fit(rows)
    return rows


def save(weights: dict[str, float]) -> None:
    trust.WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    save(fit(examples(parser.parse_args().data)))
