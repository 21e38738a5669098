"""Life-safety leads: merged, most urgent first, and carried forward while nothing says that they are over."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from crisisbrief.records import Entry, Lead
from crisisbrief.situation.people.calls import SEVERITY, quotation, read_calls
from crisisbrief.situation.people.cases import Case, Cases
from crisisbrief.situation.people.whereabouts import whereabouts
from crisisbrief.situation.scene import Scene
from crisisbrief.text import quote

COMMON = 0.03  # share of passages that call for help. Below it most vague calls are appeals; above it most are real.
MOST_CARRIED = 50  # open leads of earlier periods that a period lists beside its own; the latest lists them all
MOST_PLACED = 100  # leads in a period whose places are looked up


class Listing(NamedTuple):
    """One period's leads."""

    leads: tuple[Lead, ...]
    earlier: int  # open leads that only earlier periods list
    told: set[str]  # the texts of the passages that the leads stand for
    notices: tuple[str, ...]


def _lead(scene: Scene, case: Case, period: int, placed: bool) -> Lead:
    quoted, news = max(case.calls, key=lambda call: call.as_quotation), case.update
    cited = [quoted, *filter(None, [news]), *case.calls]
    first_heard = {call.text: call.period for call in reversed(case.calls)}
    need = min((call.need for call in case.calls if call.urgency >= quoted.urgency), key=list(SEVERITY).index)
    need = "missing" if case.story else need  # its news also tells of those whom the missing person went to help
    return Lead(
        text=scene.recall(quotation, quoted.told),
        sources=tuple(dict.fromkeys(source for call in cited for source in call.sources)),
        time=min((call.first for call in case.calls if call.first), default=None),
        places=whereabouts(scene, quoted.told) if placed else (),
        carried=period not in first_heard.values(),
        need=f"{need}, {case.outcome}" if case.outcome else need,
        urgency=case.urgency,
        groups=tuple(name for name in scene.tagger.names if any(name in call.groups for call in case.calls)),
        update=Entry(text=quote(news.told), sources=tuple(news.sources), time=news.first) if news else None,
    )


def _notices(earlier: int, doubted: int) -> Iterator[str]:
    if earlier:
        yield f"Open life-safety leads listed under earlier periods only: {earlier:,}."
    if doubted:
        yield f"Vague or doubtful calls for help not listed as leads: {doubted:,}. `crisisbrief tag` marks them."


def leads(scene: Scene) -> Iterator[Listing]:
    calls = read_calls(scene)
    are_rare = sum(not call.outcome for call in calls) < COMMON * len(scene.passages)
    cases, doubted = Cases(calls), Counter[int]()
    for period in range(len(scene.spans)):
        for call in (call for call in calls if call.period == period):
            if call.outcome:
                cases.end(call)
            elif are_rare and call.vague:
                doubted[period] += 1
            else:
                cases.add(call)
        ranked = sorted(cases.all, key=lambda case: -case.urgency)
        standing = [case for case in ranked if case.changed < period and not case.closed]
        kept = set(standing if period == len(scene.spans) - 1 else standing[:MOST_CARRIED])
        listed = [case for case in ranked if case.changed == period or case in kept]
        earlier = len(standing) - len(kept)
        yield Listing(
            leads=tuple(_lead(scene, case, period, rank < MOST_PLACED) for rank, case in enumerate(listed)),
            earlier=earlier,
            told={call.text for case in listed for call in case.calls},
            notices=tuple(_notices(earlier, doubted[period])),
        )
