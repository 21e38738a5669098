from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import read

ZONE = "America/Los_Angeles"
AFTERNOON = datetime(2031, 5, 24, 14, 30, tzinfo=ZoneInfo(ZONE))
UNIX = int(AFTERNOON.timestamp())


@pytest.fixture
def times(load):
    def run(*written, **options):
        posts = load([{"text": "Rain", "time": time} for time in written], zone=ZONE, **options).posts
        return posts["time"].dt.convert_time_zone(ZONE).to_list()

    return run


@pytest.mark.parametrize(
    "written",
    [
        *("2031-05-24T21:30:00Z", "2031-05-24T23:30:00.000+02:00", "2031-05-24 14:30", " 2031/05/24 14:30:00 "),
        *("24/05/2031 14:30", "5/24/31 2:30 PM", "24.05.2031, 14:30", "May 24, 2031 2:30pm", "24-May-31 14:30"),
        *("Sat, 24 May 2031 21:30:00 GMT", "Sat, 24 May 2031 17:30:00 EDT", "2031-05-24 14:30 PDT", "20310524143000"),
        *("Sat May 24 2031 23:30:00 GMT+0200 (Central European Summer Time)", "2031-05-24 21:30:00 UTC"),
        *("14:30 24/05/2031", "1430hrs 24 May 2031", "24/05/2031 14.30", "24 de mayo de 2031, 14:30", "203105241430"),
        *("24 mai 2031 à 14h30", "2031年5月24日 下午2:30", "٢٤/٥/٢٠٣١ ٢:٣٠ م", "242130Z MAY 31", "24/5/2574 14:30"),
        *("Saturday, May 24th 2031 at 2.30 p.m.", "24/05/2031 14:30-15:00", "2031/05/24 11:30:00 PM GMT+2"),
        *(UNIX, UNIX * 1000, UNIX * 10**9, f"{UNIX}.0", 47992 + 14.5 / 24),
    ],
)
def test_spellings_of_one_moment(times, written):
    assert times(written) == [AFTERNOON]


@pytest.mark.parametrize("written", ["2031-05-24", "24/05/2031", "24 May 2031", "20310524", 47992])
def test_a_date_stays_on_its_day(times, written):
    assert times(written)[0].date() == AFTERNOON.date()


def test_day_and_month_are_never_guessed(times):
    with pytest.raises(CrisisbriefError, match=r"'03/04/2031' could be.*--day-first or --month-first"):
        times("03/04/2031")
    with pytest.raises(CrisisbriefError, match="'13/04/2031' has the day first but '04/13/2031'"):
        times("13/04/2031", "04/13/2031")
    assert times("03/04/2031", day_first=True)[0].month == 4
    assert times("03/04/2031", day_first=False)[0].month == 3
    assert times("03/04/2031", "13/04/2031")[0].month == 4
    assert times("04/04/2031")[0].month == 4


def test_hours_that_the_clocks_skip_or_repeat_are_kept(times):
    assert [time.hour for time in times("2031-03-09 02:30", "2031-11-02 01:30")] == [3, 1]


def test_date_and_time_in_two_columns(load):
    assert load("Date,Time,Message\n24/05/2031,2:30 PM,Rain\n", zone=ZONE).posts["time"].to_list() == [AFTERNOON]


@pytest.mark.parametrize("odd", ["soon", "14:30", "May 24", "2031-02-30", "9999-12-31", "2031-05-24 14:30 XYZ"])
def test_an_unreadable_time_costs_only_the_time(load, odd):
    reading = load([{"text": "Rain", "time": UNIX}, {"text": "Hail", "time": odd}])
    assert reading.posts["time"].to_list() == [AFTERNOON, None]
    assert repr(odd) in reading.notices[0]


def test_a_column_of_unreadable_times_is_refused_and_can_be_left_out(times):
    with pytest.raises(CrisisbriefError, match=r"'soon'.*--column time="):
        times("soon")
    assert times("soon", columns={"time": ""}) == [None]


def test_the_user_s_order_wins_and_a_row_against_it_is_named(load):
    reading = load("time,text\n08:15 03/04/2031,Rain\n09:00 04/13/2031,Hail\n", day_first=True)
    assert [time and time.month for time in reading.posts["time"]] == [4, None]
    assert reading.notices == ("posts: kept row 3 without a time, as '04/13/2031' cannot be read with the day first.",)


@given(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)), st.sampled_from("/.-"), st.data())
def test_any_moment_survives_any_common_spelling(moment, mark, data):
    day_first = data.draw(st.booleans())
    numbers = mark.join(("%d", "%m", "%Y") if day_first else ("%m", "%d", "%y"))
    date = data.draw(st.sampled_from([numbers, "%d %B %Y", "%b %d, %Y", f"%Y{mark}%m{mark}%d"]))
    clock = data.draw(st.sampled_from(["%H:%M", "%H%M", "%H.%M", "%Hh%M", "%I:%M %p"]))
    written = moment.strftime(data.draw(st.sampled_from([f"{date} {clock}", f"{clock} {date}", f"{date}, {clock}"])))
    [time] = read({"text": "Rain", "time": written}, zone=ZoneInfo("UTC"), day_first=day_first).posts["time"]
    assert time == moment.replace(second=0, microsecond=0, tzinfo=UTC)


@pytest.mark.parametrize(("odd", "kept"), [("2052-05-04", False), ("2031-07-04", False), ("2013-05-04", True)])
def test_a_date_far_from_the_rest_is_named_and_is_never_the_last(load, odd, kept):
    reading = load([{"text": "Rain", "time": time} for time in ("2031-05-03", "2031-05-04", "2031-05-05", odd)])
    assert (reading.posts["time"].max().day, reading.posts["time"].count()) == (5, 3 + kept)
    assert odd in reading.notices[0]


def test_a_quiet_feed_s_new_item_keeps_its_time(load):
    items = (f"<item><title>Rain</title><pubDate>{day}</pubDate></item>" for day in ["2020-05-04"] * 5 + ["2021-05-04"])
    reading = load(f"<rss><channel>{''.join(items)}</channel></rss>")
    assert (reading.posts["time"].count(), reading.notices) == (6, ())
