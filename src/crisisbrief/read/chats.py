"""Exports of WhatsApp, Telegram and Messenger. A sender's name goes in `author`, and nowhere else."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

import polars as pl

from crisisbrief import data
from crisisbrief.read import dates, markup, sheets, times
from crisisbrief.read.sheets import Record, Sheet

MEDIA, SYSTEM = "pictures, recordings or files", "system messages"
DAY = r"\d{1,4}[/.-]\s?\d\d?[/.-]\s?\d{1,4}"
CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d)?"
BETWEEN, AFTER = r"[^\d\n\[\]]{1,14}", r"[^\d\n\[\]:]{0,18}?"
STAMP = rf"{DAY}{BETWEEN}{CLOCK}{AFTER}|{CLOCK}{BETWEEN}{DAY}"
MARKS = re.compile("[\u200f\u061c\u202a-\u202e\ufeff]")  # all but U+200E, with which an iPhone marks its own words
HEADER = re.compile(rf"^\u200e?(?:\[({STAMP})\]\s|({STAMP})\s[-–]\s)", re.MULTILINE)
SENDER = re.compile(r'([^:\n"“„«]{1,60}):(?:[ \xa0]|$)', re.MULTILINE)
NAMED = re.compile(r"(?i)whatsapp|_chat\b")
ATTACHED = re.compile(
    r"\A\u200e?(?:<[^<>\n]{1,80}>|[^\n]{1,120}\.\w{2,4} \([^()\d\n]{4,30}\))$"  # in place of a picture or file
    r"|\A(?:image|video|audio|sticker|GIF|document|Contact card) omitted\Z"
    r"|\A[^\n]+\.(?:pdf|docx?|xlsx?|pptx?|txt|csv|zip) (?:• )?\u200e[^\n]+\Z"
    r"|\u200e<[^<>\n]*:[^<>\n]*>|\u200e[^\s\d]+(?: [^\s\d]+){1,2}\Z",
    re.MULTILINE,
)
EDITED = re.compile(
    r"(?i) (?:\u200e<[^<>\d\n]+>|<[^<>\n]*(?:edit|modifi|bearbeit|bewerkt|düzenl|измен|تعديل)[^<>\n]*>)\Z"
)
PHRASES = data.patterns("chats")
OWN_WORDS, MESSENGER_S_OWN = re.compile(PHRASES["whatsapp_s_own"]), re.compile(PHRASES["messenger_s_own"])
DELETED = re.compile(rf"(?i)null|(?:{PHRASES['deleted']})\.?")
POSITION = re.compile(r"\u200e?[^:\n]{1,30}: https://maps\.google\.com/\?q=(-?[\d.]+),(-?[\d.]+)")
MENTION = re.compile("@\u2068[^\u2069]*\u2069|@\\d{8,15}\\b")
AMERICAN = re.compile(r"[1-9]\d?/[1-9]\d?/\d\d, .*[AP]M")

EXPORTED = re.compile(
    rb'"(?:date_unixtime|text_entities|from_id|actor_id|sender_name|senderName)"\s*:|"type":\s*"message"'
)
MEDIA_KEYS = {"photo", "file", "media_type", "photos", "videos", "audio_files", "files", "gifs", "sticker", "media"}


def _sheet(name: str, kind: str, messages: list[Record | str]) -> Sheet:
    """Each message is a record, or the reason why it is none."""
    skipped = Counter(message for message in messages if isinstance(message, str))
    sheet = sheets.of_posts(name, kind, [message for message in messages if not isinstance(message, str)])
    notice = f"{kind}: skipped {skipped[MEDIA]:,} with only a picture, recording or file. Look at those in the chat."
    return sheet._replace(skipped=skipped, notices=[notice] * bool(skipped[MEDIA]))


def _plain(text: str) -> str:
    return MARKS.sub("", re.sub(r"\r\n?", "\n", text))


def is_whatsapp(name: str, start: str) -> bool:
    """Someone's own log may stamp its lines alike, but few of them go on with a name and a colon."""
    start = _plain(start)
    headers = list(HEADER.finditer(start))
    if not headers or start.count("\n", 0, headers[0].start()) > 3:
        return False
    sent = sum(bool(SENDER.match(start, header.end())) for header in headers)
    return bool(NAMED.search(name)) or bool(OWN_WORDS.search(start[:1000])) or 2 * sent > len(headers)


def _day_first(stamps: list[str]) -> tuple[bool, str | None]:
    """The order of a chat's dates, and one of them if that is only the likelier order."""
    written = pl.select(times.plain(pl.lit(sheets.strings("", stamps))).str.extract(f"({DAY})")).to_series()
    days = written.drop_nulls().unique(maintain_order=True).to_list()
    order = dates.order(days)
    if order.days or order.months or not order.doubtful:
        return len(order.days) >= len(order.months), None

    def cost(day_first: bool) -> tuple[int, bool]:
        read = [found for each in days if re.fullmatch(dates.YEAR_LAST, each) and (found := dates.day(each, day_first))]
        covered = sum(abs((later - earlier).days) for earlier, later in pairwise(read))
        return covered, day_first == bool(AMERICAN.match(stamps[0]))

    return min((True, False), key=cost), order.doubtful[0]


