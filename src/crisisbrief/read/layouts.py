"""The layouts that we know, in one table. To add one, add a row."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.records.posts import COMMON_NAMES

FIELDS = ("text", "title", "id", "time", "date", "source_type", "author", "url", "lat", "lon")  # users may name these
CHOICES = (*FIELDS, "answers", "header")  # and a form's other column to read, and the number of the header's row
SLOT = re.compile(r"\{([^{}]+)\}")

ColumnNames = Mapping[str, str | Sequence[str]]  # the user's names for each field; a table takes the first that it has
Sources = dict[str, list[list[str]]]  # by field; each source is literal text and column names in turn


class Layout(NamedTuple):
    """Where a layout keeps each field.

    A field lists its sources, best first; each post takes the first that it has. A source is a column, with dots
    for nesting, or a template with columns in braces. Beside `FIELDS` there are `latlon` and `lonlat` (both
    coordinates in one value), `more` (all of which follow the text), `audience`, `direction`, and CAP's `sender`,
    `status`, `action`, `replaces` and `expires`.
    """

    name: str
    marks: str  # the columns that give it away
    fields: Mapping[str, str]
    platform: str | None = None
    html: bool = False
    markdown: bool = False
    form: bool = False  # its other columns are answers


TWEET_TEXT = "extended_tweet.full_text | full_text | text"
RETWEET = "RT @{retweeted_status.user.screen_name}: {retweeted_status.%s}"
ALERT = {"sender": "sender", "replaces": "references", "expires": "expires", "audience": "scope"}

# fmt: off
LAYOUTS = (
    Layout("CrisisFACTS", "streamID sourceType", {
        "id": "streamID", "text": "text", "time": "unixTimestamp", "source_type": "sourceType"}),
    Layout("CrisisFACTS (ir_datasets)", "doc_id source_type unix_timestamp", {
        "id": "doc_id", "text": "text", "time": "unix_timestamp", "source_type": "source_type"}),
    Layout("Twitter v1", "id_str created_at", {
        "id": "id_str", "time": "created_at", "author": "user.screen_name", "lonlat": "coordinates.coordinates",
        "text": " | ".join([*(RETWEET % text for text in TWEET_TEXT.split(" | ")), TWEET_TEXT]),
        "url": "https://twitter.com/{user.screen_name}/status/{id_str} | https://twitter.com/i/status/{id_str}",
    }, "Twitter"),
    *(Layout("Twitter v2", f"id text {mark}", {
        "id": "id", "time": "created_at", "author": "author.username | author_id",
        "text": "RT @{retweeted.author.username}: {retweeted.note_tweet.text}"
                " | RT @{retweeted.author.username}: {retweeted.text} | note_tweet.text | text",
        "url": "https://twitter.com/i/status/{id}", "lonlat": "geo.coordinates.coordinates",
    }, "Twitter") for mark in ("edit_history_tweet_ids", "author_id conversation_id", "author_id author.username")),
    Layout("Twitter scraper", "tweet_id tweet_url timestamp_epochs", {
        "id": "tweet_id", "text": "text", "time": "timestamp_epochs", "author": "screen_name",
        "url": "https://twitter.com{tweet_url}"}, "Twitter"),
    *(Layout("Twitter direct messages", mark, {"text": "text | messageCreate.text", "audience": f"direct{{{mark}}}"})
      for mark in ("dm_conversation_id", "messageCreate.id")),
    Layout("CrisisLex T6", "tweet_id tweet label", {"id": "tweet_id", "text": "tweet"}, "Twitter"),
    Layout("CrisisLex T26", "tweet_id informativeness", {"id": "tweet_id", "text": "tweet_text"}, "Twitter"),
    Layout("Bluesky", "uri record.text", {
        "id": "uri", "text": "record.text", "time": "record.createdAt | indexedAt", "author": "author.handle",
        "url": "uri"}, "Bluesky"),
    Layout("Mastodon", "content account.acct", {
        "id": "uri | id", "text": "RT @{reblog.account.username}: {reblog.content} | content", "title": "spoiler_text",
        "time": "created_at", "audience": "visibility", "author": "account.acct", "url": "url | reblog.url",
    }, "Mastodon", html=True),
    Layout("Reddit", "subreddit created_utc", {
        "id": "id", "title": "title", "text": "body | selftext", "time": "created_utc", "author": "author",
        "url": "https://www.reddit.com{permalink} | https://www.reddit.com/comments/{link_id}/_/{id} | url",
    }, "Reddit"),
    Layout("Ushahidi", "incident_title incident_date", {
        "id": "serial | # | incident_id", "title": "incident_title", "text": "description | incident_description",
        "time": "incident_date", "lat": "latitude | location_latitude", "lon": "longitude | location_longitude",
    }, "Ushahidi"),
    *(Layout("Ushahidi", marks, {
        "id": "post_id", "title": "title", "text": "description", "more": "unstructured_description",
        "time": "Post Date (UTC) | Created (UTC) | post_date | created",
    }, "Ushahidi", form=True) for marks in ("unstructured_description", "post_id survey post_status")),
    *(Layout("Ushahidi's API", f"post_date {form}", {
        "title": "title", "text": "content", "more": "survey_answers", "time": "post_date", "latlon": "survey_point",
    }, "Ushahidi") for form in ("form_id", "form.id")),
    Layout("KoboToolbox", "_uuid _submission_time", {
        "id": "_uuid", "time": "{_submission_time}Z | end | start", "author": "_submitted_by | username",
        "latlon": "_geolocation"}, "Form", form=True),
    Layout("ODK Central", "SubmissionDate KEY", {
        "id": "KEY", "time": "SubmissionDate", "author": "SubmitterName"}, "Form", form=True),
    *(Layout("RapidPro messages", f"{contact} direction text", {
        "id": "id", "text": "text", "time": "created_on | date", "direction": "direction",
        "author": "contact.name | contact_name | name | urn | urn_value",
    }, "SMS") for contact in ("contact_uuid", "contact.uuid", "urn")),
    *(Layout("RapidPro results", marks, {
        "id": "run_uuid | uuid", "time": "modified | modified_on | started",
        "author": "contact.name | contact_name | name | urn | urn_value",
    }, "SMS", form=True) for marks in ("contact_uuid started modified", "contact.uuid flow.uuid modified_on")),
    *(Layout("ReliefWeb", f"{at}title {mark}", {
        "id": "id", "title": f"{at}title", "text": f"{at}body-html | {at}body | {at}body_text",
        "time": f"{at}date.original | {at}date.created", "url": f"{at}url_alias | {at}url | href",
    }, "ReliefWeb", html=True, markdown=True) for at, mark in (
        ("fields.", "id"), ("", "date.created"), ("", "date.original"))),
    Layout("Meltwater", "hit_sentence", {
        "title": "headline | title", "text": "opening_text", "more": "hit_sentence", "id": "document_id",
        "author": "influencer | author_name | author_handle", "source_type": "source | source_name"}),
    *(Layout("CrowdTangle", f"post_created {mark}", {
        "text": "message", "more": "description | image_text | link_text", "time": "post_created", "url": "url",
        "author": "page_name | group_name | account | user_name"}, "Facebook")
      for mark in ("total_interactions", "image_text", "link_text", "facebook_id")),
    Layout("CrowdTangle", "platformId postUrl", {
        "id": "platformId", "text": "message", "more": "description | imageText | title", "time": "{date}Z",
        "url": "postUrl", "author": "account.name", "source_type": "platform"}, "Facebook"),
    Layout("YouTube", "snippet.publishedAt", {
        "id": "id | id.videoId", "title": "snippet.title", "time": "snippet.publishedAt",
        "text": "snippet.textOriginal | snippet.textDisplay | snippet.displayMessage | snippet.description",
        "author": "snippet.authorDisplayName | authorDetails.displayName | snippet.channelTitle",
    }, "YouTube", html=True),
    Layout("YouTube comment downloader", "cid text time_parsed", {"id": "cid", "time": "time_parsed"}, "YouTube"),
    Layout("Disaster response messages", "message original genre", {
        "id": "id", "text": "message | original", "time": "date_haiti | date", "source_type": "genre"}),
    Layout("CAP", "alert.text", {
        "id": "cap.identifier", "title": "headline", "text": "alert.text | note", "time": "sent", "url": "web",
        "author": "senderName | sender", "latlon": "circle",
        "action": "msgType", "status": "cap.status", **ALERT}, "Alert", html=True),
    Layout("CAP (GeoJSON)", "sent messageType areaDesc", {
        "id": "id", "title": "headline | event", "time": "sent", "author": "senderName",
        "text": "{description} {instruction} Area: {areaDesc}. | {description} Area: {areaDesc}.",
        "status": "status", "action": "messageType", **ALERT}, "Alert"),
    Layout("RSS or Atom", "feed.title", {
        "id": "cap.identifier | guid | id | link", "title": "title", "url": "link",
        "text": "{summary} Area: {areaDesc}. | encoded | content | description | summary",
        "time": "sent | pubDate | published | date | updated", "author": "creator | name | author | feed.title",
        "lat": "lat", "lon": "long", "latlon": "point | pos",
        "status": "cap.status", "action": "msgType", **ALERT}, "Feed", html=True),
)

# Any other table is read by what people usually call their columns.
COMMON = Layout(COMMON_NAMES, "", {
    "text": "full_text | text | text_original | text_display | tweet_text | tweet | message | message_text"
            " | post_text | content | body | post"
            " | description | comment | report | details | summary | texto | mensaje | texte",
    "title": "title | headline",
    "id": "id | id_str | doc_id | docno | post_id | tweet_id | message_id | status_id | report_id | uuid | guid",
    "time": "time | timestamp | created_at | datetime | date_time | created | created_utc | unix_timestamp | post_date"
            " | posted | posted_at | published | published_at | pub_date | sent | sent_at | received | received_at",
    "date": "date | date_posted | date_created | date_received | date_reported | created_date | report_date | fecha",
    "source_type": "source_type | platform | source",
    "author": "author.username | author.name | user.screen_name | user.name | author | screen_name | username"
              " | author_display_name | user | sender | from",
    "url": "url | link | permalink",
    "lat": "lat | latitude", "lon": "lon | lng | long | longitude", "lonlat": "geometry.coordinates",
    "audience": "visibility",
})
# fmt: on
RARE = {
    "id",
    "time",
    "source_type",
    "author",
    "url",
    "lat",
    "lon",
    "latitude",
    "longitude",
    "visibility",
}  # sought in every record


def key(column: str) -> str:
    """`Tweet ID`, `tweet_id` and `tweetId` are one name."""
    return re.sub(r"[\s_\-'\"\ufeff]", "", column).casefold()


def _templates(sources: str) -> list[str]:
    return [source if "{" in source else f"{{{source}}}" for source in sources.split(" | ")]


TEXT_NAMES = {key(name) for field in ("text", "title") for name in COMMON.fields[field].split(" | ")}
KNOWN_NAMES = {
    key(name)
    for layout in (*LAYOUTS, COMMON)
    for sources in layout.fields.values()
    for template in _templates(sources)
    for name in SLOT.findall(template)
}


def is_label(column: str) -> bool:
    """Labels are a benchmark's answers, and never input."""
    return column.startswith("label_")


