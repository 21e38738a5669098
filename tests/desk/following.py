"""Short cuts for the tests of files and sources, and the documents that feeds serve."""

import os


def follow(client, kind, address, **more):
    return client.ok("POST", "/sources", json={"kind": kind, "address": str(address), **more})


def poll(client, source=1):
    """Poll a source, and say how it is doing."""
    client.desk.poll(client.desk.store.source(1, source))
    return next(each for each in client.ok("GET", "/sources") if each["id"] == source)


def upload(client, content, name="log.csv", **how):
    (file,) = client.ok("POST", "/files", files={"files": (name, content)})
    client.ok("PUT", f"/files/{file['id']}/columns", json=how)
    client.ok("POST", f"/files/{file['id']}/add")
    return file["id"]


def save(path, content):
    """A file that nobody is writing any more."""
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    os.utime(path, (0, 0))


def standing(client):
    """The stored posts that a report may use."""
    store = client.desk.store
    posts = store.posts(1)[0]
    assert posts["id"].is_unique().all()
    assert client.ok("GET", "")["posts"] == len(posts) - len(store.replaced(1))
    return posts.filter(~posts["id"].is_in(list(store.withdrawn(1))))


def texts(client):
    return sorted(standing(client)["text"])


def days(client):
    return sorted(standing(client)["time"].dt.to_string("%d %b"))


def atom(*entries, older=None):
    link = f'<link rel="next" href="{older}"/>' if older else ""
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>County</title>{link}{"".join(entries)}</feed>'


def entry(id, alert=None, *, title=None, hour=10):
    link = f'<link type="application/cap+xml" href="{alert}"/>' if alert else ""
    title = title or f"Notice {id}"
    return f"<entry><id>{id}</id><title>{title}</title><updated>2031-05-04T{hour}:00:00Z</updated>{link}</entry>"


def cap(id, headline, *, status="Actual", kind="Alert", replaces="", sender="county", scope="Public", hour=10):
    references = " ".join(f"county,{each},2031-05-04T10:00:00+00:00" for each in replaces.split())
    return (
        f'<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>{id}</identifier><sender>{sender}</sender>'
        f"<sent>2031-05-04T{hour}:00:00+00:00</sent><status>{status}</status><msgType>{kind}</msgType>"
        f"<scope>{scope}</scope><references>{references}</references><info><headline>{headline}</headline></info></alert>"
    )
