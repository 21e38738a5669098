from datetime import UTC, datetime

import polars as pl
import pytest

from crisisbrief import CrisisbriefError, Stream, corpus

WHOLE = "Evacuation order for Alder Valley north of the river and all of Quarry Road is in effect until further notice"


def passages(items, **options):
    analysis = Stream(timezone="UTC").add(items).analyse(**options)
    return {row["text"]: row for row in analysis.passages.iter_rows(named=True)}


def test_copies_merge_and_the_whole_original_is_quoted(posts):
    found = passages(posts((1, f"RT @a: {WHOLE[:-3]}…"), (2, f"RT @b: {WHOLE}"), (3, f"{WHOLE} https://t.example/x")))
    assert list(found) == [WHOLE]
    assert found[WHOLE]["sources"] == ["p2", "p1", "p0"]
    assert found[WHOLE]["time"].hour == 1


def test_a_cut_copy_that_could_continue_two_ways_corroborates_neither(posts):
    found = passages(posts(f"{WHOLE} but…", f"{WHOLE} and growing", f"{WHOLE} has been withdrawn"))
    assert [len(row["sources"]) for row in found.values()] == [1, 1, 1]


def test_a_question_or_another_number_is_no_copy(posts):
    assert len(passages(posts("Bridge closed.", "Bridge closed?", "1.5 feet of water", "15 feet of water"))) == 4


def test_a_late_repost_keeps_the_time_of_its_first_appearance(posts):
    repost = passages(posts((1, WHOLE), (30, f"RT @a: {WHOLE}")))[WHOLE]
    assert (repost["period"], repost["time"].day, repost["first"].day) == (1, 5, 4)


def test_days_follow_the_zone_across_a_clock_change_and_undated_posts_come_first():
    moments = [datetime(2031, 11, 2, 6, 30), datetime(2031, 11, 2, 7, 30), datetime(2031, 11, 3, 7, 30), None]
    times = pl.Series(moments).dt.replace_time_zone("UTC")
    position, spans = corpus.divide(times, "day", corpus.time_zone("America/Los_Angeles"))
    assert position.to_list() == [1, 2, 2, 0]
    assert [span.posts for span in spans] == [1, 1, 2]
    assert (spans[2].end.astimezone(UTC) - spans[2].start.astimezone(UTC)).total_seconds() == 25 * 3600


@pytest.mark.parametrize("period", ["5h", "0h", "week"])
def test_an_unknown_period_is_refused(posts, period):
    with pytest.raises(CrisisbriefError, match="12h"):
        passages(posts((1, WHOLE)), period=period)


def test_an_unknown_zone_is_refused():
    with pytest.raises(CrisisbriefError, match="--timezone"):
        Stream(timezone="Pacific Time")