def names_for(columns: ColumnNames, field: str) -> list[str]:
    return [names] if isinstance(names := columns.get(field, []), str) else list(names)


def check_columns(columns: ColumnNames) -> None:
    for field in columns:
        check_choice("field", field, CHOICES)
        for column in names_for(columns, field):
            if is_label(column):
                raise CrisisbriefError(
                    f"{column!r} is a label, and labels are never read as input. Name another column."
                )
            if field == "header" and not re.fullmatch(r"[1-9]\d{0,2}|", column):
                raise CrisisbriefError(f"{column!r} is not the number of a row. Write it as in --column header=3.")


def only(column: str) -> list[list[str]]:
    """The sources of a field that is this column, or that is left out."""
    return [["", column, ""]] if column else []


def _joined(parts: list[pl.Expr]) -> pl.Expr:
    return pl.concat_str(parts) if len(parts) > 1 else parts[0]


class Plan(NamedTuple):
    """A layout fitted to one table."""

    layout: Layout
    sources: Sources
    answers: Mapping[str, str] = {}  # the other columns that are read, with their headings
    heading: str = ""  # the text's, among answers
    unread: Sequence[str] = ()  # columns of longer text that are not

    def columns(self, *fields: str) -> list[str]:
        """The columns that these fields read, or that all do."""
        chosen = (self.sources.get(field, []) for field in fields or self.sources)
        names = [name for sources in chosen for parts in sources for name in parts[1::2]]
        return list(dict.fromkeys(names if fields else [*names, *self.answers]))

    def understood(self, present: Sequence[str]) -> dict[str, str]:
        """For each field that users may name, the first column that holds it as it is."""
        whole = {
            field: [parts[1] for parts in self.sources.get(field, []) if parts[::2] == ["", ""] and parts[1] in present]
            for field in FIELDS
        }
        return {field: names[0] for field, names in whole.items() if names}

    def value(self, field: str) -> pl.Expr:
        choices = [
            _joined([pl.col(part) if i % 2 else pl.lit(part) for i, part in enumerate(parts) if part])
            for parts in self.sources.get(field, [])
        ]
        if len(choices) > 1:
            return pl.coalesce(choice.replace("", None) for choice in choices)
        return choices[0] if choices else pl.lit(None, pl.String)


