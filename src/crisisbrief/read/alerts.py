"""CAP's rules: whose alert an id names, what an update or a cancellation ends, and when an alert expires."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.read import times
from crisisbrief.text import quote, sentences

ACTION = pl.col("action").str.to_lowercase()
UNREAL = pl.col("status").str.to_lowercase().is_in(["test", "exercise", "draft", "system"]) | ACTION.is_in(
    ["ack", "error"]
)
REFERENCE = re.compile(r'"identifier":\s*"(?P<json>[^"]+)"|(?P<sender>[^\s,"]+),(?P<id>[^\s,"]+),\S+')
UNIQUE = 30  # characters from which an identifier, such as a URN or a UUID, is taken to be no other sender's
ENDING = re.compile(
    r"(?i)cancel|\blift|no longer|\bended|\bexpired|rescind|withdrawn|all.clear|(?:may|can|safe to) (?:now )?return"
    r"|in error|false alarm|annul|\blevée|levanta|ya no|aufgehoben"
)
EXPIRES, EXPIRY = "Expires: %Y-%m-%d %H:%M UTC.", r"\n(Expires: \d{4}-\d\d-\d\d \d\d:\d\d UTC\.)$"
SHOWN = 3


def _qualified(identifier: str | None, sender: str | None) -> str | None:
    """An identifier is unique only for its sender, whose address may be a person's."""
    if not identifier or not sender or len(identifier) >= UNIQUE:
        return identifier
    return f"{identifier}/{blake2b(sender.lower().encode(), digest_size=3).hexdigest()}"


def unqualified(ids: Iterable[str]) -> pl.Expr:
    """Whether a post is one of these alerts as version 0.2 stored it, under its identifier alone."""
    bare = [re.sub(r"/[0-9a-f]{6}$", "", each) for each in ids]
    return pl.col("id").is_in(bare) & pl.col("source_type").is_in(["Alert", "Feed"])


def _ended(alert: dict[str, Any]) -> list[str] | None:
    """The ids of the sender's own alerts that this one replaces, or None if it names only other senders'."""
    own, named = alert["sender"], list(REFERENCE.finditer(alert["replaces"] or ""))
    mine = [each for each in named if not (own and each["sender"]) or each["sender"].lower() == own.lower()]
    return None if named and not mine else [_qualified(each["json"] or each["id"], own) or "" for each in mine]


def _cancellation(title: str | None, text: str | None) -> str | None:
    """A cancellation often repeats the words of the alert that it ends. Only those that speak of an end are kept."""
    body, _, area = (text or "").partition("Area: ")
    said = [sentence for line in f"{title or ''}\n{body}".split("\n") for sentence in sentences(line)]
    if not said:
        return None
    subject, place = said[0].rstrip(".!? "), area.partition("\n")[0].rstrip(". ")
    if place and not re.search(r"(?i)\b(?:for|in|at)\b", subject):
        subject += f" for {place}"
    first = f"Cancelled: {subject}{'' if ENDING.search(subject) else ' is no longer in effect'}."
    return " ".join([first, *filter(ENDING.search, said[1:])])


def apply(name: str, table: pl.DataFrame, zone: ZoneInfo) -> tuple[pl.DataFrame, set[str]]:
    """The table with `meddles`, for a change to another sender's alert, and the ids of the alerts that were ended."""
    if table["action"].null_count() == len(table):
        return table, set()
    expires = times.parse(name, table["expires"], zone, day_first=True).values.dt.to_string(EXPIRES)
    rows, withdrawn = [], set()
    for alert, until in zip(table.with_columns(ACTION, unreal=UNREAL).iter_rows(named=True), expires, strict=True):
        own, title, text = _qualified(alert["id"], alert["sender"]), alert["title"], alert["text"]
        ended = _ended(alert) if alert["action"] in ("update", "cancel") else []
        if not (alert["unreal"] or alert["private"]):
            withdrawn |= set(ended or ()) - {own or ""}
        if alert["action"] == "cancel":
            title, text = None, _cancellation(title, text)
        elif until and (title or text):
            title, text = (title, f"{text}\n{until}") if text else (None, f"{title}\n{until}")
        rows.append((own, title, text, ended is None and alert["action"] == "cancel"))
    schema = {"id": pl.String, "title": pl.String, "text": pl.String, "meddles": pl.Boolean}
    return table.with_columns(pl.DataFrame(rows, schema, orient="row")), withdrawn


def expiry(text: pl.Expr) -> pl.Expr:
    """When the alert with this text expires, if it says."""
    return text.str.extract(EXPIRY).str.to_datetime(EXPIRES, time_unit="us", time_zone="UTC", strict=False)


def expired(posts: pl.DataFrame, zone: ZoneInfo) -> list[str]:
    """A notice of the alerts that had expired by the time of the last post, the latest first."""
    alerts = posts.filter(pl.col("text").str.ends_with(" UTC.")).select("text", until=expiry(pl.col("text")))
    over = alerts.filter(pl.col("until") <= posts.select(pl.max("time")).to_series()).sort(
        "until", "text", descending=True
    )
    if over.is_empty():
        return []
    named = [
        f"“{quote(text.partition(chr(10))[0].rstrip('.'), 80)}” at {until.astimezone(zone):%H:%M on %d %b}"
        for text, until in over.head(SHOWN).iter_rows()
    ]
    count = "An alert has" if len(over) == 1 else f"{len(over):,} alerts have"
    more = f"; and {len(over) - SHOWN:,} more" * (len(over) > SHOWN)
    return [f"{count} expired: {'; '.join(named)}{more}. Expiry is no all-clear: ask the sender what still holds."]
