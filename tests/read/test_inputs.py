"""What may be passed to `read`, the ids that it gives, and the command's options."""

import io
import sys
from argparse import ArgumentParser
from collections import namedtuple
from datetime import UTC, datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.cli import inputs
from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import EXAMPLE, EXAMPLE_ZONE, Upload, limits, preview, read, unseen
from crisisbrief.records.posts import POSTS

ZONE = ZoneInfo("UTC")
NOON = datetime(2031, 5, 4, 12, tzinfo=UTC)
RECORDS = [
    {"id": 1, "text": "Rain", "time": NOON.astimezone(ZoneInfo("Asia/Tokyo")), "lat": 1.5, "lon": 2.5},
    {"id": 2, "text": "Hail", "time": None, "lat": None, "lon": None},
]


def rows(source, *columns):
    return read(source, zone=ZONE).posts.select(columns or ("id", "text")).rows()


@pytest.mark.parametrize(
    "make",
    [list, iter, pl.DataFrame, pl.LazyFrame, pd.DataFrame, lambda records: pd.DataFrame(records).set_index("id")],
)
def test_dictionaries_and_frames(make, monkeypatch):
    source = make(RECORDS)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    posts = read(source, zone=ZONE).posts
    assert posts.schema == POSTS
    assert posts.select("id", "text", "time", "lat").rows() == [("1", "Rain", NOON, 1.5), ("2", "Hail", None, None)]


@pytest.mark.parametrize("make", [list, pl.DataFrame, pd.DataFrame, pd.json_normalize])
def test_nested_records(make):
    point = {"coordinates": [2.5, 1.5]}
    tweet = {"id_str": "9", "created_at": NOON, "text": "Rain", "user": {"screen_name": "ann"}, "coordinates": point}
    assert rows(make([tweet]), "author", "lat", "lon") == [("ann", 1.5, 2.5)]


def test_a_folder_is_read_whole_and_says_what_it_left_out(tmp_path):
    (tmp_path / "day 2").mkdir()
    files = {"a.csv": "id,text\n1,Rain", "day 2/[b].csv": "id,text\n1,Hail", "map.png": "x", ".hidden": "x"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    reading = read(tmp_path, zone=ZONE)
    assert sorted(reading.posts["text"]) == ["Hail", "Rain"]
    assert reading.posts["id"].n_unique() == 2
    assert ["map.png" in notice for notice in reading.notices] == [False, True]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(b'{"id": 1, "text": "Rain"}')))
    assert rows("-") == [("1", "Rain")]


def test_a_missing_or_oversized_file_is_named(tmp_path, monkeypatch):
    with pytest.raises(CrisisbriefError, match=r"Cannot read .*gone\.csv: No such file"):
        rows([EXAMPLE, tmp_path / "gone.csv"])
    monkeypatch.setattr(limits, "LARGEST_FILE", 1000)
    with pytest.raises(CrisisbriefError, match="over the limit of 1,000 bytes"):
        rows(EXAMPLE)


def test_a_crisisfacts_day_comes_from_ir_datasets(monkeypatch):
    item = namedtuple("Item", "doc_id event text source source_type unix_timestamp")
    day = SimpleNamespace(docs_iter=lambda: [item("C-1", "C", "Rain", "{}", "News", NOON.timestamp())])
    monkeypatch.setitem(
        sys.modules, "ir_datasets", SimpleNamespace(load={"crisisfacts/001/2031-05-04": day}.__getitem__)
    )
    assert rows("crisisfacts/001/2031-05-04", "id", "source_type", "time") == [("C-1", "News", NOON)]
    with pytest.raises(CrisisbriefError, match="Check the event and the day"):
        rows("crisisfacts/001/2031-05-05")


def test_rounded_ids_merge_nothing(load):
    reading = load("id,text\n1.2E+18,Rain\n1.2E+18,Hail\n1.2E+18,Hail\n")
    assert reading.posts["id"].n_unique() == 3
    assert "1.2E+18" in reading.notices[0]


def test_made_ids_never_change(load):
    """The desk stores them. This is BLAKE2b-64 of an empty time, an empty author and the text."""
    assert load("Rain\nRain").posts["id"].to_list() == ["post-f5c2080d202406aa", "post-f5c2080d202406aa-2"]


POST = st.fixed_dictionaries(
    {"id": st.sampled_from(["1", "2", None]), "text": st.sampled_from(["Rain", "Hail", "Fog"])}
)


@given(st.lists(POST, min_size=1, max_size=8), st.randoms())
def test_ids_do_not_depend_on_order_and_no_text_is_lost(posts, random):
    found = rows(posts)
    assert sorted(found) == sorted(rows(random.sample(posts, len(posts))))
    named = {(post["id"], post["text"]) for post in posts if post["id"]}
    assert len(dict(found)) == len(named) + sum(post["id"] is None for post in posts)


@given(st.lists(st.lists(POST, min_size=1, max_size=4), min_size=1, max_size=3))
def test_adding_in_batches_loses_nothing_and_adding_again_changes_nothing(batches):
    readings = [read(batch, zone=ZONE).posts for batch in batches]
    known = POSTS.to_frame()
    for posts in readings:
        known = pl.concat([known, unseen(posts, known)])
    together = pl.concat(readings).select(pl.col("id").str.replace("~.*", ""), "text").unique()
    assert known["id"].n_unique() == len(known) == len(together)
    assert all(unseen(posts, known).is_empty() for posts in readings)


def test_a_preview_says_what_was_understood_and_what_was_not():
    uploads = [
        Upload("a.csv", b"Tweet ID,Message,label_x\n1,Rain,y"),
        Upload("b.csv", b"A,B\n1,2"),
        Upload("c.pdf", b""),
    ]
    good, unknown, bad = preview(uploads, zone=ZONE)
    assert (good.understood, good.columns) == ({"text": "Message", "id": "Tweet ID"}, ("Tweet ID", "Message"))
    assert (good.posts, good.sample[0].text, good.problem) == (1, "Rain", None)
    assert unknown.columns == ("A", "B")
    assert "which column" in unknown.problem
    assert "c.pdf" in bad.problem


def options(*arguments):
    parser = ArgumentParser()
    inputs.add_options(parser)
    return inputs.reading(parser.parse_args(arguments))


def test_the_options_become_the_library_s_arguments():
    assert options("a.csv", "--column", "text=A", "--column", "text=B")["columns"] == {"text": ["A", "B"]}
    given = options("a.csv", "--column", "text=A=B", "--column", "time=", "--month-first")
    assert given == {"inputs": ["a.csv"], "timezone": None, "columns": {"text": "A=B", "time": ""}, "day_first": False}
    with pytest.raises(CrisisbriefError, match="--example"):
        options()


def test_the_example_spans_three_days_and_says_that_it_is_fiction():
    given = options("--example")
    reading = read(given["inputs"], zone=ZoneInfo(given["timezone"]))
    assert reading.posts["time"].dt.convert_time_zone(EXAMPLE_ZONE).dt.date().n_unique() == 3
    assert (reading.tally.read > 300, reading.tally.skipped) == (True, {})
    assert "fictional" in reading.notices[0]


def test_a_reports_notices_name_a_file_without_its_folders(tmp_path, caplog):
    (path := tmp_path / "notes.csv").write_text("text\nThe bridge is down\n")
    [notice] = read(path, zone=ZONE).notices
    assert "notes.csv" in notice
    assert tmp_path.name not in notice
    assert str(path) in caplog.text
