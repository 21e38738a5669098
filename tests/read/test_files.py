"""Formats, as programs and people save them, whole and damaged."""

import bz2
import csv
import gzip
import io
import json
import lzma
from contextlib import suppress
from datetime import UTC, datetime
from zipfile import ZIP_DEFLATED, ZipFile
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Upload, json_files, limits, read
from crisisbrief.read.documents import zstd

ROWS = [
    (
        "1037001829714944001",
        "2031-05-24 14:30:00",
        'Se levantó la orden; "vuelvan mañana",\ndice el niño',
        "39.5",
        "-121.25",
    ),
    ("007", "2031-05-24 15:00:00", "Don’t drive on Mill Lane", "", ""),
]
HEADER = ("id", "time", "text", "lat", "lon")
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [
    (ROWS[0][0], datetime(2031, 5, 24, 14, 30, tzinfo=UTC), ROWS[0][2], 39.5, -121.25),
    (ROWS[1][0], datetime(2031, 5, 24, 15, tzinfo=UTC), ROWS[1][2], None, None),
]
LINES = "\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)


def table(rows=(HEADER, *ROWS), **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(stray=None):
    file = io.BytesIO()
    with Workbook(file, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        page = book.add_worksheet()
        page.write("B1", "Call log")
        page.write_row("B3", HEADER)
        for number, (id_, time, *rest) in enumerate(ROWS, 4):
            page.write_row(f"B{number}", (id_, datetime.fromisoformat(time), *rest))
        if stray:
            page.write(stray, "x")
    return file.getvalue()


def parquet():
    file = io.BytesIO()
    pl.DataFrame(RECORDS).with_columns(pl.col("time").str.to_datetime(), tags=["a"]).write_parquet(file)
    return file.getvalue()


SAVED = {
    "csv": table(),
    "tsv": table(delimiter="\t"),
    "semicolons and decimal commas": "sep=;\n" + table(delimiter=";").replace(".", ","),
    "title and empty rows": table([("Call log, May", ""), ("Report",), (), HEADER, ROWS[0], ("",) * 5, ROWS[1], ()]),
    "header again": table([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "short row": table([HEADER, ROWS[0], ROWS[1][:3]]),
    "header in capitals": table([[f" {name.upper()}" for name in HEADER], *ROWS]),
    "western coordinates": table().replace("-121.25", "121.25° W"),
    **{f"csv in {encoding}": table().encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    **{f"jsonl in {encoding}": LINES.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "json": json.dumps(RECORDS, indent=2),
    "json from jq": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "json without its end": "[\n" + LINES.replace("}\n", "},\n") + ",\n",
    "xlsx": workbook(),
    "parquet": parquet(),
    **{packer.__name__: packer.compress(LINES.encode()) for packer in (gzip, bz2, lzma, zstd)},
    "zip": zipped(**{"a.csv.gz": gzip.compress(table().encode()), "README.txt": "Notes", "__MACOSX/a": "x"}),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_posts(load, content):
    reading = load(content)
    assert reading.posts.select(HEADER).rows() == EXPECTED
    assert (reading.tally.skipped, reading.notices) == ({}, ())


def test_plain_text_has_a_post_on_each_line(load):
    lines = ["[Just in] Mill Lane, closed", "Send a message, text, or call", '"Go now", she said']
    assert load("\r\n\r\n".join(lines)).posts["text"].to_list() == lines


def test_quotes_in_a_file_that_quotes_nothing_are_text(load):
    assert load('id\ttext\n1\t"Go" she said\n2\t"Cut off\n3\tRain\n').posts["text"].to_list() == [
        '"Go" she said',
        '"Cut off',
        "Rain",
    ]


@pytest.mark.parametrize("broken", ["2,Too,many,cells", "stray"])
def test_a_broken_row_costs_one_row(load, broken):
    content = f'id,text,lat\n1,"Two\nlines",\n{broken}\n3,Rain,\n4,"Hail, wind",\n5,"Road is not clo'
    reading = load(content, "log.csv", columns={"time": ""})
    assert reading.posts["id"].to_list() == ["1", "3", "4"]
    assert (reading.tally.skipped, reading.notices) == ({"broken": 2}, ("log.csv: skipped broken lines 4, 7.",))


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1)])
def test_stray_quotes_and_commas_cost_nothing(load, order):
    texts = ['"Get out he said', "Help, we are 1,200", "Rain", 'Water is up 6"', "Hail"]
    rows = [("time", "id", "text"), *((f"2031-05-04 0{n}:00", str(n), text) for n, text in enumerate(texts))]
    assert load("\n".join(",".join(row[at] for at in order) for row in rows)).posts["text"].to_list() == texts


@pytest.mark.parametrize("place", [0, 37, 99])
@pytest.mark.parametrize("broken", [b'{"text": "cut \xe2\x80', b"\a\a\0", b"42", b'{"a":' * 5000 + b"1" + b"}" * 5000])
def test_a_broken_line_costs_one_line(load, monkeypatch, place, broken):
    monkeypatch.setattr(json_files, "BLOCK", 200)
    lines = [f'{{"id": {number}, "text": "Niño"}}'.encode() for number in range(100)]
    lines[place] = broken
    reading = load(b"\n".join(lines), "a.jsonl")
    assert reading.posts.select("id", "text").rows() == [(str(n), "Niño") for n in range(100) if n != place]
    assert reading.notices == (f"a.jsonl: skipped broken line {place + 1}.",)


def test_skipped_posts_are_counted_by_reason(load):
    texts = ["Rain", "Rain", " ", None, "[deleted]", "x" * (limits.LONGEST_POST + 1)]
    reading = load([{"id": 1, "text": text} for text in texts])
    assert reading.tally.read == 1
    assert reading.tally.skipped == {"read twice": 1, "without text": 2, "deleted": 1, "over 100,000 characters": 1}


def nested(content, times):
    return nested(gzip.compress(content), times - 1) if times else content


REFUSED = {
    "not valid JSON at line 3": '[\n {\n  "text" "Rain"\n }\n]',
    "nests deeper": "[" * 100_000 + "]" * 100_000,
    "levels of nesting": "<rss>" + "<a>" * 1000 + "</a>" * 1000 + "</rss>",
    "not valid XML": "<rss><channel>",
    "XML entities": '<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><rss>&b;</rss>',
    "not RSS, Atom or CAP": "<?xml version='1.0'?><invoice/>",
    "no article": "<html><body>Sign in</body></html>",
    "not a PDF": "%PDF-1.7 cut off",
    "not a Word": zipped(**{"[Content_Types].xml": "<", "word/document.xml": ""}),
    "cannot be unpacked": gzip.compress(LINES.encode())[:-12],
    "archives within archives": nested(b"Rain", 5),
    "used range": workbook(stray="XFD1048576"),
    "2,000 columns": "id,text" + "," * 3000 + "\n1,Rain",
    "bytes in a line": gzip.compress(b"a" * (limits.LONGEST_LINE + 1), 1),
    "not a workbook": b"\xd0\xcf\x11\xe0" + bytes(600),
    "damaged": parquet()[:-20],
    "not in a format": bytes(range(256)) * 8,
    "It is empty": "id,text\n",
}


@pytest.mark.parametrize(("message", "content"), REFUSED.items(), ids=REFUSED)
def test_a_bad_file_gets_a_message_with_its_name_and_the_cause(load, message, content):
    with pytest.raises(CrisisbriefError, match=f"upload.*{message}"):
        load(content, "upload")


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, zstd.compress, lambda data: zipped(a=data)])
def test_a_file_that_unpacks_beyond_reason_is_refused(load, monkeypatch, pack):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1000)
    with pytest.raises(CrisisbriefError, match="once unpacked, is over the limit"):
        load(pack(b"a" * 1_000_000))


TEXTS = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from(',;"\t\n'), max_size=30)


@given(st.lists(TEXTS.map(lambda text: f"A{text}"), min_size=1, max_size=8), st.sampled_from(",;\t"), st.booleans())
def test_any_text_survives_csv_and_json(texts, delimiter, titled):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    saved = "Log\n" * titled + table([("id", "text"), *rows], delimiter=delimiter)
    lines = "\n".join(json.dumps({"id": id_, "text": text}) for id_, text in rows)
    for content in (saved, lines):
        assert read(Upload("a", content.encode()), zone=ZoneInfo("UTC")).posts.select("id", "text").rows() == rows


@given(st.sampled_from(list(SAVED.values())), st.integers(0, 10_000), st.integers(0, 9), st.binary(max_size=4))
def test_damage_gives_posts_or_a_message(content, place, cut, noise):
    data = content if isinstance(content, bytes) else content.encode()
    place %= len(data)
    with suppress(CrisisbriefError):
        posts = read(Upload("a", data[:place] + noise + data[place + cut :]), zone=ZoneInfo("UTC")).posts
        assert posts["id"].n_unique() == posts["text"].count() == len(posts) > 0
