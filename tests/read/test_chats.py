"""Chats, as phones in different places export them."""

import io
import json
from datetime import UTC, datetime
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.read import Upload, read

EVENING = datetime(2031, 3, 14, 18, 5, tzinfo=UTC)
CALL = "Need a boat: now\nTwo children at 14 Alder Lane"
STAMPS = [
    *("3/14/31, 6:05\u202fPM - ", "14/03/2031, 18:05 - ", "14.03.31, 18:05 - ", "14/03/2031 à 18:05 - "),
    *("14/3/31, 6:05\xa0p.\xa0m. - ", "14-03-2031 18:05 - ", "14.3.2031 klo 18.05 - ", "14/03/31 18.05 - "),
    *("2031/3/14 下午6:05 - ", "2031. 3. 14. 오후 6:05 - ", "14.03.31, 6:05 abends - ", "14.03.2031 ÖS 6:05 - "),
    *("١٤\u200f/٣\u200f/٢٠٣١، ٦:٠٥ م - ", "14/3/31, शाम 6:05 - ", "18:05, 14/03/2031 - ", "14/03/31, 6:05 da tarde - "),
    *("[14/03/2031, 18:05:00] ", "[3/14/31, 6:05:00\u202fPM] ", "[2031-03-14, 6:05:00 PM] ", "[18:05, 14/3/2031] "),
    *("[14.03.31, 18:05:00] ", "\u200e[14/03/31 18.05.00] ", "2031-03-14, 6:05 p.m. - ", "14/3/31, 6:05 CH - "),
]


@pytest.mark.parametrize("stamp", STAMPS)
def test_whatsapp_in_any_locale(load, stamp):
    lines = [
        "Messages are encrypted.",
        f"Ann Lee: {CALL}",
        "Bo: <Multimedia omitido>",
        "\u202a+1 202-555-0100\u202c: Rain",
    ]
    reading = load("".join(f"{stamp}{line}\r\n" for line in lines))
    assert reading.posts.select("author", "time", "text").rows() == [
        ("Ann Lee", EVENING, CALL),
        ("+1 202-555-0100", EVENING, "Rain"),
    ]


def test_an_iphone_s_own_lines_are_no_posts_and_its_zip_names_nobody(load):
    said = [
        "Street: \u200eMessages and calls are end-to-end encrypted.",
        "Street: \u200eAnn Lee added Bo",
        "Ann Lee: \u200eimage omitted",
        "Ann Lee: \u200e<attached: 01-PHOTO.jpg>",
        "Ann Lee: \u200eThis message was deleted.",
        "~\u202fBo: Mill Bridge is down \u200eimage omitted",
        "Bo: @\u2068Ann Lee\u2069 we are on the roof \u200e<This message was edited>",
        "Bo: \u200eLocation: https://maps.google.com/?q=39.5,-121.25",
    ]
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("_chat.txt", "\n".join(f"[14/03/2031, 18:05:00] {line}" for line in said))
        archive.writestr("01-PHOTO.jpg", "x")
        archive.writestr("00 Ann Lee.vcf", "x")
    reading = load(file.getvalue(), "WhatsApp Chat - Ann Lee.zip")
    assert reading.posts.select("author", "text", "lat").rows() == [
        ("Bo", "Mill Bridge is down", None),
        ("Bo", "@member we are on the roof", 39.5),
    ]
    assert (len(reading.notices), "Ann" in " ".join(reading.notices)) == (2, False)


@pytest.mark.parametrize(
    ("stamps", "options", "month"),
    [
        (["03/04/2031, 18:05"], {}, 4),
        (["3/4/31, 6:05 PM"], {}, 3),
        (["03/04/2031, 18:05", "03/05/2031, 18:05"], {}, 3),
        (["3/4/31, 6:05 PM"], {"day_first": True}, 4),
    ],
)
def test_a_chat_whose_dates_read_either_way_says_which_it_took(load, stamps, options, month):
    reading = load("\n".join(f"{stamp} - Ann: Rain" for stamp in stamps), **options)
    assert (reading.posts["time"][0].month, len(reading.notices)) == (month, not options)


def test_a_typed_log_is_no_chat_and_keeps_its_times(load):
    lines = ["Mill Bridge is closed", "Shelter open\nat Oak School", "Update: 3 dead"]
    posts = load("\n".join(f"14/03/2031 18:05 - {line}" for line in lines)).posts
    assert posts.select("time", "text").rows() == [(EVENING, line) for line in lines]


LINE = st.text(st.characters(categories=["L", "N"]) | st.sampled_from(" :,-[]/"), max_size=20).map(lambda x: f"A{x}z")


@given(st.lists(st.lists(LINE, min_size=1, max_size=3).map("\n".join), min_size=1, max_size=5), st.sampled_from(STAMPS))
def test_any_message_survives_whatsapp(texts, stamp):
    chat = "".join(f"{stamp}Ann: {text}\n" for text in texts)
    assert read(Upload("a", chat.encode()), zone=ZoneInfo("UTC")).posts["text"].to_list() == texts


TELEGRAM = [
    {"id": 1, "type": "service", "date": "2031-03-14T20:00:00", "actor": "Ann Lee", "actor_id": "u1", "text": ""},
    {"id": 2, "type": "message", "date": "2031-03-14T20:05:00", "date_unixtime": str(int(EVENING.timestamp()))}
    | {"from": "Ann Lee", "text": [{"type": "bold", "text": "Niño"}, " trapped"]},
]
MESSENGER = [
    {"sender_name": "Ann Lee", "timestamp_ms": EVENING.timestamp() * 1000, "content": "NiÃ±o trapped"},
    {"sender_name": "Bo", "timestamp_ms": 1, "content": "Bo sent an attachment."},
    {"sender_name": "Bo", "timestamp_ms": 1, "photos": [{"uri": "a.jpg"}]},
]
EXPORTS = {
    "Telegram": json.dumps({"name": "Street", "messages": TELEGRAM}, indent=1),
    "Telegram account": {"personal_information": {}, "chats": {"list": [{"messages": TELEGRAM}]}},
    "Telegram page": '<html><div class="message default clearfix"><div class="body"><div class="date details"'
    ' title="14.03.2031 20:05:00 UTC+02:00">20:05</div><div class="from_name">Ann Lee </div>'
    '<div class="text">\n<strong>Niño</strong> trapped</div></div></div></html>',
    "Messenger": {"participants": [{"name": "Ann Lee"}], "messages": MESSENGER},
    "Messenger, encrypted": {
        "messages": [{"senderName": "Ann Lee", "timestamp": EVENING.timestamp() * 1000, "text": "Niño trapped"}]
    },
}


@pytest.mark.parametrize("content", EXPORTS.values(), ids=EXPORTS)
def test_telegram_and_messenger(load, content):
    assert load(content).posts.select("author", "time", "text").rows() == [("Ann Lee", EVENING, "Niño trapped")]
