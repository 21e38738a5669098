"""Reports on posts that carry their own readings, in the marks of `training/labels/GUIDE.md`."""

import pytest
from scripted_reader import ScriptedReader, marked

from crisisbrief import Stream

BACKGROUND = [
    (0, "2 cause fire | #MarlowFire is burning near Ashby"),
    (0.1, "2 cause fire | Smoke from the Marlow Fire is thick over Ashby"),
]


@pytest.fixture
def written(posts):
    """Make posts from (hour, marked line) pairs. Ids are p0, p1 and so on, and two posts on the fire come last."""

    def make(*items, timed=True):
        plain = [(hour, marked(line) if " | " in line else line) for hour, line in (*items, *BACKGROUND)]
        return posts(*(plain if timed else [text for _, text in plain]))

    return make


@pytest.fixture
def report(written):
    def run(*items, timed=True, groups=None, **options):
        stream = Stream(timezone="UTC", groups=groups, reader=ScriptedReader()).add(written(*items, timed=timed))
        return stream.analyse(**{"title": "Marlow Fire", "hazard": "wildfire"} | options).report()

    return run


@pytest.fixture
def periods(report):
    return lambda *items, **options: report(*items, **options).periods
