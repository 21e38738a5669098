"""Two incidents in one file, months apart."""

import pytest
from scripted_reader import ScriptedReader, marked

from crisisbrief import Stream

DAY = 24


def flood(posts, later, days):
    spring = [(0, marked("3 toll flood | The flood has killed {dead 9}"))]
    spring += [(1, marked("2 need flood call=trapped | {dead 5} drowned and we are on the roof at {addr 4 Mill Lane}"))]
    autumn = [
        (days * DAY + at, marked(f"3 toll flood | Bulletin {'x' * at}: {{dead 2}} dead in the flood"))
        for at in range(later)
    ]
    return Stream(timezone="UTC", reader=ScriptedReader()).add(posts(*spring, *autumn))


def test_what_comes_before_a_long_silence_is_another_incident_and_the_report_says_so(posts):
    stream = flood(posts, later=20, days=150)
    report = stream.analyse(title="Orley flood").report()
    assert [figure.value for figure in report.periods[-1].figures] == [2]
    assert "since 1 October 2031" in report.overview.summary[0].text
    assert [lead.old for lead in report.periods[-1].leads] == [True]
    assert report.notices[0].endswith("use --as-of 2031-05-04.")
    earlier = stream.analyse(title="Orley flood", as_of="2031-05-04").report()
    assert [figure.value for figure in earlier.periods[-1].figures] == [9]


@pytest.mark.parametrize(("later", "days"), [(20, 50), (5, 150)])
def test_a_shorter_silence_or_a_few_late_posts_split_nothing(posts, later, days):
    report = flood(posts, later, days).analyse(title="Orley flood").report()
    assert not any("silence" in notice for notice in report.notices)
    assert [figure.value for figure in report.periods[0].figures] == [9]
