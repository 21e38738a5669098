"""Each platform's layout, on invented posts."""

import json
from datetime import UTC, datetime

import pytest

from crisisbrief.errors import CrisisbriefError

NOON = datetime(2031, 5, 4, 12, tzinfo=UTC)
ISO, UNIX = "2031-05-04T12:00:00.000Z", int(NOON.timestamp())
TEXT = "Mill Bridge is closed & flooded"
TWEET = {"id_str": "9", "created_at": "Sun May 04 12:00:00 +0000 2031", "user": {"screen_name": "ann"}}
SKEET = {
    "uri": "at://did:plc:x/app.bsky.feed.post/3k",
    "author": {"handle": "ann.example"},
    "record": {"text": TEXT, "createdAt": ISO},
}
TOOT = {"id": "9", "uri": "tag:9", "created_at": ISO, "account": {"acct": "ann"}, "url": "https://example.org/9"}
REDDIT = {"id": "9", "subreddit": "town", "created_utc": float(UNIX), "author": "ann"}
HERE = {"lat": 39.5, "lon": -121.25}
POINT = {"type": "Point", "coordinates": [-121.25, 39.5]}

CASES = {
    "CrisisFACTS": (
        [{"streamID": "C-1", "sourceType": "News", "unixTimestamp": UNIX, "text": TEXT, "source": {"a": 1}}],
        {"id": "C-1", "source_type": "News"},
    ),
    "extended tweet": (
        TWEET | {"text": "Mill…", "extended_tweet": {"full_text": TEXT}, "coordinates": POINT},
        {"id": "9", "author": "ann", "url": "https://twitter.com/ann/status/9", "source_type": "Twitter"} | HERE,
    ),
    "retweet": (
        {"statuses": [TWEET | {"text": "RT…", "retweeted_status": {"user": {"screen_name": "bo"}, "full_text": TEXT}}]},
        {"text": f"RT @bo: {TEXT}", "author": "ann"},
    ),
    "Twitter v2": (
        {
            "data": [
                {"id": "9", "text": "RT…", "author_id": "1", "created_at": ISO, "geo": {"coordinates": POINT}}
                | {"referenced_tweets": [{"type": "retweeted", "id": "8"}]}
            ],
            "includes": {
                "users": [{"id": "1", "username": "ann"}, {"id": "2", "username": "bo"}],
                "tweets": [{"id": "8", "text": TEXT, "author_id": "2"}],
            },
        },
        {"text": f"RT @bo: {TEXT}", "author": "ann", "source_type": "Twitter"} | HERE,
    ),
    "Bluesky search": ({"posts": [SKEET], "cursor": "2"}, {"url": "https://bsky.app/profile/did:plc:x/post/3k"}),
    "Bluesky feed": ({"feed": [{"post": SKEET}]}, {"author": "ann.example", "source_type": "Bluesky"}),
    "Mastodon": (
        [TOOT | {"content": '<p>Mill <a href="x"><b>Bridge</b></a> is closed &amp; flooded</p>', "reblog": None}],
        {"id": "tag:9", "url": "https://example.org/9", "author": "ann"},
    ),
    "boost": (
        [TOOT | {"content": "", "reblog": {"content": "<p>Go<br>now</p>", "account": {"username": "bo"}}}],
        {"text": "RT @bo: Go\nnow"},
    ),
    "Reddit comment": (REDDIT | {"body": TEXT, "link_id": "t3_a"}, {"url": "https://www.reddit.com/comments/a/_/9"}),
    "Reddit listing": (
        {"data": {"children": [{"data": REDDIT | {"title": "Flood", "selftext": TEXT, "permalink": "/r/town/9"}}]}},
        {"text": f"Flood.\n{TEXT}", "url": "https://www.reddit.com/r/town/9"},
    ),
    "Reddit link": (REDDIT | {"title": TEXT, "selftext": "[removed]"}, {"source_type": "Reddit"}),
    "Reddit, renamed": (f"id,subreddit,created_utc,text\n9,town,{UNIX},{TEXT}\n", {"source_type": "Reddit"}),
    "Ushahidi": (
        "Serial,INCIDENT TITLE,INCIDENT DATE,DESCRIPTION,LATITUDE,LONGITUDE\n"
        f"9,Mill Bridge,2031-05-04 12:00,{TEXT},39.5,-121.25",
        {"id": "9"} | HERE,
    ),
    "CrisisLex": (f"tweet id, tweet, label\n'9',\"{TEXT}\",on-topic\n", {"id": "9", "time": None}),
    "scraper": (
        f",screen_name,tweet_id,tweet_url,timestamp_epochs,text\n0,ann,9,/ann/status/9,{UNIX},{TEXT}\n",
        {"id": "9", "url": "https://twitter.com/ann/status/9"},
    ),
    "text messages": (f"id,message,original,genre,date\n9,{TEXT},Pon,direct,{ISO}\n", {"source_type": "direct"}),
    "GeoJSON": ({"features": [{"geometry": POINT, "properties": {"text": TEXT, "time": ISO}}]}, HERE),
    "unknown envelope": ({"count": 1, "reports": [{"message": TEXT, "time": ISO}]}, {}),
    "RSS": (
        '<rss xmlns:g="http://www.georss.org/georss"><channel><title>Town</title><item><guid>9</guid>'
        f"<description><![CDATA[<p>{TEXT}</p><script>x()</script>]]></description><g:point>39.5 -121.25</g:point>"
        "<pubDate>Sun, 04 May 2031 05:00:00 PDT</pubDate></item></channel></rss>",
        {"id": "9", "author": "Town"} | HERE,
    ),
    "Atom": (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>9</id><title>Go if &lt; 5 miles</title>'
        '<link rel="self" href="x"/><link href="https://example.org/9"/><author><name>Ann</name></author>'
        f"<updated>{ISO}</updated></entry></feed>",
        {"text": "Go if < 5 miles", "url": "https://example.org/9", "author": "Ann"},
    ),
}