def _layout_sources(layout: Layout, spelling: Mapping[str, str], sampled: bool) -> Sources:
    """The layout's sources whose columns may be there, and the common names for fields of which none is."""

    def usable(listed: str, anyway: Callable[[str], bool] = lambda _: False) -> list[list[str]]:
        return [
            [spelling.get(key(part), part) if i % 2 else part for i, part in enumerate(SLOT.split(template))]
            for template in _templates(listed)
            if all(key(column) in spelling or anyway(column) for column in SLOT.findall(template))
        ]

    def rare(column: str) -> bool:
        return sampled and (layout is not COMMON or column in RARE)

    sources = {field: usable(listed, rare) for field, listed in layout.fields.items()}
    for field, listed in COMMON.fields.items():
        settled = layout is COMMON or (field == "source_type" and layout.platform)
        settled = settled or (layout.form and field in ("text", "title"))  # one answer among others
        if not settled and not (field in layout.fields and usable(layout.fields[field])):
            sources[field] = sources.get(field, []) + usable(listed)
    return sources


def chosen_in(present: Sequence[str], columns: ColumnNames) -> dict[str, list[str]]:
    """The user's names that this table has, as it spells them. An empty name leaves a field out of every table."""
    spelling = {key(column): column for column in reversed(present)} | {"": ""}
    found = {
        field: [
            name if name in present else spelling[key(name)]
            for name in names_for(columns, field)
            if key(name) in spelling
        ]
        for field in columns.keys() - {"header"}
    }
    return {field: names for field, names in found.items() if names}


def of_kind(kind: str, present: Sequence[str]) -> Plan:
    """For a table whose columns are the fields themselves."""
    return Plan(Layout(kind, "", {}, kind), {field: only(field) for field in present})


def fit(present: Sequence[str], chosen: Mapping[str, Sequence[str]], *, sampled: bool = False) -> Plan:
    """Pick the layout for these columns. If they were `sampled`, rare ones may turn up that are not among them."""
    spelling = {key(column): column for column in reversed(present)}
    layout = next((row for row in LAYOUTS if all(key(mark) in spelling for mark in row.marks.split())), COMMON)
    plan = Plan(layout, _layout_sources(layout, spelling, sampled))
    understood = plan.understood(present)
    if chosen.get("time") == [""]:
        plan.sources.pop("date", None)
    for field, (column, *_) in chosen.items():
        # To name a column that was understood anyway changes nothing, and so keeps the layout's alternatives.
        if field in FIELDS and column != understood.get(field):
            plan.sources[field] = only(column)
    return plan
