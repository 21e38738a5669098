"""A section for every vulnerable group: who, where, what they need, and which resource is named near them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl
from msgspec.structs import replace

from crisisbrief.records import Graph, GroupReport, GroupSection
from crisisbrief.situation.people.graph import graph_of
from crisisbrief.situation.people.questions import follow_ups
from crisisbrief.situation.people.voices import Voice, best_voices, counts, different, worth
from crisisbrief.situation.people.whereabouts import whereabouts
from crisisbrief.situation.scene import Scene
from crisisbrief.tagging import Tagger
from crisisbrief.tagging.lexicon import plain
from crisisbrief.tagging.mention import Mention
from crisisbrief.tagging.needs import needs
from crisisbrief.tagging.vocabulary import lexicon_of
from crisisbrief.text import quote, wording

READ = 8  # different reports for each group that the summary and the graph draw on
SHOWN, MANY = 4, 100  # this many of them are shown, or all where the group has that many passages
CONSIDERED = 60
SURE = 0.7  # log-odds; a more doubtful report is counted, but shown only if it is the best there is
SAYS_SOMETHING = 0.4  # `useful`; likewise for a report that states less
CARRIED = 2  # a section with fewer reports is filled to this many from earlier periods
# What each kind of wording in cues.toml adds to a report's rank.
ACTIONABLE = {
    "context:want": 0.6,
    "context:address": 0.3,
    "context:closure": 0.3,
    "context:peril": 0.3,
    "context:advice": -0.3,
    "context:appeal": -0.7,
    "context:chatter": -0.7,
    "context:helper": -0.4,
    "context:politics": -0.7,
    "context:prayer": -0.7,
}


@dataclass(frozen=True)
class Mentions:
    """Finds one group's mentions. Equal for the same tagger and group, so that the scene can remember the answers."""

    tagger: Tagger
    group: str

    def __call__(self, text: str) -> list[Mention]:
        return self.tagger.mentions(text, [self.group])


def _who(phrases: Iterable[str]) -> str:
    """The first two phrases that are nouns for people, unlike "cannot afford"."""
    nouns = lexicon_of("context:person", "who:")
    people = (phrase for phrase in phrases if any(hit.end == len(phrase) for hit in nouns.find(phrase)))
    return ", ".join(islice(dict.fromkeys(people), 2))


def _report(scene: Scene, voice: Voice, group: str, *, doubtful: bool) -> GroupReport:
    mentions = scene.recall(Mentions(scene.tagger, group), voice.text)
    named = [mention for mention in mentions if mention.kind == "group" and mention.label == group]
    text = quote(voice.text)
    if named and voice.text[named[0].start : named[0].end] not in text:
        text = quote(voice.text, around=named[0].start)
    return GroupReport(
        text=text,
        sources=tuple(voice.sources),
        time=voice.first,
        places=whereabouts(scene, voice.text),
        who=_who(voice.text[start:end].lower() for start, end, *_ in named),
        needs=scene.recall(needs, voice.text),
        resources=tuple(dict.fromkeys(mention.label for mention in mentions if mention.kind == "resource")),
        doubtful=doubtful,
    )


def _commonest(lists: Iterable[Iterable[str]]) -> str:
    return ", ".join(item for item, _ in Counter(item for items in lists for item in items if item).most_common(4))


def _summary(reports: Sequence[GroupReport]) -> str:
    parts = {
        "Who": _commonest(report.who.split(", ") for report in reports),
        "Where": _commonest((place.name for place in report.places) for report in reports),
        "Needs": _commonest(report.needs for report in reports),
        "Resources named": _commonest(report.resources for report in reports),
    }
    return "".join(f" {name}: {listed}." for name, listed in parts.items() if listed)


def _posts(count: int) -> str:
    return f"{count:,} post" + "s" * (count != 1)


def _actionable(evidence: pl.DataFrame) -> pl.DataFrame:
    """With `actionable`: above zero for word of a need or a closure, and below it for talk about the disaster."""
    kinds = lexicon_of(*ACTIONABLE).search(evidence.select(plain(wording(pl.col("text")))).to_series())
    weights = (
        kinds.unique(["row", "concept"])
        .group_by("row")
        .agg(actionable=pl.col("concept").replace_strict(ACTIONABLE).sum())
    )
    rows = evidence.with_row_index("row").join(weights, on="row", how="left", maintain_order="left")
    return rows.with_columns(pl.col("actionable").fill_null(0).round(2)).drop("row")


