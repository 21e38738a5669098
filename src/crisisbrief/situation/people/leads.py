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

# Where few passages call for help, most vague calls are appeals and chatter. Where many do, most are real.
COMMON, MANY = 0.03, 30  # a share of the passages, and a number
VAGUE, FIRM = 0.75, 0.9  # the tagger's confidence from which such a call is then listed, and listed without doubt
MOST_CARRIED = 50  # open leads of earlier periods that a period lists beside its own; the latest lists them all
MOST_PLACED = 100  # leads in a period whose places are looked up


class Listing(NamedTuple):
    """One period's leads."""

    leads: tuple[Lead, ...]
    earlier: int  # open leads that only earlier periods list
    told: set[str]  # the texts of the passages that the leads stand for
    notices: tuple[str, ...]


def _lead(scene: Scene, case: Case, period: int, *, placed: bool, doubtful: bool) -> Lead:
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
        doubtful=doubtful,
        update=Entry(text=quote(news.told), sources=tuple(news.sources), time=news.first) if news else None,
    )


def _notices(earlier: int, unlisted: int) -> Iterator[str]:
    if earlier:
        yield f"Open life-safety leads listed under earlier periods only: {earlier:,}."
    if unlisted:
        yield f"Vague calls for help not listed as leads: {unlisted:,}. The tag command marks them."


def leads(scene: Scene) -> Iterator[Listing]:
    calls = read_calls(scene)
    count = sum(not call.outcome for call in calls)
    are_rare = count < COMMON * len(scene.passages)
    are_few = are_rare or count < MANY
    cases, unlisted = Cases(calls), Counter[int]()
    for period in range(len(scene.spans)):
        for call in (call for call in calls if call.period == period):
            if call.outcome:
                cases.end(call)
            elif are_rare and call.is_below(VAGUE):
                unlisted[period] += 1
            else:
                cases.add(call)
        doubtful = {case for case in cases.all if are_few and all(call.is_below(FIRM) for call in case.calls)}
        ranked = sorted(cases.all, key=lambda case: (case.closed, case in doubtful, -case.urgency))
        standing = [case for case in ranked if case.changed < period and not case.closed]
        kept = set(standing if period == len(scene.spans) - 1 else standing[:MOST_CARRIED])
        listed = [case for case in ranked if case.changed == period or case in kept]
        earlier = len(standing) - len(kept)
        yield Listing(
            leads=tuple(
                _lead(scene, case, period, placed=rank < MOST_PLACED, doubtful=case in doubtful)
                for rank, case in enumerate(listed)
            ),
            earlier=earlier,
            told={call.text for case in listed for call in case.calls},
            notices=tuple(_notices(earlier, unlisted[period])),
        )
