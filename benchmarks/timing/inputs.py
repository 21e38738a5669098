"""A stream of posts, and the same posts in every format. Each file is made once, and kept."""

import bz2
import gzip
import html
import io
import json
import lzma
import subprocess
import sys
import textwrap
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from crisisbrief.files import write_whole
from crisisbrief.read.documents import zstd

COMMAND, HAZARD = [sys.executable, "-m", "crisisbrief"], "wildfire"
LATER = 23_000  # posts that the desk is given after the stream
LILAC, LARGEST_DAY, DAYS = 2_000, 30_000, 7  # posts in the one real stream; a stream larger than a day lasts a week
START, EVENT = 1_567_296_000, "CrisisFACTS-001"  # where the generator's streams begin, in Unix time
ID, TEXT, TIME, AUTHOR = pl.col("id"), pl.col("text"), pl.col("time"), pl.col("author")
ISO = TIME.dt.to_string("%FT%TZ")
XML_TEXT = TEXT.str.replace_many(["&", "<"], ["&amp;", "&lt;"]).str.replace_all(r"\p{Cc}", " ")
CAP = (
    '<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>{}</identifier><sent>{}</sent>'
    "<status>Actual</status><msgType>Alert</msgType><info><description>{}</description></info></alert>"
)
MAIL = (
    "From - Sun Sep  1 00:00:00 2019\nFrom: {}@example.org\nDate: {}\nContent-Type: text/plain; charset=utf-8\n\n{}\n\n"
)
PARAGRAPHS = 500  # in a document


def apart() -> ProcessPoolExecutor:
    """Another interpreter. This one must stay small, since a child's peak memory starts from its parent's."""
    return ProcessPoolExecutor(1, get_context("spawn"))


def _lines(posts: pl.DataFrame, **columns: pl.Expr) -> bytes:
    return (posts.select(**columns) if columns else posts.with_columns(ISO)).write_ndjson().encode()


def _xml(posts: pl.DataFrame, frame: str, item: str, time: pl.Expr) -> bytes:
    return frame.format(posts.select(pl.format(item, ID, time, XML_TEXT).str.join()).item()).encode()


def _buffered(write: Callable[[io.BytesIO], object]) -> bytes:
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def _workbook(posts: pl.DataFrame, file: io.BytesIO) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"strings_to_urls": False, "strings_to_formulas": False}) as book:
        posts.with_columns(TIME.dt.replace_time_zone(None)).write_excel(book)


def _zip(posts: pl.DataFrame, file: io.BytesIO) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("posts.jsonl", _lines(posts))


def _whatsapp(posts: pl.DataFrame) -> bytes:
    lines = pl.format("{} - {}: {}\n", TIME.dt.to_string("%d/%m/%Y, %H:%M"), AUTHOR, TEXT)
    return posts.select(lines.str.join()).item().encode()


def _chat(posts: pl.DataFrame, **fields: pl.Expr) -> bytes:
    return b'{"messages": %s}' % posts.select(**fields).write_json().encode()


def _mailbox(posts: pl.DataFrame) -> bytes:
    sent = TIME.dt.to_string("%a, %d %b %Y %T %z")
    return posts.select(pl.format(MAIL, AUTHOR, sent, TEXT.str.replace_all(r"\s", " ")).str.join()).item().encode()


def _documents(posts: pl.DataFrame, suffix: str, write: Callable[[list[str]], bytes]) -> bytes:
    """A zip file of reports, with a post to a paragraph."""
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for number, part in enumerate(posts.iter_slices(PARAGRAPHS)):
            texts = part["text"].str.replace_all(r"[^ -~]", " ").to_list()
            archive.writestr(f"{number}{suffix}", write([f"{part['time'][0]:%d %B %Y}", *texts]))
    return file.getvalue()


def _pdf(paragraphs: list[str]) -> bytes:
    from fpdf import FPDF

    document = FPDF()
    document.add_page()
    document.set_font("helvetica", size=10)
    for paragraph in paragraphs:
        for line in [*textwrap.wrap(paragraph, 90), " "]:
            document.cell(h=5, text=line, new_x="LMARGIN", new_y="NEXT")
    return bytes(document.output())


def _word(paragraphs: list[str]) -> bytes:
    from docx import Document

    document = Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return _buffered(document.save)


def _page(paragraphs: list[str]) -> bytes:
    return (
        f"<html><body><article><p>{'</p><p>'.join(map(html.escape, paragraphs))}</p></article></body></html>".encode()
    )


def _pandas(posts: pl.DataFrame) -> Any:
    import pandas

    return pandas.DataFrame(posts.to_dict(as_series=False))


