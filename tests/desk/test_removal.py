"""Taking an added file out again."""

import json

ACRES = "The Heron Fire has burned 300 acres."
TRAPPED = "Quillfeather is trapped by the Heron Fire at 12 Mill Road and needs rescue."
ROAD = "Heron Fire: Pine Road is closed at the creek."


def add(client, content):
    content = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
    (file,) = client.ok("POST", "/files", files={"files": ("posts", content)})
    client.ok("POST", f"/files/{file['id']}/add")
    client.settle()
    return file["id"]


def remove(client, file):
    client.ok("DELETE", f"/files/{file}/posts")
    client.settle()


def stored(client):
    texts = sorted(client.desk.store.posts(1)[0]["text"])
    assert client.ok("GET", "")["posts"] == len(texts)
    return texts


def post(id, text):
    return {"id": id, "text": text, "time": "2031-09-08T10:00:00Z"}


def test_a_removed_file_leaves_the_report_and_the_disk_and_can_come_again(client):
    add(client, [post("a", ACRES)])
    wrong = add(client, json.dumps(post("b", TRAPPED)) + '\n{"text": "cut')
    assert all(word in client.get("/incidents/1").text for word in ("Quillfeather", "broken"))
    assert f"/files/{wrong}/remove" in client.get("/incidents/1/sources").text
    client.post(f"/incidents/1/files/{wrong}/remove").raise_for_status()
    client.settle()
    page = client.get("/incidents/1").text
    assert ("300 acres" in page, "Quillfeather" in page, "broken" in page) == (True, False, False)
    assert not any(b"Quillfeather" in file.read_bytes() for file in client.desk.store.path.parent.iterdir())
    add(client, [post("b", TRAPPED)])
    assert stored(client) == [TRAPPED, ACRES]


def test_posts_that_also_came_another_way_stay(client):
    first = add(client, [post("a", ACRES), post("b", TRAPPED), post("a", ROAD), post("d", "Only here")])
    second = add(client, [post("a", ROAD), post("b", TRAPPED)])
    client.add([post("b", TRAPPED)])
    remove(client, first)
    assert stored(client) == [ROAD, TRAPPED]
    assert [file["added"] for file in client.ok("GET", "/files")] == [1]
    remove(client, second)
    assert stored(client) == [TRAPPED]


def alert(id, kind="Alert", replaces=""):
    return (
        f'<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>{id}</identifier><status>Actual</status>'
        f"<msgType>{kind}</msgType><references>{replaces and f'x,{replaces},y'}</references>"
        f"<info><headline>Leave Mill Lane now, says alert {id}</headline></info></alert>"
    )


def test_an_alert_stands_again_unless_something_else_cancelled_it_too(client):
    add(client, f"<alerts>{alert('a')}{alert('b')}</alerts>")
    wrong = add(client, f"<alerts>{alert('c', 'Cancel', 'a')}{alert('d', 'Cancel', 'b')}</alerts>")
    add(client, alert("e", "Cancel", "b"))
    remove(client, wrong)
    assert client.desk.store.withdrawn(1) == {"b"}
    assert sorted(client.desk.latest(1).snapshot.posts["id"]) == ["a", "e"]


def test_a_file_whose_posts_are_not_known_is_refused(client):
    file = add(client, [post("a", ACRES)])
    client.desk.store.update("files", file, digest=None)  # as an older format leaves it
    assert client.delete(f"/api/incidents/1/files/{file}/posts").status_code == 409
    assert client.delete("/api/incidents/1/files/99/posts").status_code == 404
    assert stored(client) == [ACRES]
