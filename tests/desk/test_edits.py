"""Files and sources that are edited, read again with other columns, or removed."""

import json
import random
import sqlite3
from contextlib import closing

import pytest
from desk.following import atom, cap, days, entry, follow, poll, save, standing, texts, upload

from crisisbrief.desk.migrations import MIGRATIONS, migrate

CLOSED, OPEN = "Mill Road is closed at the creek", "Mill Road is open at the creek"
TRAPPED, WATER, POWER = "Two people are trapped at 12 Birch Lane", "Boil all water", "No power in Alder Flat"
NINE, TEN, NEXT_DAY = "2031-05-14 09:00", "2031-05-14 10:00", "2031-05-15 09:00"
IDS = {"row numbers": "{}", "own ids": "call-{}-of-the-county", "no ids": ""}


def table(header, *rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows), ""])


def log(*rows):
    return table("id,time,text", *rows)


def doubtful(ids, more=()):
    rows = [("03/04/2031 09:00", CLOSED), ("04/04/2031 09:00", WATER), ("05/04/2031 09:00", POWER), *more]
    return log(*((IDS[ids].format(n), *row) for n, row in enumerate(rows, 1)))


def reported(client):
    """What the report is made from."""
    client.settle()
    return sorted(client.desk.latest(1).snapshot.posts.select("text", "time").rows())


def assert_reported(client):
    assert reported(client) == sorted(standing(client).select("text", "time").rows())


WRONG, RIGHT = ["04 Apr", "04 Mar", "04 May"], ["03 Apr", "04 Apr", "05 Apr"]


@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize("more", [[], [("06/04/2031 09:00", TRAPPED)]])
def test_uploading_again_with_the_right_date_order_mends_the_times(client, ids, more):
    first = upload(client, doubtful(ids), day_first=False)
    assert days(client) == WRONG
    upload(client, doubtful(ids, more), "log (1).csv", day_first=True)
    assert days(client) == RIGHT + ["06 Apr"] * len(more)
    client.ok("DELETE", f"/files/{first}/posts")
    assert days(client) == RIGHT + ["06 Apr"] * len(more)


@pytest.mark.parametrize("ids", IDS)
def test_a_files_columns_can_be_changed_and_changed_back(client, open_desk, ids):
    upload(client, doubtful(ids), day_first=False)
    client.settle()
    for day_first, expected in ((True, RIGHT), (False, WRONG), (True, RIGHT), (True, RIGHT)):
        assert client.ok("PUT", "/files/1/columns", json={"day_first": day_first})["added"] == 3
        assert days(client) == expected
        assert_reported(client)
    refused = client.put("/api/incidents/1/files/1/columns", json={"columns": {"text": "nothing"}})
    assert (refused.status_code, days(client), client.ok("GET", "/files")[0]["day_first"]) == (400, RIGHT, True)
    assert_reported(open_desk())


def test_a_wrong_text_column_leaves_nothing_behind(client):
    upload(client, table("summary,said", ("Road", CLOSED), ("Water", WATER)), columns={"answers": ""})
    for columns, expected in (({"text": "said"}, [WATER, CLOSED]), ({"text": "summary"}, ["Road", "Water"])):
        client.ok("PUT", "/files/1/columns", json={"columns": columns | {"answers": ""}})
        assert texts(client) == expected


@pytest.mark.parametrize("ids", IDS)
def test_a_folders_columns_can_be_changed_and_files_that_have_gone_keep_their_posts(client, tmp_path, ids):
    save(tmp_path / "in/log.csv", doubtful(ids))
    save(gone := tmp_path / "in/gone.csv", log((9, NINE, TRAPPED)))
    follow(client, "folder", tmp_path / "in", day_first=False)
    poll(client)
    gone.unlink()
    for day_first, expected in ((True, RIGHT), (False, WRONG)):
        client.ok("PUT", "/sources/1/columns", json={"day_first": day_first})
        assert (poll(client)["posts"], days(client)) == (4, [*expected, "14 May"])


def test_a_column_that_is_chosen_for_one_of_a_folders_files_does_not_stop_the_others(client, tmp_path):
    save(tmp_path / "in/a.csv", table("summary,said", ("Road", CLOSED)))
    save(tmp_path / "in/b.csv", log((1, NINE, WATER)))
    follow(client, "folder", tmp_path / "in", columns={"text": "said", "answers": ""})
    assert (poll(client)["problem"], texts(client)) == (None, [WATER, CLOSED])
    assert any("lacks the chosen column 'said'" in notice for notice in client.desk.store.remarks(1)[1])


