"""Time each reader on the bundled example, repeated to the given sizes.

python benchmarks/readers.py 2000 30000 550000 [--only csv jsonl]
"""

import argparse
import bz2
import gzip
import json
import lzma
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl

from crisisbrief.read import EXAMPLE, read
from crisisbrief.read.documents import zstd

ZONE = ZoneInfo("UTC")
ID, TEXT, TIME, AUTHOR = pl.col("id"), pl.col("text"), pl.col("time"), pl.col("author")


def make_posts(count: int) -> pl.DataFrame:
    example = read(EXAMPLE, zone=ZONE).posts
    number = pl.int_range(count)
    return example.select(pl.all().gather(number % len(example))).select(
        id=number.cast(pl.String),
        time=TIME.min() + pl.duration(seconds=number),
        text=TEXT + " #" + number.cast(pl.String),
        source_type="source_type",
        author=AUTHOR,
    )


def lines(posts: pl.DataFrame, **columns: pl.Expr) -> bytes:
    table = posts.select(**columns) if columns else posts.with_columns(TIME.dt.to_string("%FT%TZ"))
    return table.write_ndjson().encode()


def rss(posts: pl.DataFrame) -> bytes:
    items = (
        f"<item><guid>{id_}</guid><pubDate>{when:%a, %d %b %Y %T} GMT</pubDate><title>{escape(text)}</title></item>"
        for id_, when, text in posts.select(ID, TIME, TEXT).iter_rows()
    )
    return f"<rss><channel>{''.join(items)}</channel></rss>".encode()


def workbook(posts: pl.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        posts.with_columns(TIME.dt.replace_time_zone(None)).write_excel(file)


def zipped(posts: pl.DataFrame, path: Path) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("posts.jsonl", lines(posts))


# Each returns the file's bytes, or writes the file itself.
FILES: dict[str, Callable[[pl.DataFrame, Path], Any]] = {
    "jsonl": lambda posts, _: lines(posts),
    "jsonl, one line broken": lambda posts, _: lines(posts) + b'{"id": "cut',
    "jsonl, no ids": lambda posts, _: lines(posts.drop("id")),
    "json": lambda posts, _: b"[" + lines(posts).strip().replace(b"\n", b",") + b"]",
    "csv": lambda posts, path: posts.write_csv(path),
    "csv, spreadsheet": lambda posts, _: (
        "Call log\n\n" + posts.write_csv(separator=";", datetime_format="%d/%m/%Y %H:%M")
    ).encode("cp1252", "replace"),
    "parquet": lambda posts, path: posts.write_parquet(path),
    "xlsx": workbook,
    "text": lambda posts, _: "\n".join(posts["text"]).encode(),
    "gz": lambda posts, _: gzip.compress(lines(posts), 1),
    "bz2": lambda posts, _: bz2.compress(lines(posts), 1),
    "xz": lambda posts, _: lzma.compress(lines(posts), preset=0),
    "zst": lambda posts, _: zstd.compress(lines(posts)),
    "zip": zipped,
    "twitter v1": lambda posts, _: lines(
        posts,
        id_str=ID,
        text=TEXT,
        created_at=TIME.dt.to_string("%a %b %d %T %z %Y"),
        user=pl.struct(screen_name=AUTHOR),
    ),
    "mastodon": lambda posts, _: lines(
        posts, id=ID, content="<p>" + TEXT + "</p>", created_at=TIME, account=pl.struct(acct=AUTHOR)
    ),
    "reddit": lambda posts, _: lines(posts, id=ID, body=TEXT, created_utc=TIME.dt.epoch("s"), subreddit=AUTHOR),
    "rss": lambda posts, _: rss(posts),
}
OBJECTS: dict[str, Callable[[pl.DataFrame], Any]] = {
    "polars": lambda posts: posts,
    "pandas": lambda posts: pd.DataFrame(posts.to_dict(as_series=False)),
    "dictionaries": lambda posts: [json.loads(line) for line in lines(posts).splitlines()],
}


def prepare(name: str, posts: pl.DataFrame, path: Path) -> Any:
    if name in OBJECTS:
        return OBJECTS[name](posts)
    if isinstance(content := FILES[name](posts, path), bytes):
        path.write_bytes(content)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each reader.")
    parser.add_argument("sizes", type=int, nargs="+", metavar="POSTS")
    parser.add_argument("--only", nargs="+", choices=[*FILES, *OBJECTS], default=[*FILES, *OBJECTS], metavar="NAME")
    options = parser.parse_args()
    tables = [make_posts(size) for size in options.sizes]
    print("| seconds (CPU seconds) |", *(f"{size:,} |" for size in options.sizes))
    print("|---|" + "--:|" * len(tables))
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            cells = []
            for posts in tables:
                source = prepare(name, posts, Path(folder, "posts"))
                wall, cpu = time.perf_counter(), time.process_time()
                found = read(source, zone=ZONE, day_first=True).tally.read
                cells.append(f"{time.perf_counter() - wall:.2f} ({time.process_time() - cpu:.2f}) |")
                if found != len(posts):
                    raise SystemExit(f"{name}: read {found:,} of {len(posts):,} posts")
            print(f"| {name} |", *cells, flush=True)


if __name__ == "__main__":
    main()