FILES: dict[str, Callable[[pl.DataFrame], bytes]] = {
    "jsonl": _lines,
    "jsonl, no ids, one line broken": lambda posts: _lines(posts.drop("id")) + b'{"text": "cut',
    "json": lambda posts: posts.with_columns(ISO).write_json().encode(),
    "csv": lambda posts: posts.write_csv().encode(),
    "csv, from a spreadsheet": lambda posts: (
        "Call log\n\n" + posts.write_csv(separator=";", datetime_format="%d/%m/%Y %H:%M")
    ).encode("cp1252", "replace"),
    "parquet": lambda posts: _buffered(posts.write_parquet),
    "xlsx": lambda posts: _buffered(lambda file: _workbook(posts, file)),
    "text": lambda posts: "\n".join(posts["text"].str.replace_all(r"\s", " ")).encode(),
    "gz": lambda posts: gzip.compress(_lines(posts), 1),
    "bz2": lambda posts: bz2.compress(_lines(posts), 1),
    "xz": lambda posts: lzma.compress(_lines(posts), preset=0),
    "zst": lambda posts: zstd.compress(_lines(posts)),
    "zip": lambda posts: _buffered(lambda file: _zip(posts, file)),
    "rss": lambda posts: _xml(
        posts,
        "<rss><channel>{}</channel></rss>",
        "<item><guid>{}</guid><pubDate>{}</pubDate><title>{}</title></item>",
        TIME.dt.to_string("%a, %d %b %Y %T GMT"),
    ),
    "cap": lambda posts: _xml(posts, "<alerts>{}</alerts>", CAP, ISO),
    "twitter": lambda posts: _lines(
        posts,
        id_str=ID,
        text=TEXT,
        created_at=TIME.dt.to_string("%a %b %d %T %z %Y"),
        user=pl.struct(screen_name=AUTHOR),
    ),
    "mastodon": lambda posts: _lines(
        posts, id=ID, content="<p>" + XML_TEXT + "</p>", created_at=ISO, account=pl.struct(acct=AUTHOR)
    ),
    "whatsapp": _whatsapp,
    "telegram": lambda posts: _chat(posts, date=ISO, date_unixtime=TIME.dt.epoch("s"), text=TEXT, **{"from": AUTHOR}),
    "messenger": lambda posts: _chat(posts, sender_name=AUTHOR, timestamp_ms=TIME.dt.epoch("ms"), content=TEXT),
    "mbox": _mailbox,
    "form": lambda posts: (
        posts.select(_uuid=ID, _submission_time=TIME.dt.to_string("%FT%T"), Place=pl.lit("Bonsall"), Notes=TEXT)
        .write_csv()
        .encode()
    ),
    "pdf": lambda posts: _documents(posts, ".pdf", _pdf),
    "docx": lambda posts: _documents(posts, ".docx", _word),
    "web pages": lambda posts: _documents(posts, ".html", _page),
    "crisisfacts": lambda posts: _lines(
        posts,
        streamID=pl.format(f"{EVENT}-Twitter-{{}}-0", pl.int_range(pl.len())),
        text=TEXT,
        unixTimestamp=TIME.dt.epoch("s"),
        sourceType=pl.col("source_type"),
    ),
}
OBJECTS: dict[str, Callable[[pl.DataFrame], Any]] = {
    "polars": lambda posts: posts,
    "pandas": _pandas,
    "dictionaries": lambda posts: posts.with_columns(ISO).to_dicts(),
}


@dataclass(frozen=True)
class Inputs:
    shared: Path
    folder: Path
    size: int
    one_period: bool = False  # whether `compare` takes the stream as a whole, and not day by day

    @property
    def stream(self) -> Path:
        if self.size == LILAC:
            return self.shared / "data/streams/lilac.jsonl"
        if not (path := self.folder / f"{self.size}.jsonl").exists():
            days, draft = 1 if self.size <= LARGEST_DAY else DAYS, path.with_suffix(".part")
            generator = self.shared / "yardstick/make_large.py"
            subprocess.run([sys.executable, generator, str(self.size), str(days), draft], check=True)
            draft.replace(path)
        return path

    def posts(self) -> pl.DataFrame:
        """With authors, and with times where the stream has none."""
        number, columns = pl.int_range(pl.len()), dict.fromkeys(("id", "time", "text", "source_type"), pl.String)
        return pl.read_ndjson(self.stream, schema=columns).with_columns(
            TIME.str.to_datetime("%FT%TZ").fill_null(pl.from_epoch(START + number)).dt.replace_time_zone("UTC"),
            author=pl.format("user{}", number % 10_000),
        )

    def file(self, name: str) -> Path:
        """It has no extension, which no reader needs."""
        if not (path := self.folder / f"{self.size} as {name}").exists():
            with apart() as other:
                other.submit(self._write, name, path).result()
        return path

    def _write(self, name: str, path: Path) -> None:
        write_whole(path, FILES[name](self.posts()))

    @property
    def later(self) -> Path:
        """A stream with more posts after these. The generator is seeded, so a longer stream starts alike."""
        return replace(self, size=self.size + LATER).stream

    def report(self, *, anew: bool = False) -> Path:
        path = self.folder / f"{self.size} report.json"
        if anew or not path.exists():
            subprocess.run([*COMMAND, "report", self.stream, "--hazard", HAZARD, "--out", path], check=True)
        return path

    def prepare(self) -> list[Path]:
        """The report also has the default method build its models, as a first run does."""
        return [self.later, self.report(anew=True), *map(self.file, FILES)]

    @property
    def days(self) -> Path:
        """The track's day list for the `crisisfacts` file, which a run file needs."""
        days = [
            {
                "eventID": EVENT,
                "requestID": f"{EVENT}-r{day}",
                "dateString": f"2019-09-0{day + 1}",
                "startUnixTimestamp": START + day * 86_400,
                "endUnixTimestamp": START + (day + 1) * 86_400 - 1,
            }
            for day in range(1 if self.size <= LARGEST_DAY else DAYS)
        ]
        write_whole(path := self.folder / f"{EVENT}.requests.json", json.dumps(days).encode())
        return path

    @property
    def reference(self) -> Path:
        """NIST's summary of the Lilac fire."""
        cases = json.loads((self.shared / "data/cases.json").read_bytes())
        (text,) = (case["references"][0] for case in cases if case["file"] == "streams/lilac.jsonl")
        write_whole(path := self.folder / "reference.txt", text.encode())
        return path
