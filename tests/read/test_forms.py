"""Forms and duty logs, as people type them."""

import io
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from xlsxwriter import Workbook

from crisisbrief.read import Upload, preview, read, unseen

NOTE = "The bridge is down and we are cut off"


def workbook(**sheets):
    with Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            page = book.add_worksheet(name)
            for number, row in enumerate(rows):
                page.write_row(number, 0, row)
    return file.getvalue()


def moments(reading):
    return [time and f"{time:%d %H:%M}" for time in reading.posts["time"]]


FORMS = {
    "log": (
        f"Ref,Time,Place,Deaths,Notes,Taken by,Phone\n1,2031-05-24 08:15,Millford,46,{NOTE},Ann Lee,2025550100",
        f"Place: Millford. Deaths: 46. Notes: {NOTE}.",
    ),
    "online form": (
        "Timestamp,Email Address,Your name,Name of village,How many are missing?,What do you need?\n"
        "2031/05/24 8:15:00 AM GMT,ann@example.org,Ann Lee,Millford,0,Water and two boats",
        "Name of village: Millford. How many are missing? 0. What do you need? Water and two boats.",
    ),
    "only counts": (
        "Date;District;Injured/missing;Reported by\n24.05.2031 08:15;Millford;1;Ann Lee",
        "District: Millford. Injured/missing: 1.",
    ),
    "Spanish": (
        "Fecha;Hora;Lugar;Fallecidos;Observaciones;Nombre\n24/05/2031;08:15;Millford;46;El puente se cayó;Ann Lee",
        "Lugar: Millford. Fallecidos: 46. Observaciones: El puente se cayó.",
    ),
    "KoboToolbox": (
        "start;end;Enumerator name;site/Village;site/Needs;site/Needs/Water;site/Needs/Food;site/Photo;GPS;"
        "_GPS_latitude;_GPS_longitude;_id;_uuid;_submission_time;_index\n2031-05-24 11:00;2031-05-24 11:10;"
        "Ann Lee;Millford;clean_water;1;0;1.jpg;39.5 -121.2 0 5;39.5;-121.2;7;u;2031-05-24 08:15:00;1",
        "Village: Millford. Needs: clean water.",
    ),
}


@pytest.mark.parametrize(("content", "text"), FORMS.values(), ids=FORMS)
def test_answers_are_read_with_their_headings_and_names_stay_out(load, content, text):
    reading = load(content)
    assert (reading.posts.select("text", "author").rows(), moments(reading)) == ([(text, "Ann Lee")], ["24 08:15"])
    assert reading.notices == ()


def test_a_shelter_s_name_is_no_person_s(load):
    [text] = load("Date,Name,Status,Capacity\n24/05/2031,Oak School,Open,200").posts["text"]
    assert text == "Name: Oak School. Status: Open. Capacity: 200."


def test_a_table_of_posts_keeps_its_text_alone_and_names_what_is_unread(load):
    content = f"time,text,location,retweets,Follow up\n2031-05-24,Rain,Paris,3,{NOTE}"
    reading = load(content)
    assert (reading.posts["text"][0], reading.tables[0].unread) == ("Rain", ("Follow up",))
    assert "'Follow up'" in reading.notices[0]
    reading = load(content, columns={"answers": "follow up"})
    assert (reading.posts["text"][0], reading.notices) == (f"Follow up: {NOTE}. Text: Rain.", ())


@pytest.mark.parametrize(
    "clocks",
    [
        ("0815", "2310", "0020"),
        (815, 2310, 20),
        (8.15, 23.1, 0.2),
        ("08.15", "23h10", "00:20"),
        ("0815 hrs", "2310Z", "12.20am"),
    ],
)
@pytest.mark.parametrize("dated", ["in the title", "once a day", "in rows between"])
def test_a_duty_log_as_typed(load, clocks, dated):
    title = [("Duty log",), ("Report", "Night shift"), ("Date", "24 May 2031" * (dated == "in the title")), ()]
    rows = [(clock, NOTE) for clock in clocks]
    if dated == "once a day":
        days = ("24/05/2031", "", "25/05/2031")
        rows = [("Time", "Entry", "Date"), *((*row, day) for row, day in zip(rows, days, strict=True))]
    elif dated == "in rows between":
        rows = [("Time", "Entry"), ("Sat 24 May 2031",), *rows[:2], ("Sun 25 May 2031",), rows[2]]
    else:
        rows = [("Time", "Entry"), *rows]
    reading = load(workbook(Log=title + rows))
    assert (moments(reading), reading.tables[0].header_row) == (["24 08:15", "24 23:10", "25 00:20"], 5)
    assert set(reading.posts["text"]) == {NOTE}


@pytest.mark.parametrize("columns", [{}, {"text": ["Said", "Transmission"], "time": ["Logged at", "Heard"]}])
def test_sheets_may_differ_in_their_headings(load, columns):
    calls = [("Logged at", "Said"), ("24/05/2031 08:15", NOTE)]
    radio = [("No", "Heard", "Transmission"), (1, "24/05/2031 09:00", NOTE)]
    reading = load(workbook(Calls=calls, Radio=radio), columns=columns)
    assert (moments(reading), set(reading.posts["text"]), reading.notices) == (["24 08:15", "24 09:00"], {NOTE}, ())


def test_a_number_is_a_time_only_under_a_heading_that_says_so(load):
    reading = load("Date,Rescued,Logged at,Message\n24/05/2031,1200,815,Rain", "log.csv")
    assert (moments(reading), reading.posts["text"][0]) == (["24 08:15"], "Rescued: 1200. Message: Rain.")
    assert moments(load("Served,Logged at,Message\n45000,47992.34375,Rain", "log.csv")) == ["24 08:15"]


def test_the_header_row_can_be_chosen(load):
    content = "text,time\nWords,When\nRain,2031-05-24\n"
    assert load(content, columns={"header": "2", "text": "Words"}).posts["text"].to_list() == ["Rain"]


def test_a_heading_that_says_utc_is_believed(load):
    assert moments(load("Time (UTC),Message\n2031-05-24 08:15,Rain", zone="Asia/Tokyo")) == ["24 08:15"]


def test_the_same_row_number_and_words_on_another_day_are_another_post():
    days = [Upload("log", f"id,time,text\n1,2031-05-0{day} 08:00,Closed".encode()) for day in (3, 5, 5)]
    first, later, together = (read(logs, zone=ZoneInfo("UTC")).posts for logs in (days[0], days[1], days))
    assert first.vstack(unseen(later, first)).equals(together)
    assert (len(together), len(unseen(later, together))) == (2, 0)


def test_a_preview_tells_what_would_be_lost():
    content = f"Log\n\nTime,Place,Message\n2031-05-24 08:15,Mill,{NOTE}\n2031-05-24 09:00,,\n"
    content += "2031-05-25 10:00,,Rain\nsoon,,Hail"
    [seen] = preview(Upload("log.csv", content.encode()), zone=ZoneInfo("UTC"))
    assert (seen.header_row, seen.answers, seen.skipped, seen.untimed) == (3, ("Place",), {"without text": 1}, 1)
    assert (seen.first, seen.last) == (datetime(2031, 5, 24, 8, 15, tzinfo=UTC), datetime(2031, 5, 25, 10, tzinfo=UTC))
    assert ["row 5" in seen.notices[0], "row 7" in seen.notices[1]] == [True, True]


def test_a_table_without_times_says_so(load):
    assert "without times" in load("id,text\n1,Rain").notices[0]