def _section(scene: Scene, name: str, evidence: pl.DataFrame, told: set[str]) -> tuple[GroupSection, list[GroupReport]]:
    """The section, and all the reports that it draws on. It repeats a line only if it would otherwise be empty."""
    confidence, is_told = scene.tagger.confidence(name), pl.col("text").is_in(list(told))
    score = worth() + confidence.clip(upper_bound=4) / 2 + pl.col("actionable") - 0.5 * (pl.col("language") != "en")
    sure = evidence.filter(confidence >= pl.min_horizontal(SURE, confidence.max()))
    informative = (pl.col("useful") >= pl.min_horizontal(SAYS_SOMETHING, pl.max("useful"))) | (
        pl.col("actionable") >= ACTIONABLE["context:want"]
    )
    repeats = best_voices(evidence.filter(is_told), score, READ // 2)
    others = best_voices(sure.filter(informative, ~is_told), score, CONSIDERED)
    voices = list(islice(different(scene, [*repeats, *others]), READ + len(repeats)))
    chosen = [voice for voice in voices if voice.text not in told][: SHOWN if len(evidence) < MANY else READ] or voices[
        :1
    ]
    told.update(voice.text for voice in chosen)
    doubtful = set(evidence.filter(confidence < SURE)["text"])
    ordered = [*chosen, *(voice for voice in voices if voice not in chosen)]
    reports = [_report(scene, voice, name, doubtful=voice.text in doubtful) for voice in ordered]
    cited = [source for report in reports for source in report.sources]
    sources = tuple(dict.fromkeys([*cited, *evidence["sources"].explode()]))
    section = GroupSection(
        text=f"Reported in {_posts(len(sources))}.{_summary(reports)}",
        sources=sources,
        group=name,
        label=scene.tagger.groups[name].label,
        posts=len(sources),
        reports=tuple(reports[: len(chosen)]),
    )
    return section, reports


def group_sections(
    scene: Scene, period: int, passages: pl.DataFrame, told: set[str]
) -> tuple[tuple[GroupSection, ...], Graph | None]:
    """One period's sections and their graph. `told` holds the passages shown so far, and gains those shown here."""
    tagged = _actionable(passages.filter(pl.col("groups").list.len() > 0))
    evidence = {name: tagged.filter(counts(scene.tagger.confidence(name))) for name in scene.tagger.names}
    silent = [name for name, rows in evidence.items() if rows.is_empty()]
    questions = follow_ups(scene, passages, silent)
    searched = _posts(sum(span.posts for span in scene.spans[: period + 1])) + " so far" * (period > 0)
    sections = {
        name: GroupSection(
            text=f"No reports found among {searched}.",
            sources=(),
            group=name,
            label=scene.tagger.groups[name].label,
            follow_up=questions.get(name),
        )
        for name in silent
    }
    reports = {}
    for name in sorted(set(evidence) - set(silent), key=lambda name: (len(evidence[name]), name)):  # the rarest first
        sections[name], reports[name] = _section(scene, name, evidence[name], told)
    ordered = tuple(sections[name] for name in scene.tagger.names)
    return ordered, graph_of([(section, reports[section.group]) for section in ordered if section.reports])


def with_earlier(section: GroupSection, earlier: GroupSection, posts: int) -> GroupSection:
    """A thin section filled with the reports that stood in the period before, so that a quiet day forgets no one."""
    said = {report.text for report in section.reports}
    standing = [replace(report, carried=True) for report in earlier.reports if report.text not in said]
    sure = [report for report in standing if not report.doubtful]
    carried = (sure if sure or said else standing[:1])[: max(0, CARRIED - len(said))]
    if not carried:
        return section
    return replace(
        section,
        text=section.text if said else f"No new reports among {_posts(posts)}; earlier ones stand.{_summary(carried)}",
        sources=tuple(dict.fromkeys([*section.sources, *(source for each in carried for source in each.sources)])),
        reports=tuple(sorted((*section.reports, *carried), key=lambda report: report.doubtful)),
        follow_up=None,
    )
