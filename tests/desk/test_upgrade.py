"""Desk files that versions 0.1.0 and 0.2.0 made, with every kind of decision and a published report, open whole."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from scripted_reader import ScriptedReader, marked

from crisisbrief.desk.service import EXPORTS

# The posts of `stored/make.py`.
MARKED = """\
3 cause fire | The Heron Fire has burned {area 300} acres, {by fire officials} say.
3 toll fire | {by Sheriff} confirms {dead 2} dead in the Heron Fire.
3 transport fire | {road.closed Mill Road} is closed in both directions because of the Heron Fire.
3 transport fire | {road.closed Highway 49} is closed because of the Heron Fire.
3 evacuation fire | Evacuation order issued for {evac.order Alder Flat} as the Heron Fire spreads.
2 need fire call=trapped | My father is trapped at {addr 12 Birch Lane} by the Heron Fire and needs rescue.
2 need fire call=trapped children | Please help, two children are trapped at {addr 80 Quarry Street} by the Heron Fire \
and cannot get out.
3 water fire | Boil water notice for Alder Flat after the Heron Fire damaged the pump station.
3 declaration fire | The governor has declared a state of emergency over the Heron Fire.
3 phones fire | Cell phone service is down across the valley after the Heron Fire burned a tower.
2 need fire elderly | Elderly residents of the Pine Court nursing home need transport away from the Heron Fire.
3 toll fire | {by Sheriff} says the death toll from the Heron Fire has risen to {dead 5}."""


@pytest.fixture
def reader():
    for line in MARKED.splitlines():
        marked(line)
    return ScriptedReader


@pytest.mark.parametrize("format", [4, 5])
def test_an_older_desk_opens_whole_and_goes_on(tmp_path, open_desk, format):
    (path := tmp_path / "data" / "desk.sqlite").parent.mkdir()
    path.write_bytes(lzma.decompress((Path(__file__).parent / f"stored/format-{format}.sqlite.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as old:
        assert old.execute("PRAGMA user_version").fetchone() == (format,)
        exports = dict(old.execute("SELECT format, content FROM exports"))
    for _ in range(2):
        (client := open_desk()).settle()
        assert client.now == {"Dead": "2", "Area burned": "350 acres", "Alder Flat": "order", "Mill Road": "open"}
    (period,), whole = client.report.periods, client.report.overview
    assert [(lead.address, lead.mark) for lead in period.leads] == [("12 Birch Lane", "handled")]
    assert [status.subject for status in period.statuses if status.is_pinned] == ["Alder Flat"]
    marks = {each.text[:12]: each.mark for each in whole.developments if each.mark}
    marks |= {each.text[:12]: each.mark for group in whole.groups for each in group.reports if each.mark}
    assert marks == {"The governor": "pinned", "Cell service": "corrected", "Elderly resi": "pinned"}
    assert whole.groups[0].reports[0].is_pinned
    draft = client.get("/api/incidents/1/report?format=md").text
    assert not any(words in draft for words in ("Boil water", "Quarry", "Highway 49", "risen to 5", "300 acres"))
    assert [each["undone"] for each in client.ok("GET", "/decisions")] == [False] * 12 + [True]

    assert client.ok("GET", "/review")["changes"] == [] and "no change" in client.report.notices[0]
    for name in EXPORTS:
        assert client.get(f"/api/incidents/1/reports/1?format={name}").content == exports[name]
        assert client.get(f"/api/incidents/1/reports/1?format={name}&public=true").is_success
    assert all(
        client.get(f"/incidents/1{x}").is_success for x in ("", "/leads", "/decisions", "/reports", "/reports/1")
    )

    again = "2 need fire call=trapped | Nobody has come to {addr 12 Birch Lane}"
    client.say(20, "3 transport fire | {road.closed Mill Road} closed again", 21, again)
    changes = client.ok("GET", "/review")["changes"]
    assert changes[:2] == ["lead reopened: 12 Birch Lane", "Mill Road: closed (was open, which a reviewer gave)"]
    assert client.publish()["number"] == 2
