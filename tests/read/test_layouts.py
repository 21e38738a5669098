"""Each platform's layout, on invented posts."""

import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import expired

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
    "long retweet": (
        {
            "data": [
                {"id": "9", "text": "RT…", "author_id": "1", "created_at": ISO}
                | {"referenced_tweets": [{"type": "retweeted", "id": "8"}]}
            ],
            "includes": {
                "users": [{"id": "1", "username": "ann"}, {"id": "2", "username": "bo"}],
                "tweets": [{"id": "8", "text": "Mill…", "note_tweet": {"text": TEXT}, "author_id": "2"}],
            },
        },
        {"text": f"RT @bo: {TEXT}"},
    ),
    "Ushahidi today": (
        "Post ID,Survey,Post Status,Created (UTC),Contact,Unstructured Description,Title,Description,Injured,"
        f"Where.lat,Where.lon\n9,Flood,draft,2031-05-04 12:00:00,2025550100,{TEXT},,,2,39.5,-121.25",
        {"id": "9", "text": f"Injured: 2. {TEXT}.", "author": "2025550100"} | HERE,
    ),
    "KoboToolbox's API": (
        {
            "results": [
                {
                    "_id": 1,
                    "_uuid": "u",
                    "_submission_time": ISO[:19],
                    "_geolocation": [39.5, -121.25],
                    "_status": "web",
                }
                | {"site/village_name": "Millford", "site/deaths": "46", "meta/instanceID": "uuid:u", "deviceid": "x"}
            ]
        },
        {"id": "u", "text": "Village name: Millford. Deaths: 46."} | HERE,
    ),
    "Ushahidi's API": (
        {"id": 9, "form_id": 1, "content": TEXT, "post_date": ISO, "created": "2031-06-01"}
        | {"post_content": [{"fields": [{"label": "Deaths", "type": "int", "value": {"value": 46}}]}]}
        | {"values": {"key": [HERE]}},
        {"text": f"{TEXT}\nDeaths: 46."} | HERE,
    ),
    "ODK": (
        "SubmissionDate,site-deaths,gps-Latitude,gps-Longitude,meta-instanceID,KEY,SubmitterID,SubmitterName,Status,"
        f"ReviewState,DeviceID,Edits,FormVersion\n{ISO},46,39.5,-121.25,uuid:u,uuid:u,5,Ann,,approved,collect:x,0,3",
        {"text": "Deaths: 46.", "author": "Ann"} | HERE,
    ),
    "RapidPro messages": (
        "Date,Contact UUID,Contact Name,URN Value,Direction,Text,Status\n"
        f"2031-05-04 12:00,u,Ann,+12025550100,IN,{TEXT},handled\n2031-05-04 12:01,u,Ann,+12025550100,OUT,Trapped?,sent",
        {"author": "Ann", "source_type": "SMS"},
    ),
    "RapidPro results": (
        "Contact UUID,Contact Name,URN,Started,Modified,Exited,Run UUID,Deaths (Category) - Poll,Deaths (Value) - Poll,"
        "Deaths (Text) - Poll\nu,Ann,tel:+12025550100,2031-05-04 11:58,2031-05-04 12:00,,r,Numeric,4,about 4",
        {"text": "Deaths: about 4.", "author": "Ann", "id": "r"},
    ),
    "ReliefWeb": (
        {
            "data": [
                {"id": "9", "fields": {"title": "Flood", "body": f"## Roads\n\n[{TEXT}](x)", "date": {"original": ISO}}}
            ]
        },
        {"id": "9", "text": f"Flood.\nRoads: {TEXT}"},
    ),
    "Meltwater": (
        f"Date\tHeadline\tOpening Text\tHit Sentence\tSource\n04-May-2031 12:00PM\t\t{TEXT}\t... is closed ...\tBugle",
        {"source_type": "Bugle"},
    ),
    "CrowdTangle": (
        "Page Name,Facebook Id,Post Created,Post Created Date,Post Created Time,URL,Message,Image Text,Link Text\n"
        f"Town,77,2031-05-04 08:00:00 EDT,2031-05-04,08:00:00,https://example.org/9,Look,{TEXT},",
        {"text": f"Look\n{TEXT}", "author": "Town", "url": "https://example.org/9"},
    ),
    "YouTube": (
        {"items": [{"id": "9", "snippet": {"textOriginal": TEXT, "publishedAt": ISO, "authorDisplayName": "@ann"}}]},
        {"id": "9", "author": "@ann"},
    ),
    "RSS with slips": (
        f"<rss><channel><item><title>{TEXT}&nbsp;again</title><description><![CDATA[&eacute;]]></description>"
        "<pubDate>Sun, 04 May 2031 22:00:00 AEST</pubDate></item></channel></rss>",
        {"text": f"{TEXT}\xa0again.\né"},
    ),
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
    assert load(content, columns={"text": "words"}).posts["time"].to_list() == [NOON]
    posts = load(content, columns={"text": "Words", "id": "Ref", "time": "When heard"}).posts
    assert posts.select("id", "text", "time").rows() == [("7", "Kind: Report. Road closed.", NOON)]
    with pytest.raises(CrisisbriefError, match="no column 'Word'"):
        load(content, "log.csv", columns={"text": "Word"})


