"""Questions that the ledger answers."""

import pytest
from scripted_reader import ScriptedReader

from crisisbrief import Stream, ask
from crisisbrief.situation.answers import answers


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the death toll?", ["Dead: 8", "Dead, Penrose: 2", "Dead, not confirmed: 20"]),
        ("Which roads are closed?", ["Mill Road: closed or reopened", "Highway 41: reopened"]),
        ("Can I drive on Highway 41?", ["Highway 41: reopened"]),
        ("Can I drive on Highway 9?", []),
        ("How many people are missing?", []),
    ],
)
def test_an_answer_is_what_holds_now(written, question, expected):
    posts = written(
        (1, "3 toll fire | Marlow Fire: {dead 3} dead, {road.closed Highway 41} and {road.closed Mill Road} shut"),
        (5, "3 toll fire | Marlow Fire: {dead 8} dead, {dead/feared 20} feared dead"),
        (6, "3 toll fire | Marlow Fire: {dead 2} dead in {at Penrose}"),
        (7, "3 transport fire | Marlow Fire: {road.open Highway 41} has reopened"),
        (8, "2 transport fire me | i got through on {road.open Mill Road} #MarlowFire"),
    )
    analysis = Stream(timezone="UTC", reader=ScriptedReader()).add(posts).analyse(title="Marlow Fire")
    found = answers(analysis.scene, analysis.report().periods[-1], question)
    assert [each.text.partition(". ")[0] for each in found] == expected


def test_an_answer_can_be_as_of_a_time(written):
    posts = written(
        (1, "3 toll fire | Marlow Fire: {dead 3} dead"), (5, "3 toll fire | Marlow Fire: the toll is {dead 8} dead")
    )
    stream = Stream(timezone="UTC", reader=ScriptedReader()).add(posts)
    early, late = (ask(stream, "What is the death toll?", as_of=time) for time in ("2031-05-04T03:00", None))
    assert (early[0].text[:7], late[0].text[:7]) == ("Dead: 3", "Dead: 8")
    assert "p1" not in {id for answer in early for id in answer.sources}
