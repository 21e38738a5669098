"""ROUGE-1, ROUGE-2 and ROUGE-L F1 with Porter stemming, as the track computes them."""

from functools import cache

from crisisbrief.errors import require


class _Stemmer:
    """NLTK's Porter stemmer, which is slow, asked once for each word."""

    def __init__(self) -> None:
        self.stem = cache(require("nltk.stem.porter", "research").PorterStemmer().stem)


class Rouge:
    """rouge-score's measures. Its table for the longest common subsequence takes minutes and gigabytes on an
    event's summary, so that one length comes from RapidFuzz's bit-parallel algorithm."""

    def __init__(self) -> None:
        split, stemmer = require("rouge_score.tokenize", "research").tokenize, _Stemmer()
        self.tokenize = cache(lambda text: split(text, stemmer))
        self._ngrams = require("rouge_score.rouge_scorer", "research").RougeScorer(["rouge1", "rouge2"], tokenizer=self)
        self._common = require("rapidfuzz.distance.LCSseq", "research").similarity

    def __call__(self, summary: str, reference: str) -> dict[str, float]:
        scores = {name: score.fmeasure for name, score in self._ngrams.score(reference, summary).items()}
        ours, theirs = self.tokenize(summary), self.tokenize(reference)
        common = self._common(ours, theirs)
        return scores | {"rougeL": 2 * common / (len(ours) + len(theirs)) if common else 0.0}
