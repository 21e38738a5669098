"""Any sequence of decisions, undos and new posts changes only the lines that it names."""

from contextlib import closing
from itertools import count

from desk.conftest import Client
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from scripted_reader import ScriptedReader

from crisisbrief.api.following import Tailoring
from crisisbrief.desk.service import Desk

# Each subject's posts. Names overlap on purpose, and no post is on two subjects.
AREAS = ("Ashby Brook Colby", "Brook", "Colby")
POSTS = {
    **{name: [f"3 toll fire | Heron Fire: {{{name} {n}}} {name}" for n in (4, 7, 9)] for name in ("dead", "injured")},
    **{
        area: [
            f"3 evacuation fire | {{by Sheriff}}: {x} for {{evac.{x} {area}}}" for x in ("order", "lifted", "warning")
        ]
        for area in AREAS
    },
    **{
        f"{number} Birch Lane": [
            f"2 need fire call=trapped | {plea} at {{addr {number} Birch Lane}}"
            for plea in ("We are trapped", "Nobody came, still stuck", "Smoke is pouring in")
        ]
        for number in (4, 7)
    },
    "water": [f"3 water fire same=taps | {x}" for x in ("Taps are dry", "Mains have failed", "Pumps have stopped")],
}
SUBJECTS = st.sampled_from(sorted(POSTS))
ACTIONS = st.sampled_from(["strike", "correct", "pin", "handle", "assign"])
STEPS = st.one_of(
    st.tuples(st.just("post"), SUBJECTS, st.integers(0, 2)),
    st.tuples(ACTIONS, SUBJECTS, st.integers(0, 5)),
    st.tuples(ACTIONS, SUBJECTS, st.integers(0, 5)),
    st.tuples(st.just("undo"), st.none(), st.integers(0, 5)),
)


def by_subject(client, subject_of):
    """What is said of each subject. Facts compete for room, so of unmarked ones it notes which may be quoted."""
    draft, found = client.desk.draft(1), {subject: set() for subject in POSTS}
    for line in draft.lines:
        if line.kind in ("figure", "status", "lead") or line.entry.mark:
            entry, (subject,) = line.entry, {subject_of[id] for id in line.entry.sources}
            said = line.value, entry.text, entry.sources, entry.mark, entry.pinned, getattr(entry, "team", "")
            found[subject].add((line.kind, line.role, *said))
    for each in draft.marks.review.ledger.passages:
        found[subject_of[each.sources[0]]].add(("fact", "overview", "", each.text, each.sources, None, False, ""))
    return found


def test_a_step_changes_only_its_subject_and_undoing_everything_leaves_no_trace(tmp_path):
    files = count()

    @settings(max_examples=10, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.lists(STEPS, min_size=8, max_size=14))
    def check(steps):
        with closing(Desk(tmp_path / f"{next(files)}.sqlite", Tailoring(reader=ScriptedReader))) as desk:
            run(Client(desk), steps)

    check()


def run(client, steps):
    client.post("/api/incidents", json={"title": "Heron Fire", "hazard": "wildfire", "timezone": "UTC"})
    subject_of = {f"h{hour}": subject for hour, subject in enumerate(POSTS)}
    client.say(*(each for hour, posts in enumerate(POSTS.values()) for each in (hour, posts[0])))
    standing, before = {}, by_subject(client, subject_of)
    for hour, (action, subject, choice) in enumerate(steps, len(POSTS)):
        lines = [x for x in client.ok("GET", "/review")["lines"] if action in x["actions"] and x["kind"] != "summary"]
        lines = [x for x in lines if x["kind"] != "question" and subject_of[x["sources"][0]] == subject]
        if action == "post":
            subject_of[f"h{hour}"] = subject
            client.say(hour, POSTS[subject][choice])
        elif action == "undo" and standing:
            subject = standing.pop(decision := [*standing][choice % len(standing)])
            client.ok("DELETE", f"/decisions/{decision}")
        elif lines:
            line = lines[choice % len(lines)]
            value = {"figure": str(20 + hour), "status": "shelter in place"}.get(line["kind"], "Engine 7")
            standing[client.decide(line, action, value=value, text=(words := f"Checked {'.' * hour}"))["id"]] = subject
            assert_done(by_subject(client, subject_of)[subject], line, action, value, words)
        after = by_subject(client, subject_of)
        assert {name for name in POSTS if after[name] != before[name]} <= {subject}, (action, subject)
        before = after
    for decision in standing:
        client.ok("DELETE", f"/decisions/{decision}")
    assert client.report.periods == client.desk.latest(1).snapshot.analysis.report().periods


def assert_done(lines, line, action, value, words):
    alike = [each[2:] for each in lines if each[0] == line["kind"] and (each[1] == line["role"] or not each[2])]
    if action == "strike":
        assert (line["value"], line["text"], tuple(line["sources"])) not in [each[:3] for each in alike]
    elif action == "correct":
        assert (value if line["value"] else "", words) in [each[:2] for each in alike]
    else:
        at, expected = {"handle": (3, "handled"), "pin": (4, True), "assign": (5, value)}[action]
        assert expected in [each[at] for each in alike]