def test_a_poll_in_hand_does_not_undo_a_change_of_columns(client, tmp_path):
    save(tmp_path / "in/log.csv", doubtful("no ids"))
    follow(client, "folder", tmp_path / "in", day_first=False)
    begun = client.desk.store.source(1, 1)
    client.ok("PUT", "/sources/1/columns", json={"day_first": True})
    with pytest.raises(Exception, match="has been changed"):
        client.desk.poll(begun)
    poll(client)
    assert days(client) == RIGHT


def versions(header, before, after, *expected):
    return table(header, *before), table(header, *after), sorted(expected)


KEPT = (2, TEN, WATER)
VERSIONS = {
    "a row is edited": versions("id,time,text", [(1, NINE, CLOSED), KEPT], [(1, NINE, TRAPPED), KEPT], TRAPPED, WATER),
    "the only row is edited": versions("id,time,text", [(1, NINE, CLOSED)], [(1, NINE, OPEN)], OPEN),
    "and so is its time": versions("id,time,text", [(1, NINE, CLOSED), KEPT], [(1, NEXT_DAY, OPEN), KEPT], OPEN, WATER),
    "only its time": versions("time,text", [(NINE, CLOSED), KEPT[1:]], [(NEXT_DAY, CLOSED), KEPT[1:]], CLOSED, WATER),
    "without ids": versions("time,text", [(NINE, CLOSED), KEPT[1:]], [(NINE, TRAPPED), KEPT[1:]], TRAPPED, WATER),
    "without times": versions("id,text", [(1, CLOSED), (2, WATER)], [(1, TRAPPED), (2, WATER)], TRAPPED, WATER),
    "without either": versions("text", [[CLOSED], [WATER]], [[POWER], [OPEN], [WATER]], OPEN, POWER, WATER),
    "by its own id": versions(
        "id,text", [("x-a", CLOSED), ("x-b", WATER)], [("x-a", POWER), ("x-b", WATER)], POWER, WATER
    ),
    "numbers start again": versions("id,time,text", [(1, NINE, CLOSED)], [(1, NEXT_DAY, OPEN)], CLOSED, OPEN),
    "and have no times": versions("id,text", [(1, TRAPPED)], [(1, POWER)], TRAPPED, POWER),
    "the log moves on": versions(
        "id,time,text", [(1, NINE, CLOSED), KEPT], [KEPT, (3, NINE, OPEN)], CLOSED, WATER, OPEN
    ),
    "and has no ids": versions(
        "time,text", [(NINE, CLOSED), KEPT[1:]], [KEPT[1:], (NEXT_DAY, OPEN)], CLOSED, WATER, OPEN
    ),
    "a row is deleted": versions("id,time,text", [(1, NINE, TRAPPED), KEPT], [KEPT], TRAPPED, WATER),
}


@pytest.mark.parametrize("case", VERSIONS)
@pytest.mark.parametrize("way", ["uploaded", "watched"])
def test_an_edit_replaces_its_row_and_nothing_else_does(client, tmp_path, case, way):
    *contents, expected = VERSIONS[case]
    save(tmp_path / "in/log.csv", "")
    follow(client, "folder", tmp_path / "in")
    for content in contents:
        if way == "uploaded":
            upload(client, content)
        else:
            save(tmp_path / "in/log.csv", content)
            poll(client)
    assert texts(client) == expected


def test_another_teams_log_of_the_same_name_replaces_nothing(client):
    upload(client, log((1, NINE, TRAPPED), (2, TEN, WATER)))
    upload(client, log((1, NINE, POWER), (2, TEN, CLOSED)))
    assert texts(client) == sorted([TRAPPED, WATER, POWER, CLOSED])


def test_removing_a_version_leaves_the_latest_of_the_others(client):
    first, second, third = (log((1, NINE, text), KEPT) for text in (CLOSED, OPEN, TRAPPED))
    ids = [upload(client, content, f"log {n}.csv") for n, content in enumerate((first, second, third))]
    assert [(file["added"], file["replaced"]) for file in client.ok("GET", "/files")] == [(2, 0), (1, 1), (1, 1)]
    client.ok("DELETE", f"/files/{upload(client, first)}/posts")
    for file, expected in ((ids[1], TRAPPED), (ids[2], CLOSED)):
        assert texts(client) == [WATER, TRAPPED]
        client.ok("DELETE", f"/files/{file}/posts")
        assert texts(client) == [WATER, expected]


