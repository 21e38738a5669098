"""Stand-ins for Mastodon and Bluesky, with the habits of the real servers that a client must cope with."""

import json
from itertools import count
from urllib.parse import quote

TIME = "2031-05-04T10:00:00Z"


def answer(body, status=200, headers=None):
    return status, headers or {}, json.dumps(body)


def toot(n, text=None, visibility="public"):
    return {
        "id": str(n),
        "uri": f"https://town.example/users/ann/statuses/{n}",
        "url": f"https://town.example/@ann/{n}",
        "content": f"<p>{text or f'Toot {n}'}</p>",
        "account": {"acct": "ann"},
        "created_at": TIME,
        "visibility": visibility,
    }


class Mastodon:
    """Hidden feeds, and a search without an index or a login, answer 200 with nothing."""

    def __init__(self, site, tag="HeronFire"):
        self.url, self.toots, self.limited = site.url, [], set()
        self.access = {"local": "public", "remote": "public"}
        self.tells_access, self.has_index, self.token = True, True, "s3cret"
        self.path = f"/api/v1/timelines/tag/{quote(tag)}"
        site.pages |= {
            self.path: self.timeline,
            "/api/v1/timelines/tag/mastodon": lambda _, asked: answer([toot(999)] * self.shows(asked)),
            "/api/v2/search": self.search,
            "/api/v2/instance": self.instance,
        }

    def knows(self, asked):
        return asked["Authorization"] == f"Bearer {self.token}"

    def shows(self, asked):
        return self.access["local"] == "public" or (self.access["local"] == "authenticated" and self.knows(asked))

    def page(self, query):
        return [each for each in reversed(self.toots) if int(each["id"]) < float(query.get("max_id", "inf"))][:3]

    def timeline(self, query, asked):
        if query.get("max_id") in self.limited:
            return 429, {"Retry-After": "900"}, ""
        found = self.page(query) if self.shows(asked) else []
        link = found and {"Link": f'<{self.url}{self.path}?max_id={found[-1]["id"]}>; rel="next"'}
        return answer(found, headers=link)

    def search(self, query, asked):
        found = [toot(999)] if query["q"] == "mastodon" else self.page(query)
        return answer({"accounts": [], "hashtags": [], "statuses": found * (self.has_index and self.knows(asked))})

    def instance(self, *_):
        return answer(
            {"configuration": {"timelines_access": {"hashtag_feeds": self.access}} if self.tells_access else {}}
        )


class Bluesky:
    """A cursor needs a login, an access token expires, and a refresh token can be used once."""

    def __init__(self, site):
        self.url, self.texts, self.password = site.url, [], "abcd-efgh-ijkl-mnop"
        self.access, self.refresh, self.calls, self.allowance = None, None, [], 1000
        self.numbers = count(1)
        site.pages |= {
            "/xrpc/app.bsky.feed.searchPosts": self.search,
            "POST /xrpc/com.atproto.server.createSession": self.create,
            "POST /xrpc/com.atproto.server.refreshSession": self.renew,
        }

    def tokens(self):
        self.access, self.refresh = (f"{kind}-jwt-{next(self.numbers)}" for kind in ("access", "refresh"))
        return answer(
            {"accessJwt": self.access, "refreshJwt": self.refresh, "handle": "desk.example", "did": "did:plc:d"}
        )

    def create(self, sent, _):
        self.calls.append("create")
        if sent == {"identifier": "desk.example", "password": self.password}:
            return self.tokens()
        return answer({"error": "AuthenticationRequired", "message": f"Invalid identifier or password: {sent}"}, 401)

    def renew(self, _, asked):
        self.calls.append("refresh")
        return (
            self.tokens()
            if asked["Authorization"] == f"Bearer {self.refresh}"
            else answer({"error": "ExpiredToken"}, 400)
        )

    def search(self, query, asked):
        if asked["Authorization"] not in (None, f"Bearer {self.access}"):
            return answer({"error": "ExpiredToken", "message": "Token has expired"}, 400)
        if "cursor" in query and not asked["Authorization"]:
            return 403, {}, "<html><body><h1>403 Forbidden</h1></body></html>"
        numbers = range(int(query.get("cursor", len(self.texts))))[::-1][:3]
        posts = [
            {
                "uri": f"at://did:plc:ann/app.bsky.feed.post/{n}",
                "author": {"handle": "ann.example"},
                "record": {"text": self.texts[n], "createdAt": TIME},
            }
            for n in numbers
        ]
        self.allowance -= 1
        limits = {"RateLimit-Remaining": str(self.allowance), "RateLimit-Reset": "600"}
        return answer(
            {"posts": posts} | ({"cursor": str(numbers[-1])} if posts and numbers[-1] else {}), headers=limits
        )
