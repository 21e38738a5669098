"""Every kind of input, uploaded or in a watched folder, with no choice made."""

import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from desk.following import follow, poll, save, standing, texts, upload
from read.test_documents import pdf, word
from read.test_forms import workbook

from crisisbrief import read
from crisisbrief.desk.controls import on_screen

SAID = "Two families are trapped by the water at the old mill and need a boat."
MAIL = f"From: ann@town.example\nDate: Wed, 14 May 2031 09:00:00 +0000\nSubject: Re: Mill\n\n{SAID}\n"
CHAT = f"14/05/2031, 09:00 - Ann: {SAID}\n14/05/2031, 09:05 - Ben: On our way\n"
FORM = [["_uuid", "_submission_time", "What has happened?"], ["u-1", "2031-05-14T09:00:00", SAID]]
TELEGRAM = {"id": 1, "type": "message", "date": "2031-05-14T09:00:00", "date_unixtime": "1936515600", "text": [SAID]}
MESSENGER = {"sender_name": "Ann", "timestamp_ms": 1936515600000, "content": SAID}


def zipped(**files):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


KINDS = {
    "WhatsApp Chat with Ann.txt": lambda: CHAT,
    "WhatsApp Chat.zip": lambda: zipped(**{"_chat.txt": CHAT, "IMG-1.jpg": b"\xff\xd8\xff\xe0"}),
    "result.json": lambda: json.dumps({"name": "Town", "type": "public_supergroup", "id": 7, "messages": [TELEGRAM]}),
    "message_1.json": lambda: json.dumps({"participants": [{"name": "Ann"}], "messages": [MESSENGER]}),
    "call.eml": lambda: MAIL,
    "inbox.mbox": lambda: f"From ann@town.example Wed May 14 09:00:00 2031\n{MAIL}",
    "sitrep.pdf": lambda: pdf(["#Situation report, 14 May 2031", SAID]),
    "sitrep.docx": lambda: word(["#Situation report, 14 May 2031", SAID]),
    "news.html": lambda: f"<html><body><article><h1>Flood, 14 May 2031</h1><p>{SAID}</p></article></body></html>",
    "survey.xlsx": lambda: workbook(answers=FORM),
    "duty log.csv": lambda: f"Duty log 14 May 2031\n\nNo.,Time,What was reported\n1,09:00,{SAID}\n",
}


@pytest.mark.parametrize("name", KINDS)
def test_it_is_read_from_an_upload_and_the_same_from_a_folder(client, tmp_path, name):
    page = client.post("/incidents/1/files", files={"files": (name, content := KINDS[name]())}).text
    assert "old mill" in page and 'class="notice"' not in page
    client.post("/incidents/1/columns", data={"1.order": "", "add": "all"})
    uploaded = texts(client)
    assert sum(SAID in text for text in uploaded) == 1
    assert standing(client)["time"].dt.to_string("%d %b").unique().to_list() == ["14 May"]
    client.ok("DELETE", "/files/1/posts")
    save(tmp_path / "in" / name, content)
    follow(client, "folder", tmp_path / "in")
    assert (poll(client)["problem"], texts(client)) == (None, uploaded)


def test_a_revised_document_replaces_what_it_changed_and_the_next_days_replaces_nothing(client):
    road, water = "Mill Road is closed at the creek.", "All water in Alder Flat must be boiled."

    def add(day, *paragraphs):
        upload(client, word([f"#Situation report, {day} May 2031", *paragraphs]), "sitrep.docx")
        return " ".join(texts(client))

    add(14, SAID, road, water)
    said = add(14, "The clinic has run out of fuel.", SAID, road.replace("closed", "open"), water)
    assert [said.count(words) for words in ("fuel", SAID, "is closed", "is open", water)] == [1, 1, 0, 1, 1]
    said = add(15, "The clinic has fuel again.", SAID.replace("Two", "Five"))
    assert all(words in said for words in ("out of fuel", "fuel again", "Two families", "Five families"))


def test_a_file_is_read_again_in_a_new_time_zone(client):
    upload(client, f"id,time,text\ncall-one,2031-05-14 09:00,{SAID}\n")
    client.ok("PUT", "", json={"title": "Heron Fire", "timezone": "Asia/Tokyo"})
    client.ok("PUT", "/files/1/columns", json={})
    assert standing(client)["time"].dt.hour().to_list() == [0]


def test_no_message_of_the_reader_names_an_option_of_the_command():
    source = "".join(path.read_text() for path in Path(read.__file__).parent.glob("*.py"))
    options = re.findall(r"--(?:column \w+=\w*|[\w{}]+-first)", source.replace("{other}", "day"))
    assert len(options) > 5
    assert [told for option in options if "--" in (told := on_screen(option))] == []