@pytest.mark.parametrize("ids", IDS)
def test_a_watched_log_is_mirrored_through_any_edits(client, tmp_path, ids):
    chance, said = random.Random(ids), [CLOSED, OPEN, TRAPPED, WATER, POWER]
    rows = [[IDS[ids].format(n), f"2031-05-14 09:{n:02}", chance.choice(said)] for n in range(4)]
    save(tmp_path / "in/log.csv", "")
    follow(client, "folder", tmp_path / "in")
    for n in range(4, 20):
        chance.choice(rows)[2] = chance.choice(said)
        if chance.random() < 0.3:
            rows.append([IDS[ids].format(n), f"2031-05-14 09:{n:02}", chance.choice(said)])
        save(tmp_path / "in/log.csv", log(*rows))
        assert poll(client)["posts"] == len(rows)
        assert standing(client).sort("time")["text"].to_list() == [text for *_, text in rows]
    assert_reported(client)


@pytest.mark.parametrize("id", ["7", "tag:county.example,2031:road"])
def test_an_edited_feed_item_replaces_its_old_text_but_an_older_page_does_not(client, sites, id):
    site = sites()
    follow(client, "feed", site.url)
    for hour, text in enumerate((CLOSED, POWER, CLOSED), 11):
        site.pages["/"] = atom(entry(id, title=text, hour=hour))
        assert (poll(client)["posts"], texts(client)) == (1, [text])
    site.pages = {"/": atom(entry("b"), older="/2"), "/2": atom(entry(id, title=OPEN, hour=10))}
    poll(client)
    assert CLOSED in texts(client)


def test_a_sources_posts_can_be_removed_even_after_it_was_stopped(client, sites):
    upload(client, cap("a", "Leave Mill Lane now"), "alert.xml")
    site = sites()
    site.pages = {"/": atom(entry("c", "/c"), entry("q", title="Quillfeather is trapped"), entry("both"))}
    site.pages |= {"/c": cap("c", "Leave Mill Lane now", kind="Cancel", replaces="a"), "/other": atom(entry("both"))}
    for number, path in enumerate(("/", "/other"), 1):
        follow(client, "feed", site.url + path)
        poll(client, number)
    client.ok("DELETE", "/sources/1")
    assert [each["id"] for each in client.ok("GET", "/sources")] == [2]
    assert "Quillfeather is trapped" in texts(client)
    assert "Leave Mill Lane now." not in texts(client)
    client.ok("DELETE", "/sources/1/posts")
    assert texts(client) == ["Leave Mill Lane now.", "Notice both"]
    assert [each["posts"] for each in client.ok("GET", "/sources?stopped=true")] == [1]
    assert not any(b"Quillfeather" in file.read_bytes() for file in client.desk.store.path.parent.iterdir())
    assert_reported(client)


def test_a_stopped_source_that_is_followed_again_goes_on(client, sites):
    site = sites()
    for text in (CLOSED, OPEN):
        site.pages["/"] = atom(entry("a", title=text))
        assert follow(client, "feed", site.url)["id"] == 1
        assert (poll(client)["posts"], texts(client)) == (1, [text])
        client.ok("DELETE", "/sources/1")


def test_files_and_a_folder_of_the_former_format_can_be_edited_and_removed(open_desk, tmp_path):
    save(watched := tmp_path / "in/log.csv", table("id,text", ("x-a", CLOSED), ("x-b", WATER)))
    save(path := tmp_path / "data/desk.sqlite", "")
    with closing(sqlite3.connect(path, isolation_level=None)) as old:
        migrate(old, path, dict(list(MIGRATIONS.items())[:5]))
        old.executescript(f"""
            INSERT INTO incidents (title, timezone, period, created, posts)
                VALUES ('Fire', 'UTC', 'day', '{NINE}:00Z', 3);
            INSERT INTO files (incident, name, size, time, added, digest)
                VALUES (1, 'a', 1, '{NINE}:00Z', 1, 'a'), (1, 'b', 1, '{NINE}:00Z', 0, 'b');
            INSERT INTO repeats VALUES (1, 'x-c', 2);
            INSERT INTO sources (incident, kind, address, query, token, every, columns, created, trusted, posts)
                VALUES (1, 'folder', '{watched.parent}', '', '', 15, '{{}}', '{NINE}:00Z', '[]', 2);
            UPDATE sources SET bookmark = '{{"log.csv": {{}}}}';
        """)
        for file, id, text in ((None, "x-a", CLOSED), (None, "x-b", WATER), (1, "x-c", POWER)):
            line = json.dumps({"id": id, "text": text}).encode() + b"\n"
            old.execute("INSERT INTO batches (incident, file, posts) VALUES (1, ?, ?)", (file, line))
    client = open_desk()
    assert "before the desk was upgraded" in client.get("/incidents/1/sources").text
    assert "Upload it again" in client.put("/api/incidents/1/files/1/columns", json={}).text
    poll(client)
    save(watched, watched.read_text().replace(CLOSED, OPEN))
    poll(client)
    client.ok("DELETE", "/files/1/posts")
    assert texts(client) == [WATER, OPEN, POWER]
