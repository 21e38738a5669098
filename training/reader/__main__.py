"""Train the reader, its sieve and the ranking head: python -m training.reader DATA

DATA is the folder with cases.json, from which the labels in training/labels take their posts' text: CrisisLex T6 and
T26 (Olteanu et al. 2014, 2015), IDRISI (Suwaileh et al.), the Haiti text messages (Munro), FIRE 2017 IRMiDis,
PR-Disaster-Tweets and the TREC CrisisFACTS pool. Without DATA it trains on the written examples alone.
"""

import argparse
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from crisisbrief.claims.reader import Reader, Reading, decode
from crisisbrief.files import TRAINED
from crisisbrief.models.encoder import Encoder, base
from crisisbrief.models.encoder_graph import tuned
from training.reader import examples, ranking, sieve
from training.reader.fit import batches, fit
from training.reader.network import Network


class TrainedReader(Reader):
    def __init__(self, weights: Path) -> None:
        super().__init__()
        self._encoder = Encoder(weights)

    def read(self, texts: Sequence[str]) -> Iterable[Reading]:
        return map(decode, texts, self._encoder(texts))


def labelled(data: Path | None) -> list[examples.Example]:
    written = examples.written()
    if data is None:
        return list(examples.cleaned(written))
    if copied := examples.overlapping(written, data):
        raise SystemExit("These written examples share words with real posts:\n" + "\n".join(e.text for e in copied))
    return examples.without_tests(list(examples.cleaned([*examples.real(data), *written])), data)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--epochs", type=float, default=5)
    parser.add_argument("--rate", type=float, default=2.5e-4)
    parser.add_argument("--resume", type=Path, metavar="WEIGHTS", help="go on from these, as after adding labels")
    parser.add_argument("--keep", type=float, default=0.35, help="the share of those weights in the result")
    parser.add_argument("--new", nargs="+", default=(), metavar="FILE", help="written examples to show thrice as often")
    parser.add_argument("--seed", type=int, default=0, help="of the order and the variants; take another to go on")
    parser.add_argument("--sample", type=int, metavar="N", help="use only this many examples, as a check")
    parser.add_argument("--out", type=Path, default=TRAINED)
    options = parser.parse_args(arguments)

    rng, encoder, found = random.Random(options.seed), Encoder(), labelled(options.data)
    found = rng.sample(found, options.sample or len(found))
    config, weights = base()
    network, teacher = Network(config, weights), Network(config, weights)
    if options.resume:
        with np.load(options.resume) as trained:
            network.resume(earlier := tuned(weights, trained))
    shown = found + 2 * [example for example in found if example.origin in options.new]
    fit(network, teacher, encoder, list(batches(shown, encoder, options.epochs, rng)), options.rate)
    if options.resume:  # an average of two runs' weights errs less on new events than either
        network.resume(earlier, options.keep)
    options.out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(options.out / "reader.npz", **network.stored())
    np.savez(options.out / "sieve.npz", **sieve.train(found, encoder))
    if options.data:
        head = ranking.train(options.data, TrainedReader(options.out / "reader.npz"))
        np.savez_compressed(options.out / "ranking.npz", **head)


if __name__ == "__main__":
    main()
