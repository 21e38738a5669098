"""Score one method's output for one event, as a whole or day by day."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.metrics import equity
from crisisbrief.metrics.answers import Event, Reference
from crisisbrief.metrics.bertscore import BertScore
from crisisbrief.metrics.crosscheck import cross_check
from crisisbrief.metrics.grounded import Evidence, grounded_facts, grounded_sections
from crisisbrief.metrics.matching import matching_2022, matching_2023
from crisisbrief.metrics.measures import MEASURES, split, wanted
from crisisbrief.metrics.outputs import Output, Ranking, joined
from crisisbrief.metrics.protocols import Protocol
from crisisbrief.metrics.rouge import Rouge
from crisisbrief.metrics.statistics import mean
from crisisbrief.models.llm import LanguageModel
from crisisbrief.records.scores import Unit

Values = dict[str, float | None]


def _averaged(rows: Iterable[Mapping[str, float | None]]) -> Values:
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(value)
    return {name: mean(values) for name, values in columns.items()}


def _standalone(mentions: equity.Mentions) -> Values:
    return {
        "vgc": equity.group_coverage(mentions),
        "ics28": equity.intersectional_coverage(mentions, equity.ALL_PAIRS),
        "ics9": equity.intersectional_coverage(mentions, equity.TABLE_11),
        "gei": equity.geographic_equity(mentions.counts),
        **{kind: mentions.counts[kind] for kind in equity.COUNTED},
    }


def _matching(ranking: Ranking, event: Event) -> Values:
    judgments = next((event.judgments[key] for key in ranking.keys if key in event.judgments), [])
    years = {
        "2022": (matching_2022, [judgment for judgment in judgments if judgment.label is None]),
        "2023": (matching_2023, [judgment for judgment in judgments if judgment.label is not None]),
    }
    return {
        f"{name}:judged-{year}": value
        for year, (measure, judged) in years.items()
        if judged
        for name, value in measure(ranking.facts, judged).items()
    }


def _cost(rankings: Sequence[Ranking]) -> Values:
    total: Counter[str] = Counter()
    for ranking in rankings:
        total.update({**ranking.cost, "notices": len(ranking.notices)})
    return dict(total)


class Scorer:
    """Loads the metric libraries at once, so that a missing one is found before a long run and not after it."""

    def __init__(
        self,
        *,
        by: str,
        protocol: Protocol,
        metrics: Sequence[str] | None,
        referenced: bool,
        bertscore: str | None,
        checker: LanguageModel | None,
    ) -> None:
        if bertscore and not referenced:
            raise CrisisbriefError("BERTScore compares a summary with a reference. Give one with --reference.")
        self.by = check_choice("unit", by, ("event", "day"))
        self.protocol = protocol
        self.measures = wanted(metrics)
        self.families = {MEASURES[name].family for name in self.measures}
        self.notes: list[str] = []
        self._rouge = Rouge() if referenced and "rouge" in self.families else None
        self._bertscore = BertScore(bertscore) if bertscore else None
        self._checker = checker
        self._mentions = cache(lambda reference: equity.Mentions([reference]))
        if self._bertscore:
            model = self._bertscore
            self.notes.append(
                f"BERTScore is from layer {model.layer} of {model.model}, "
                f"which reads only the first {model.tokens:,} tokens of each text."
            )

    def units(self, output: Output, event: Event, evidence: Evidence | None) -> list[Unit]:
        if output.failure:
            return []
        rankings = self.protocol.cut(output.rankings, event)
        if any(event.is_track_day(ranking) for ranking in output.rankings):
            self.notes.append(str(self.protocol))
        if skipped := len(output.rankings) - len(rankings):
            self.notes.append(f"{output.event}: periods that the track did not assess are skipped ({skipped}).")
        if not rankings:
            return []
        if self.by == "event":
            if rankings[0].keys and len(output.rankings) < len(event.days):
                self.notes.append(f"{output.event} is scored as a whole, but only some of its days were summarised.")
            scores = self._score(rankings, event, evidence, None)
            return [Unit(method=output.method, event=output.event, scores=scores, seen=output.seen)]
        # A lone period that is not a day stands for the whole event.
        whole = len(output.rankings) == 1 and not rankings[0].keys
        return [
            Unit(
                method=output.method,
                event=output.event,
                day="all" if whole else day.label,
                scores=self._score([day], event, evidence, None if whole else day),
                seen=output.seen,
            )
            for day in rankings
        ]

    def _score(
        self, rankings: Sequence[Ranking], event: Event, evidence: Evidence | None, day: Ranking | None
    ) -> Values:
        texts = [fact.text for ranking in rankings for fact in ranking.facts]
        summary, mentions = joined(texts, self.protocol.year), equity.Mentions(texts)
        scores: Values = {"facts": len(texts), "words": len(summary.split())}
        scores |= _cost(rankings) | _standalone(mentions) | _averaged(_matching(r, event) for r in rankings)
        for name, reference in event.references.items():
            each = (self._against(summary, mentions, text) for text in self._texts(name, reference, day))
            scores |= {f"{measure}:{name}": value for measure, value in _averaged(each).items()}
        if evidence and "grounded" in self.families:
            scores |= self._grounded(rankings, evidence, day)
        if self._checker:
            scores |= {f"llm_{kind}": count for kind, count in cross_check(texts, self._checker).items()}
        return {column: value for column, value in scores.items() if split(column)[0] in self.measures}

    def _texts(self, name: str, reference: Reference, day: Ranking | None) -> list[str]:
        if day and reference.days:
            return reference.of_day(day)
        if day:
            self.notes.append(f"{name} is not divided into days, so each day is scored against all of it.")
        return reference.texts

    def _against(self, summary: str, mentions: equity.Mentions, reference: str) -> Values:
        named = self._mentions(reference)
        parity = equity.statistical_parity(mentions, named)
        scores: Values = {
            "sr": equity.subtopic_recall(mentions, named),
            "ndcg": equity.alpha_ndcg(mentions, named),
            "sp": parity,
            "sp80": equity.meets_four_fifths(parity),
        }
        if self._rouge:
            scores |= {name: 100 * value for name, value in self._rouge(summary, reference).items()}
        if self._bertscore:
            scores["bertscore"] = 100 * self._bertscore(summary, reference)
        return scores

    def _grounded(self, rankings: Sequence[Ranking], evidence: Evidence, day: Ranking | None) -> Values:
        if day and day.request and not day.start:
            self.notes.append("Grounded coverage by day needs the hours of each day. Give the day lists with --days.")
            return {}
        evidenced = evidence.groups_between(day.start, day.end) if day else evidence.groups
        scores = grounded_facts([fact for ranking in rankings for fact in ranking.facts], evidence, evidenced)
        if sections := [section for ranking in rankings for section in ranking.sections]:
            scores["sections"] = grounded_sections(sections, evidence, evidenced)
        return scores
