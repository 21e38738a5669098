import gc
import multiprocessing
import os
import random
import sqlite3
import time
import weakref
from collections import Counter
from contextlib import closing, suppress
from datetime import UTC, datetime

import polars as pl
import pytest
from desk.writer import POSTS_A_FILE, write
from hypothesis import given
from hypothesis import strategies as st
from scripted_reader import ScriptedReader, marked

from crisisbrief.desk.errors import StorageError
from crisisbrief.desk.migrations import MIGRATIONS, migrate
from crisisbrief.desk.store import Store
from crisisbrief.records.posts import POSTS

INCIDENT = "INSERT INTO incidents (title, timezone, period, created) VALUES ('Fire', 'UTC', 'day', datetime())"


def schema(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone(), sorted(
            connection.execute("SELECT name, sql FROM sqlite_master")
        )


@pytest.fixture
def path(tmp_path):
    with closing(Store(path := tmp_path / "desk.sqlite")) as store:
        store.write(INCIDENT)
    return path


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS)))
def test_every_older_format_migrates_with_its_posts(tmp_path, path, version):
    old = tmp_path / "old.sqlite"
    with closing(sqlite3.connect(old, isolation_level=None)) as connection:
        migrate(connection, old, dict(list(MIGRATIONS.items())[:version]))
        connection.execute(INCIDENT)
        connection.execute(
            "INSERT INTO batches (incident, posts) VALUES (1, ?)", [b'{"id":"a","text":"Bridge out","time":1000000}\n']
        )
    with closing(Store(old)) as store:
        assert store.incident(1).published == 0
        assert store.posts(1)[0].row(0)[:3] == ("a", "Bridge out", datetime(1970, 1, 1, 0, 0, 1, tzinfo=UTC))
    assert schema(old) == schema(path)


def test_a_failed_migration_leaves_the_format_before_it(path):
    before = schema(path)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection, pytest.raises(sqlite3.Error):
        migrate(connection, path, MIGRATIONS | {"broken": "CREATE TABLE half (x); INSERT INTO nowhere VALUES (1);"})
    assert schema(path) == before


@pytest.mark.parametrize(
    ("change", "message"), [("user_version = 99", "format 99"), ("application_id = 7", "another program")]
)
def test_a_file_that_is_not_ours_to_change_is_refused_untouched(path, change, message):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA {change}")
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message):
        Store(path)
    assert path.read_bytes() == before


def test_two_desks_cannot_share_a_file(path):
    with closing(Store(path)), pytest.raises(StorageError, match="Another desk"):
        Store(path)


def test_posts_come_back_as_they_went_in(path):
    times = st.none() | st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1), timezones=st.just(UTC))
    post = st.fixed_dictionaries(
        {"id": st.text(), "text": st.text(), "time": times, "lat": st.none() | st.floats(-90, 90)}
    )
    with closing(Store(path)) as store:

        @given(st.lists(post, min_size=1, max_size=4))
        def check(posts):
            frame, (_, last) = pl.DataFrame(posts, schema=POSTS), store.posts(1)
            store.add_posts(1, frame)
            assert store.posts(1, last)[0].equals(frame)

        check()


def run_writer(path, round, *, kill_after=None, room=None):
    """What the child acknowledged."""
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["pytest", "crisisbrief.desk.intake"])
    ours, theirs = processes.Pipe(duplex=False)
    child = processes.Process(target=write, args=(path, round, theirs, room))
    child.start()
    theirs.close()
    said = [ours.recv()]
    if kill_after is not None:
        time.sleep(kill_after)
        child.kill()
    with suppress(EOFError):
        while True:
            said.append(ours.recv())
    child.join()
    return said


def assert_nothing_lost(path, said):
    with closing(Store(path)) as store:
        assert store.rows("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
        files = {file.name: file for file in store.files(1)}
        stored = Counter(id.partition("/")[0] for id in store.posts(1)[0]["id"])
        assert {name for what, name in said if what == "uploaded"} <= files.keys()
        assert {name for what, name in said if what == "added"} <= stored.keys()
        assert stored == {name: POSTS_A_FILE for name, file in files.items() if file.added is not None}
        assert all(len(store.upload(file).data) == file.size for file in files.values() if file.added is None)
        assert store.incident(1).posts == stored.total() > 0


def test_fifty_kills_lose_nothing_that_was_acknowledged(path):
    chance = random.Random(6)
    said = [word for round in range(50) for word in run_writer(path, round, kill_after=chance.uniform(0, 0.12))]
    said += run_writer(path, 50, kill_after=3)  # on a busy machine, the short rounds may store nothing
    assert_nothing_lost(path, said)


def test_a_disk_that_takes_no_more_loses_nothing(path):
    said = run_writer(path, 0, room=600_000)
    assert said[-1][0] == "refused"
    assert "free some space" in said[-1][1]
    assert_nothing_lost(path, said)


def test_a_full_disk_is_told_and_the_desk_goes_on(client, posts):
    client.add(posts((1, "The Heron Fire has burned 300 acres.")))
    more = [{"text": f"Heron Fire: culvert {n} on Mill Road is blocked by debris."} for n in range(300)]
    client.desk.store.write("PRAGMA max_page_count = 1")
    reply = client.post("/api/incidents/1/posts", json=more)
    assert (reply.status_code, "disk is full" in reply.json()["detail"]) == (507, True)
    assert "300 acres" in client.get("/incidents/1").text
    client.desk.store.write("PRAGMA max_page_count = 1000000")
    assert client.ok("POST", "/posts", json=more) == {"added": 300}


@pytest.mark.parametrize("reader", [ScriptedReader])
def test_a_deleted_incident_leaves_no_text_behind(client, posts):
    text = marked("2 need fire call=trapped | Quillfeather is trapped by the Heron Fire at {addr 12 Mill Road}.")
    client.add(posts((1, text)))
    client.ok("POST", "/files", files={"files": ("waiting.txt", text * 500)})
    client.decide(client.line("lead", "Quillfeather"), "pin")
    client.publish()
    client.get("/incidents/1")
    client.post("/api/incidents", json={"title": "Another"})
    folder, stream = client.desk.store.path.parent, weakref.ref(client.desk._room(1).live._stream)
    draft = weakref.ref(client.desk.draft(1))
    assert any(b"Quillfeather" in file.read_bytes() for file in folder.iterdir())
    client.ok("DELETE", "")
    assert not any(word in file.read_bytes() for file in folder.iterdir() for word in (b"Quillfeather", b"Heron"))
    gc.collect()
    assert (stream(), draft()) == (None, None)
    assert [incident["title"] for incident in client.get("/api/incidents").json()] == ["Another"]
    assert client.get("/incidents/1").status_code == 404


@pytest.mark.skipif(os.name != "posix", reason="other systems have no modes")
@pytest.mark.parametrize("restored", [False, True])
def test_only_its_owner_can_read_the_file_and_its_logs(path, tmp_path, restored):
    own, mask = tmp_path / "new" / "desk.sqlite", os.umask(0)
    try:
        if restored:
            own.parent.mkdir()
            own.write_bytes(path.read_bytes())
        with closing(Store(own)) as store:
            store.write(INCIDENT)
            modes = {ending: own.with_name(own.name + ending).stat().st_mode & 0o777 for ending in ("", "-wal", "-shm")}
    finally:
        os.umask(mask)
    assert modes == dict.fromkeys(modes, 0o600)