def _whatsapp_message(stamp: str, body: str, earlier: Record | None) -> Record | str:
    if not (sender := SENDER.match(body)) or body.startswith("\u200e"):
        return SYSTEM
    author, said = sender[1].strip("~\u200e\u202f "), body[sender.end() :].strip()
    if position := POSITION.fullmatch(said):
        if earlier and earlier["author"] == author:
            earlier |= {"lat": position[1], "lon": position[2]}
            return "positions, each given to its sender's message"
        return {"time": stamp, "author": author, "text": "Shared a position.", "lat": position[1], "lon": position[2]}
    text, attachments = ATTACHED.subn("", EDITED.sub("", said))
    if DELETED.fullmatch(said.strip("\u200e")):
        return "deleted"
    if OWN_WORDS.search(said[:100]):
        return SYSTEM
    if not text.strip() or (text.startswith("\u200e") and "\n" not in text):
        return MEDIA if attachments or not said else SYSTEM
    return {"time": stamp, "author": author, "text": MENTION.sub("@member", text).replace("\u200e", "").strip()}


def open_whatsapp(name: str, text: str) -> Sheet:
    parts = HEADER.split(_plain(text))
    stamps = [iphone or android for iphone, android in zip(parts[1::3], parts[2::3], strict=True)]
    messages: list[Record | str] = []
    earlier = None
    for stamp, body in zip(stamps, parts[3::3], strict=True):
        messages.append(message := _whatsapp_message(stamp, body, earlier))
        earlier = earlier if isinstance(message, str) else message
    day_first, doubtful = _day_first(stamps)
    return _sheet(name, "WhatsApp", messages)._replace(day_first=day_first, doubtful=doubtful)


def _telegram_message(message: dict[str, Any]) -> Record | str:
    if message.get("type") == "service":
        return SYSTEM
    pieces = text if isinstance(text := message.get("text"), list) else [text or ""]
    text = "".join(
        ("@member" if piece.get("type") == "mention_name" else str(piece.get("text", "")))
        if isinstance(piece, dict)
        else str(piece)
        for piece in pieces
    )
    place = found if isinstance(found := message.get("location_information"), dict) else {}
    if place and not text:
        text = f"Shared a position. {message.get('place_name', '')} {message.get('address', '')}".strip()
    if not text and MEDIA_KEYS & message.keys():
        return MEDIA
    time = message.get("date_unixtime") or message.get("date")
    return {"text": text, "time": time, "author": message.get("from")} | {
        "lat": place.get("latitude"),
        "lon": place.get("longitude"),
    }


def _unescaped(text: Any) -> str:
    """Messenger writes each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return str(text or "").encode("latin-1").decode()
    return str(text)


def _messenger_message(message: dict[str, Any]) -> Record | str:
    text = _unescaped(message.get("content") or message.get("text"))
    if message.get("is_unsent") or message.get("isUnsent"):
        return "deleted"
    if not text or MESSENGER_S_OWN.fullmatch(text) or "call_duration" in message:
        return MEDIA if any(map(message.get, MEDIA_KEYS)) else SYSTEM
    author = _unescaped(message.get("sender_name") or message.get("senderName"))
    return {"text": text, "author": author, "time": message.get("timestamp_ms") or message.get("timestamp")}


def _messages(value: Any) -> Iterator[dict[str, Any]]:
    """Of one chat, or of all that an account's export lists."""
    if isinstance(value, dict) and isinstance(value.get("messages"), list):
        yield from (message for message in value["messages"] if isinstance(message, dict))
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _messages(inner)


def may_be_json(content: bytes) -> bool:
    start = content[: 1 << 20]
    return (b'"messages"' in start and bool(EXPORTED.search(start))) or b'"personal_information"' in start


def of_json(name: str, value: Any) -> Sheet | None:
    messages = list(_messages(value))
    keys = set().union(*messages[: sheets.SAMPLE])
    if "date_unixtime" in keys or ({"date", "text", "from"} <= keys and keys & {"text_entities", "from_id", "type"}):
        return _sheet(name, "Telegram", [*map(_telegram_message, messages)])
    if keys >= {"sender_name", "timestamp_ms"} or keys >= {"senderName", "timestamp"}:
        return _sheet(name, "Messenger", [*map(_messenger_message, messages)])
    return None


def of_page(name: str, tree: Any) -> Sheet | None:
    for kind, page in data.table("chats")["pages"].items():
        messages: list[Record | str] = []
        author = ""
        for message in tree.xpath(page["messages"]):
            author = "".join(message.xpath(page["author"])).strip() or author  # written once for a run of messages
            text = "\n".join(map(markup.words, message.xpath(page["text"])))
            record = {"text": text, "author": author, "time": "".join(message.xpath(page["time"]))}
            messages.append(MEDIA if not text else SYSTEM if MESSENGER_S_OWN.fullmatch(text) else record)
        if messages:
            return _sheet(name, kind, messages)._replace(day_first=True)
    return None