def test_labels_are_never_input(load):
    with pytest.raises(CrisisbriefError, match="is a label"):
        load([{"text": "Rain", "label_topic": "flood"}], columns={"source_type": "label_topic"})


def test_replies_are_posts_too(load):
    def comment(id):
        return {"id": id, "snippet": {"textDisplay": "Go<br>now", "publishedAt": ISO}}

    thread = {"id": "1", "snippet": {"topLevelComment": comment("1")}, "replies": {"comments": [comment("2")]}}
    assert load({"items": [thread]}).posts.select("id", "text").rows() == [("1", "Go\nnow"), ("2", "Go\nnow")]


def alert(identifier, action="Alert", status="Actual", replaces="", words="Leave Mill Lane now", more="", by=""):
    info = f"<info>{more}<headline>{words}</headline><area><areaDesc>Millford</areaDesc></area></info>" if words else ""
    return (
        f'<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>{identifier}</identifier><sent>{ISO}</sent>'
        f"<status>{status}</status><msgType>{action}</msgType><sender>{by and f'{by}@example.org'}</sender>"
        f"<references>{replaces and f'a@example.org,{replaces},{ISO}'}</references>{info}</alert>"
    )


def test_a_cancellation_ends_only_its_own_sender_s_alert(load):
    ours, theirs = (load(alert("1", by=sender)).posts["id"][0] for sender in "ab")
    assert ours != theirs
    assert load(alert("2", "Cancel", replaces="1", by="a")).withdrawn == (ours,)
    meddling = load(alert("2", "Cancel", replaces="1", by="b"), allow_empty=True)
    assert (len(meddling.posts), meddling.withdrawn, len(meddling.notices)) == (0, (), 1)


def test_a_cancellation_does_not_repeat_the_order(load):
    words = "<description>Millford is under an evacuation order. Residents may return.</description>"
    [text] = load(alert("2", "Cancel", replaces="1", words="Evacuation order", more=words)).posts["text"]
    assert text == "Cancelled: Evacuation order for Millford is no longer in effect. Residents may return."


@pytest.mark.parametrize(("last", "notices"), [("2031-05-04T12:59Z", 0), ("2031-05-04T13:01Z", 1)])
def test_an_alert_has_expired_once_a_post_is_later(load, last, notices):
    alerts = load(alert("1", more="<expires>2031-05-04T15:00:00+02:00</expires>")).posts
    found = expired(alerts.vstack(load({"text": "Rain", "time": last}).posts), ZoneInfo("UTC"))
    assert ["“Leave Mill Lane now” at 13:00" in notice for notice in found] == [True] * notices


@pytest.mark.parametrize(
    "content",
    [
        [TOOT | {"content": TEXT, "visibility": "direct"}],
        {"data": [{"id": "9", "text": TEXT, "dm_conversation_id": "1-2"}]},
        alert("b", "Update", replaces="a").replace("<sender>", "<scope>Restricted</scope><sender>"),
    ],
)
def test_what_was_sent_in_private_is_left_out_with_a_notice(load, content):
    reading = load(content, allow_empty=True)
    assert (len(reading.posts), reading.withdrawn, reading.tally.skipped) == (0, (), {"private": 1})
    assert "in private" in reading.notices[0]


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
        ("d", "Cancelled: Leave Mill Lane now for Millford is no longer in effect."),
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
