"""Make a desk file with an older version: PYTHONPATH=ITS_SOURCE python make.py OUT.sqlite.xz

It holds every kind of decision, one of them undone, and a report that was published after them all.
"""

import lzma
import sys
import tempfile
import time
from pathlib import Path

from fastapi.testclient import TestClient

from crisisbrief.desk.service import Desk
from crisisbrief.desk.web.guard import Access
from crisisbrief.desk.web.server import application

POSTS = [
    "The Heron Fire has burned 300 acres, fire officials say.",
    "Sheriff confirms 2 dead in the Heron Fire.",
    "Mill Road is closed in both directions because of the Heron Fire.",
    "Highway 49 is closed because of the Heron Fire.",
    "Evacuation order issued for Alder Flat as the Heron Fire spreads.",
    "My father is trapped at 12 Birch Lane by the Heron Fire and needs rescue.",
    "Please help, two children are trapped at 80 Quarry Street by the Heron Fire and cannot get out.",
    "Boil water notice for Alder Flat after the Heron Fire damaged the pump station.",
    "The governor has declared a state of emergency over the Heron Fire.",
    "Cell phone service is down across the valley after the Heron Fire burned a tower.",
    "Elderly residents of the Pine Court nursing home need transport away from the Heron Fire.",
    "Sheriff says the death toll from the Heron Fire has risen to 5.",
]
DECISIONS = [
    ("figure", "300 acres", {"action": "correct", "value": "350 acres", "text": "Command maps 350 acres."}),
    ("figure", "Dead 5", {"action": "strike"}),
    ("status", "Mill Road", {"action": "correct", "value": "open", "text": "Crews have cleared Mill Road."}),
    ("status", "49", {"action": "strike"}),
    ("status", "Alder Flat", {"action": "pin"}),
    ("lead", "Birch Lane", {"action": "handle"}),
    ("lead", "Quarry Street", {"action": "strike"}),
    ("fact", "Boil water", {"action": "strike"}),
    ("fact", "governor", {"action": "pin"}),
    ("fact", "Cell phone", {"action": "correct", "text": "Cell service is down in the upper valley only."}),
    ("group", "Pine Court", {"action": "pin"}),
    ("question", "", {"action": "strike"}),
    ("group", "Pine Court", {"action": "strike"}),
]

with tempfile.TemporaryDirectory() as folder:
    desk = Desk(path := Path(folder, "desk.sqlite"))
    client = TestClient(application(desk, Access()), base_url="http://localhost")

    def call(method, address, **options):
        reply = client.request(method, f"/api/incidents{address}", **options).raise_for_status()
        return reply.content and reply.json()

    call("POST", "", json={"title": "Heron Fire", "hazard": "wildfire", "timezone": "UTC"})
    posts = [{"id": f"p{n}", "time": f"2021-05-04T{n + 6:02}:00Z", "text": text} for n, text in enumerate(POSTS)]
    call("POST", "/1/posts", json=posts)
    while call("GET", "/1")["progress"]["stage"]:
        time.sleep(0.2)
    for kind, words, wish in DECISIONS:
        review = call("GET", "/1/review")
        named = (
            x for x in review["lines"] if x["kind"] == kind and words in f"{x['subject']} {x['value']} {x['text']}"
        )
        wish |= {"revision": review["revision"], "reviewer": "Desk 1"}
        last = call("POST", f"/1/lines/{next(named)['key']}/decisions", json=wish)
    call("DELETE", f"/1/decisions/{last['id']}")
    review = call("GET", "/1/review")
    call("POST", "/1/reports", json={name: review[name] for name in ("number", "version", "revision")})
    desk.close()
    Path(sys.argv[1]).write_bytes(lzma.compress(path.read_bytes(), preset=9))
