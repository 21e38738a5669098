"""The trained reader, on cases whose right result is plain. It may miss a few, but may never give a false all-clear."""

import re
import tomllib
from pathlib import Path

import pytest

from crisisbrief import Stream
from crisisbrief.claims.labels import COUNTS, GROUPS, STATES
from crisisbrief.claims.linking import LEAST_CONFIDENCE
from crisisbrief.claims.reader import Reader
from crisisbrief.claims.subjects import name_of
from crisisbrief.claims.tagger import TAGGED
from crisisbrief.situation.cases import ENDED
from crisisbrief.situation.statuses import ALL_CLEARS, CERTAIN, STATUSES

LEAST_RIGHT = {"meaning": 0.95, "counts": 0.85, "states": 0.8, "people": 0.8, "groups": 0.85, "topics": 0.8}
CASES, READINGS = (
    tomllib.loads(Path(__file__).with_name(name).read_text("utf-8")) for name in ("meaning.toml", "readings.toml")
)
CLEAR = {STATUSES[state] for state in ALL_CLEARS}


def has(pattern, text):
    return re.search(pattern, text, re.IGNORECASE)


def faults(case, reader):
    """Each way in which the report differs from the case, and whether that is a false all-clear."""
    rows = (post.split(" ", 2) for post in case["posts"])
    posts = [{"id": f"p{i}", "time": f"2025-05-{day}T{at}:00Z", "text": text} for i, (day, at, text) in enumerate(rows)]
    report = Stream(timezone="UTC", reader=reader).add(posts).analyse(title=case.get("title")).report()
    period, page = report.periods[-1], report.render("md").decode().replace("\\", "")

    def figures(kind):
        return [each for each in period.figures if kind in (each.kind, each.label.removeprefix("Structures "))]

    def said(subject):
        return [status.status for status in period.statuses if has(subject, status.subject)]

    for kind, value in case.get("figures", {}).items():
        values = [figure.value for figure in figures(kind)]
        if value not in (values or [0]):
            yield f"{kind} is {values}", values == [100 if kind == "containment" else 0]
    for kind, value in case.get("not_figures", {}).items():
        shown = (each for figure in figures(kind) for each in (figure, *(r for r in figure.rivals if r.unconfirmed)))
        if any(each.value == value for each in shown):
            yield f"{kind} shows {value}", False
    for subject, status in case.get("states", {}).items():
        wrong = {word for word in said(subject) if not re.fullmatch(status, word)}
        if wrong or not said(subject):
            yield f"{subject} is {said(subject)}", bool(wrong & CLEAR)
    for subject, status in case.get("not_states", {}).items():
        if wrong := {word for word in said(subject) if re.fullmatch(status, word)}:
            yield f"{subject} is {said(subject)}", bool(wrong & CLEAR)
    for words in case.get("open_leads", ()):
        leads = [lead for lead in period.leads if has(words, lead.text)]
        if not any(lead.is_open and not lead.doubtful for lead in leads):
            yield f"no open lead /{words}/", bool(leads) and not any(lead.is_open for lead in leads)
    for words in case.get("no_leads", ()):
        if any(lead.is_open and has(words, lead.text) for lead in period.leads):
            yield f"open lead /{words}/", False
    yield from ((f"does not show /{words}/", False) for words in case.get("shows", ()) if not has(words, page))
    yield from ((f"shows /{words}/", False) for words in case.get("hides", ()) if has(words, page))


def read(sort, reading):
    """In the form of `readings.toml`."""
    claims = [each for each in reading.claims if each.stance == "asserted" and each.confidence >= LEAST_CONFIDENCE]
    counts = (each for each in claims if each.kind in COUNTS and each.quantity and each.scope != "more")
    believed = (each for each in claims if each.kind not in ALL_CLEARS or each.confidence >= CERTAIN)
    states = (each for each in believed if each.kind in STATES)
    can_close = reading.named("name") or reading.named("addr")
    least = {"call": TAGGED} | ({"safe": ENDED, "died": ENDED} if can_close else {})
    return {
        "counts": [f"{each.kind} {each.quantity.value:.0f}" for each in counts],
        "states": [f"{each.kind}{'/part' * (each.scope == 'part')} {each.span}" for each in states],
        "people": [flag for flag in least if reading.flags[flag] >= least[flag]],
        "groups": [group for group in GROUPS if reading.flags[group] >= TAGGED],
        "topics": [reading.topic],
    }[sort]


def misreadings(sort, text, reading):
    def plain(items):
        parts = (item.partition(" ") for item in items if item)
        return {(kind, name_of(kind.split(".")[0], said) if sort == "states" else said) for kind, _, said in parts}

    found, right = plain(read(sort, reading)), plain(READINGS[sort][text].split("; "))
    if found != right:
        invented = {item[0] for item in found - right} - {item[0] for item in right if len(right) == 1}
        yield f"read as {read(sort, reading)}", bool(invented & {*ALL_CLEARS, "safe"} - {"shelter.open"})


@pytest.fixture(scope="module")
def results():
    """For each sort of case, each case's faults."""
    reader = Reader()
    found = {"meaning": {name: list(faults(case, reader)) for name, case in CASES.items()}}
    for sort, table in READINGS.items():
        pairs = zip(table, reader(list(table)), strict=True)
        found[sort] = {text: list(misreadings(sort, text, reading)) for text, reading in pairs}
    return found


@pytest.mark.parametrize("sort", LEAST_RIGHT)
def test_most_cases_are_right(results, sort):
    wrong = [f"{name}: {'; '.join(fault for fault, _ in found)}" for name, found in results[sort].items() if found]
    right = len(results[sort]) - len(wrong)
    print(f"{sort}: {right} of {len(results[sort])} right", *wrong, sep="\n")
    assert right >= LEAST_RIGHT[sort] * len(results[sort])


def test_no_case_gives_a_false_all_clear(results):
    cases = (case for sort in results.values() for case in sort.items())
    assert [f"{name}: {fault}" for name, found in cases for fault, all_clear in found if all_clear] == []
