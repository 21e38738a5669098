"""Life-safety leads: the ledger's calls for help, by danger to life, open until their people are accounted for."""

from collections.abc import Sequence
from datetime import timedelta

from crisisbrief.claims.labels import NEEDS
from crisisbrief.claims.linking import Passage, Statement
from crisisbrief.records import Entry, Lead, Span
from crisisbrief.situation.cases import Identity
from crisisbrief.situation.ledger import Ledger, cited
from crisisbrief.situation.scene import Scene, is_carried
from crisisbrief.text import quote

WORDED = {"medical": "medical care", "supplies": "food or water", "help": "in danger"}
OUTCOMES = {"safe": "reported safe", "died": "reported dead"}
# The reader's chance under which a lead is doubtful; and the same where calls are rare, so that more of them are false.
FIRM, FIRM_IF_RARE = 0.45, 0.9
CLOSES = 0.9  # the reader's chance from which news of a rescue or a death can close a lead
RARE = 0.02  # sure calls, as a share of the passages that were read
OLD = timedelta(days=3)
LONGEST = 800  # characters of a call that are quoted
MOST_CARRIED = 50  # open leads of earlier periods that a period lists beside its own; the latest lists them all


def _outcome(calls: Sequence[Statement], news: Sequence[Statement]) -> str:
    """Later news closes a case only if it names everyone whom the calls named, or gives their house and no name."""
    told, called = ([Identity.of(each.passage) for each in statements] for statements in (news, calls))
    names = [name for identity in called for name in identity.names]
    everyone = bool(names) and all(any(each.accounts_for(name) for each in told) for name in names)
    at_house = news[-1].claim.kind == "safe" and not told[-1].names and any(map(told[-1].same_address, called))
    is_sure = any(each.claim.confidence >= CLOSES for each in news)
    if not (is_sure and (everyone or at_house)) or news[0].passage.order <= calls[-1].passage.order:
        return "possibly resolved"
    return OUTCOMES["died" if any(each.claim.kind == "died" for each in news) else "safe"]


def _longest(passages: Sequence[Passage], role: str) -> str:
    return max((span for passage in passages for span in passage.reading.named(role)), key=len, default="")


def _quotation(scene: Scene, quoted: Passage, passages: Sequence[Passage]) -> str:
    """The whole post where it fits, since the address may stand in another sentence than the plea; else its calls."""
    whole = scene.whole_post(quoted)
    if len(whole) <= LONGEST:
        return whole
    own = sorted((each.text for each in passages if each.sources[0] == quoted.sources[0]), key=whole.find)
    text = " … ".join(own)
    return quote(text, LONGEST, around=max(0, text.find(_longest([quoted], "addr")[-12:])) * (len(text) > LONGEST))


def _lead(scene: Scene, key: str, statements: Sequence[Statement], span: Span, firm: float) -> Lead:
    calls = [each for each in statements if each.claim.kind == "call"]
    news = statements[-1] if statements[-1].claim.kind != "call" else None
    best = max(
        calls, key=lambda call: call.claim.confidence + bool(call.passage.reading.named("addr")) - call.passage.cut / 2
    )
    passages = [call.passage for call in calls]
    chance = max(call.claim.confidence for call in calls)
    need = min((call.passage.reading.need for call in calls if call.claim.confidence >= 0.9 * chance), key=NEEDS.index)
    address, heard = _longest([best.passage], "addr") or _longest(passages, "addr"), passages[-1].time
    groups = tuple(name for name in scene.tagger.names if any(name in passage.groups for passage in passages))
    text = _quotation(scene, best.passage, passages)
    return Lead(
        key=key,
        text=text,
        sources=cited([best, *filter(None, [news]), *statements]),
        time=passages[0].time,
        heard=heard,
        old=bool(heard and (now := scene.now(span)) and now - heard > OLD),
        places=scene.atlas.places(text),
        carried=is_carried(statements[-1].passage.time, span),
        need=WORDED.get(need, need)
        + (f", {_outcome(calls, statements[statements.index(calls[-1]) + 1 :])}" if news else ""),
        urgency=round((0.85 - 0.12 * NEEDS.index(need) + 0.1 * bool(address) + 0.05 * bool(groups)) * chance**0.5, 3),
        groups=groups,
        doubtful=chance < firm,
        update=Entry(text=quote(news.passage.text), sources=news.passage.sources, time=news.passage.time)
        if news
        else None,
        address=address,
        people=_longest([best.passage], "who"),
        names=tuple(dict.fromkeys(name for each in statements for name in each.passage.reading.named("name"))),
    )


def leads(scene: Scene, ledger: Ledger, span: Span, *, latest: bool) -> tuple[tuple[Lead, ...], int]:
    """A period's leads, and how many more are open that only earlier periods list. The latest lists every one."""
    entries = ledger.under("call")
    earlier = [key for key, statements in entries.items() if is_carried(statements[-1].passage.time, span)]
    still_open = [key for key in earlier if entries[key][-1].claim.kind == "call"]
    left_out = set() if latest else set(earlier) - set(still_open[-MOST_CARRIED:])
    sure = sum(any(each.claim.confidence >= FIRM_IF_RARE for each in said) for said in entries.values())
    firm = FIRM_IF_RARE if sure + 1 < RARE * len(ledger.passages) else FIRM
    listed = [_lead(scene, key, statements, span, firm) for key, statements in entries.items() if key not in left_out]
    listed.sort(key=lambda lead: (not lead.is_open, lead.doubtful, lead.old, -lead.urgency))
    return tuple(listed), len(left_out.intersection(still_open))