@pytest.mark.parametrize(("content", "expected"), CASES.values(), ids=CASES)
def test_a_known_layout_needs_no_options(load, content, expected):
    [post] = load(content).posts.to_dicts()
    expected = {"text": TEXT, "time": NOON} | expected
    assert {field: post[field] for field in expected} == expected


def test_fields_that_only_one_late_post_has_survive(load):
    plain = [{"id": number, "text": "Rain"} for number in range(5000)]
    plain[4321] |= HERE
    assert load("\n".join(map(json.dumps, plain))).posts.drop_nulls("lat")["id"].to_list() == ["4321"]


def test_an_unknown_layout_lists_its_columns_and_takes_names(load):
    content = "Ref;Words;When heard;Kind\n7;Road closed;2031-05-04 12:00;Report\n"
    with pytest.raises(CrisisbriefError, match=r"log\.csv.*'Ref', 'Words', 'When heard'.*--column text="):
        load(content, "log.csv")
    assert "'When heard'" in load(content, columns={"text": "words"}).notices[0]
    posts = load(content, columns={"text": "Words", "id": "Ref", "time": "When heard"}).posts
    assert posts.select("id", "text", "time").rows() == [("7", "Road closed", NOON)]
    with pytest.raises(CrisisbriefError, match="no column 'Word'"):
        load(content, "log.csv", columns={"text": "Word"})


def test_labels_are_never_input(load):
    with pytest.raises(CrisisbriefError, match="is a label"):
        load([{"text": "Rain", "label_topic": "flood"}], columns={"source_type": "label_topic"})


def alert(identifier, action="Alert", status="Actual", replaces="", words="Leave Mill Lane now"):
    info = f"<info><headline>{words}</headline><area><areaDesc>Millford</areaDesc></area></info>" if words else ""
    return (
        f'<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>{identifier}</identifier><sent>{ISO}</sent>'
        f"<status>{status}</status><msgType>{action}</msgType>"
        f"<references>{replaces and f'a@example.org,{replaces},{ISO}'}</references>{info}</alert>"
    )


def test_a_list_of_alerts_needs_no_extension_or_declaration(load):
    assert load(f"<alerts>{alert('a')}{alert('b')}</alerts>").posts["id"].to_list() == ["a", "b"]


def test_updates_and_cancellations_replace_alerts_and_exercises_do_nothing(load):
    alerts = [
        alert("b", "Update", replaces="a", words="Leave all of Millford"),
        alert("a"),
        alert("c", "Cancel", "Exercise", replaces="b"),
        alert("d", "Cancel", replaces="earlier"),
        alert("e", status="Test"),
    ]
    reading = load(f"<feed>{''.join(alerts)}</feed>")
    assert reading.posts.select("id", "text").rows() == [
        ("b", "Leave all of Millford.\nArea: Millford."),
        ("d", "Cancelled: Leave Mill Lane now.\nArea: Millford."),
    ]
    assert reading.withdrawn == ("a", "earlier")
    assert reading.tally.skipped == {"tests or exercises": 2, "updated or cancelled": 1}


def test_a_wordless_cancellation_still_withdraws(load):
    reading = load(alert("b", "Cancel", replaces="a", words=""), allow_empty=True)
    assert (len(reading.posts), reading.withdrawn) == (0, ("a",))


def test_alerts_as_geojson_follow_the_same_rules(load):
    update = {"sent": ISO, "messageType": "Update", "areaDesc": "Millford", "description": "Go", "status": "Actual"}
    alerts = [update | {"id": "b", "references": [{"identifier": "a"}]}, update | {"id": "t", "status": "Test"}]
    reading = load({"features": [{"geometry": None, "properties": properties} for properties in alerts]})
    assert (reading.posts["id"].to_list(), reading.withdrawn) == (["b"], ("a",))


@pytest.mark.parametrize("page", ["<rss><channel/></rss>", "[]", '{"posts": []}', '{"meta": {"result_count": 0}}', ""])
def test_an_empty_page_is_an_error_unless_polling(load, page):
    assert load(page, allow_empty=True).posts.is_empty()
    with pytest.raises(CrisisbriefError, match="Found no posts in posts"):
        load(page)


def test_coordinates_may_be_written_as_text(load):
    point = {"type": "Point", "coordinates": ["-121.25", "39.5"]}
    posts = load({"features": [{"properties": {"text": "Rain"}, "geometry": point}]}).posts
    assert posts.select("lat", "lon").rows() == [(39.5, -121.25)]
