"""A section for every vulnerable group: who, where and what they need, or that nothing was heard."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from crisisbrief.claims.linking import Passage
from crisisbrief.claims.tagger import TAGGED
from crisisbrief.records import Entry, GroupReport, GroupSection, Span
from crisisbrief.situation.leads import WORDED
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.scene import Scene, is_carried
from crisisbrief.tagging.lexicon import Lexicon
from crisisbrief.tagging.vocabulary import lexicon_of
from crisisbrief.text import quote

SHOWN, CARRIED = 4, 2  # reports of the period; a section with fewer is filled to `CARRIED` from earlier ones
SURE = 0.6  # the reader's chance under which a report is doubtful
REPEATS = 0.75  # cosine
CAUSES = 3  # passages cited by a question


def different(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Those that do not repeat an earlier one."""
    kept: list[Passage] = []
    for passage in passages:
        if all(passage.reading.vector @ other.reading.vector < REPEATS for other in kept):
            kept.append(passage)
            yield passage


def _chance(passage: Passage, group: str) -> float:
    """1 where the group was found by the user's phrases."""
    chance = passage.reading.flags.get(group, 0)
    return chance if chance >= TAGGED else 1


def _worth(passage: Passage, group: str) -> float:
    reading = passage.reading
    need = max(reading.flags["call"], 0.6 * (reading.topic == "need") * reading.useful)
    plain = 0.3 * (passage.language == "en") - 0.2 * passage.cut + 0.6 * reading.flags["whole"] * reading.useful
    lasting = reading.flags["major"] * (1 - reading.flags["fleeting"])
    is_toll = any(claim.kind == "dead" and claim.scope == "whole" for claim in reading.claims)  # soon out of date
    brevity = (20 / max(len(passage.text.split()), 20)) ** 0.3
    return _chance(passage, group) ** 2 * (reading.useful + lasting / 2 + need + plain) * brevity / (1 + 0.4 * is_toll)


def _report(scene: Scene, passage: Passage, group: str, span: Span) -> GroupReport:
    reading, mentions = passage.reading, scene.tagger.mentions(passage.text, [group])
    named = [mention for mention in mentions if mention.kind == "group"]
    is_call = reading.flags["call"] >= TAGGED
    wanted = lexicon_of("supply").find(passage.text) if reading.topic == "need" and reading.need in WORDED else []
    text = quote(passage.text, around=named[0].start if named else 0)
    return GroupReport(
        key=f"group:{group}:{passage.sources[0]}",
        text=text,
        sources=passage.sources,
        time=passage.time,
        carried=is_carried(passage.time, span),
        places=scene.atlas.places(text),
        who=next(iter(reading.named("who")), "") if is_call else "",
        needs=tuple(dict.fromkeys(hit.concept for hit in wanted))
        or ("rescue",) * (is_call and reading.need == "trapped"),
        resources=tuple(dict.fromkeys(mention.label for mention in mentions if mention.kind == "resource")),
        doubtful=_chance(passage, group) < SURE or max(reading.useful, reading.flags["call"]) < 0.5,
    )


def _summary(reports: Sequence[GroupReport]) -> str:
    parts = {
        "Where": Counter(place.name for report in reports for place in report.places),
        "Needs": Counter(need for report in reports for need in report.needs),
        "Resources named": Counter(resource for report in reports for resource in report.resources),
    }
    return "".join(f" {name}: {', '.join(dict(found.most_common(4)))}." for name, found in parts.items() if found)


def _posts(count: int) -> str:
    return f"{count:,} post" + "s" * (count != 1)


def _follow_up(scene: Scene, name: str, passages: Sequence[Passage]) -> Entry | None:
    """The question to ask about a group that no post names, citing the main developments that give cause."""
    group = scene.tagger.groups[name]
    causes = Lexicon({name: group.cause})
    giving = (each.sources[0] for each in passages if each.reading.grades[3] >= 0.5 and causes.find(each.text))
    sources = tuple(islice(giving, CAUSES)) if group.cause else ()
    return Entry(key=f"question:{name}", text=group.question, sources=sources) if sources else None


def _section(scene: Scene, name: str, passages: Sequence[Passage], span: Span, searched: int) -> GroupSection:
    evidence = sorted((each for each in passages if name in each.groups), key=lambda each: -_worth(each, name))
    own = [each for each in evidence if not is_carried(each.time, span)]
    chosen = list(islice(different(own), SHOWN))
    chosen += islice(different(each for each in evidence if is_carried(each.time, span)), max(0, CARRIED - len(chosen)))
    reports = sorted((_report(scene, each, name, span) for each in chosen), key=lambda report: report.doubtful)
    posts = len({source for each in own for source in each.sources})
    if not reports:
        text = f"No reports found among {_posts(searched)}."
    else:
        text = (
            f"Reported in {_posts(posts)}."
            if own
            else f"No new reports among {_posts(span.posts)}; earlier ones stand."
        )
    recent = [each for each in passages if not is_carried(each.time, span)]
    return GroupSection(
        text=text + _summary(reports),
        sources=tuple(dict.fromkeys(source for each in (*chosen, *own) for source in each.sources)),
        group=name,
        label=scene.tagger.groups[name].label,
        posts=posts,
        reports=tuple(reports),
        follow_up=None if reports else _follow_up(scene, name, recent),
    )


def group_sections(scene: Scene, ledger: Ledger, span: Span, searched: int) -> tuple[GroupSection, ...]:
    """For a period, or a span of the whole stream. `searched` is the number of posts up to its end."""
    passages = [each for each, tie in ledger.passages.items() if tie >= 0.3 and each.reading.grades[0] < 0.5]
    return tuple(_section(scene, name, passages, span, searched) for name in scene.tagger.names)
