"""The track's events and days as `ir_datasets` names them: `crisisfacts/001` and `crisisfacts/001/2017-12-07`."""

import re
import time
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from crisisbrief.errors import CrisisbriefError
from crisisbrief.files import cache_folder, write_whole
from crisisbrief.metrics.loading import parse, text_of
from crisisbrief.read.datasets import DAY, library
from crisisbrief.records.track import Day, event_of

DATASET = re.compile(rf"crisisfacts/\d{{3}}|{DAY.pattern}")
DAY_LISTS = "http://trecis.org/CrisisFACTs"
LARGEST_LIST = 1_000_000  # bytes
KEPT_FOR = 86_400  # seconds; the site has no HTTPS, so a reply may be anyone's


def is_dataset(source: Any) -> bool:
    return isinstance(source, str) and bool(DATASET.fullmatch(source)) and not Path(source).exists()


def dataset_event(dataset: str) -> str:
    return f"CrisisFACTS-{dataset.split('/')[1]}"


def day_ids(dataset: str) -> list[str]:
    """The day itself, or all of the event's days."""
    if dataset.count("/") == 2:
        return [dataset]
    with library(dataset) as ir_datasets:
        if days := sorted(name for name in ir_datasets.registry if name.startswith(f"{dataset}/")):
            return days
        raise KeyError(dataset)


def queries_of(day: str) -> list[dict[str, Any]]:
    """The day's queries. Each also carries `event_title` and `event_type`."""
    with library(day) as ir_datasets:
        return [query._asdict() for query in ir_datasets.load(day).queries_iter()]


def published_days(event: str) -> list[Day]:
    """The event's day list, from the track's site. `ir_datasets` does not carry the request ids."""
    kept = cache_folder() / "days" / f"{event}.requests.json"
    if kept.exists() and 0 <= time.time() - kept.stat().st_mtime < KEPT_FOR:
        return parse(text_of(kept), list[Day], kept, "a day list")
    address = f"{DAY_LISTS}/{kept.name}"
    try:
        with urlopen(address, timeout=30) as reply:
            content = reply.read(LARGEST_LIST)
    except (OSError, HTTPException) as error:
        raise CrisisbriefError(f"Cannot fetch {address} ({error}). Give the event's day list with --days.") from error
    days = parse(content.decode(errors="replace"), list[Day], address, "a day list")
    if not days or any(day.event != event or event_of(day.request) != event for day in days):
        raise CrisisbriefError(f"{address} does not list the days of {event}. Give its day list with --days.")
    kept.parent.mkdir(parents=True, exist_ok=True)
    write_whole(kept, content)
    return days
