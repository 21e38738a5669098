"""The steps of scoring that `evaluate` and `compare` share."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import polars as pl

from crisisbrief.api.analysis import Analysis
from crisisbrief.api.scoreboard import Scoreboard
from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics.answers import Answers
from crisisbrief.metrics.grounded import Evidence
from crisisbrief.metrics.loading import File
from crisisbrief.metrics.outputs import Output
from crisisbrief.metrics.scoring import Scorer
from crisisbrief.metrics.table import tabulate
from crisisbrief.models.llm import LanguageModel
from crisisbrief.records.scores import Unit
from crisisbrief.render.scores import format_of
from crisisbrief.tables import EVIDENCE

log = logging.getLogger(__name__)


def check_out(out: File | None) -> None:
    """Refuse a wrong name before the work, not after it."""
    if out is not None:
        format_of(out)
        if not Path(out).parent.is_dir():
            raise CrisisbriefError(f"Cannot write {out}: its folder is not there. Make it, or choose another.")


def checker(cross_check: bool, llm: LanguageModel | None) -> LanguageModel | None:
    if cross_check and llm is None:
        raise CrisisbriefError("The cross-check asks a language model. Name one with --llm-url and --llm-model.")
    return llm if cross_check else None


def evidence_in(analysis: Analysis) -> Evidence:
    """The tags that count as evidence are those that the report's group sections accept."""
    passages = analysis.passages.with_columns(groups=pl.when(EVIDENCE).then("groups").otherwise([]))
    return Evidence(passages, analysis.posts, analysis.tagger)


def _reference_notes(answers: Answers, outputs: Sequence[Output]) -> Iterator[str]:
    names = list(dict.fromkeys(output.event for output in outputs))
    if bare := [name for name in names if not answers.events[name].references]:
        remedy = "If it is one of the track's, name it with --event" if answers.years else "Give one with --reference"
        more = f" and {len(bare) - 1} more" if len(bare) > 1 else ""
        yield f"There is no reference for {bare[0]}{more}, so no ROUGE, SR, α-nDCG or SP. {remedy}."


def conclude(
    scorer: Scorer,
    answers: Answers,
    outputs: Sequence[Output],
    units: Sequence[Unit],
    notes: Sequence[str],
    *,
    each: bool,
    out: File | None,
) -> Scoreboard:
    """The table, written to `out` if that is given."""
    if not units:
        causes = [f"{output.method}: {output.failure}" for output in outputs if output.failure] or scorer.notes
        raise CrisisbriefError(f"Nothing could be scored. {' '.join(causes[:2])}")
    remarks = [*_reference_notes(answers, outputs), *scorer.notes, *notes]
    scores = Scoreboard(**msgspec.structs.asdict(tabulate(outputs, units, by=scorer.by, notes=remarks, listed=each)))
    if out is not None:
        scores.save(out)
        log.info("Wrote %s%s", out, f". These methods failed: {', '.join(scores.failures)}" if scores.failures else "")
    return scores
