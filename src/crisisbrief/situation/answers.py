"""Answer a question about a figure or a state from the ledger."""

from collections.abc import Iterator

from crisisbrief import data
from crisisbrief.claims.subjects import GENERIC, plain_words
from crisisbrief.records import Entry, Figure, Period, Status
from crisisbrief.situation.figures import MEASURES, figures
from crisisbrief.situation.ledger import Ledger
from crisisbrief.situation.scene import Scene
from crisisbrief.situation.statuses import statuses

ASKED = data.table("questions")["asked"]
ASKS = 0.6  # the cosine from which a question asks the same


def _figure(figure: Figure, note: str = "") -> Entry:
    label = ", ".join(filter(None, (figure.label, figure.scope, note)))
    return Entry(
        key=figure.key, text=f"{label}: {figure.display}. {figure.text}", sources=figure.sources, time=figure.time
    )


def _status(status: Status) -> Entry:
    state = " or ".join(dict.fromkeys(each.status for each in (status, *status.others * status.conflicting)))
    return Entry(
        key=status.key, text=f"{status.subject}: {state}. {status.text}", sources=status.sources, time=status.time
    )


def standing(scene: Scene, ledger: Ledger) -> Period:
    """The latest period, with only its figures and statuses."""
    span = scene.spans[-1]
    headlines, parts, feared = figures(scene, ledger, span)
    states = statuses(scene, ledger, span)
    return Period(**span._asdict(), facts=(), figures=headlines, parts=parts, feared=feared, statuses=states)


def answers(scene: Scene, now: Period, question: str) -> Iterator[Entry]:
    """What holds now, each line followed by the words of its post. A subject that the question names comes first."""
    asked = [(kind, text) for kind, texts in ASKED.items() for text in texts]
    embed = scene.tagger.reader.embed
    closeness = embed([text for _, text in asked]) @ embed([question])[0]
    kind = asked[int(closeness.argmax())][0] if closeness.max() >= ASKS else ""
    said = set(plain_words(question))
    if kind in MEASURES:
        parts = sorted(now.parts, key=lambda part: said.isdisjoint(plain_words(part.scope)))
        yield from (_figure(each) for each in (*now.figures, *parts) if each.label == MEASURES[kind].label)
        yield from (_figure(each, "not confirmed") for each in now.feared if each.label == MEASURES[kind].label)
        return
    named = [each for each in now.statuses if set(plain_words(each.subject)) - GENERIC <= said]
    is_general = not any(word[0].isupper() or word[0].isdigit() for word in question.split()[1:])
    yield from map(_status, named or [each for each in now.statuses if each.kind == kind and is_general])
