"""A fictional two-day report with something in every section, and one in which every text is hostile."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from msgspec import Struct
from msgspec.structs import replace

from crisisbrief.records import (
    TOPICS,
    Claim,
    County,
    Development,
    Edge,
    Entry,
    Fact,
    Figure,
    Gap,
    Graph,
    GroupReport,
    GroupSection,
    Language,
    Lead,
    Node,
    Overview,
    Period,
    Place,
    Post,
    Report,
    Status,
    Tally,
)

START = datetime(2031, 5, 4, 4, tzinfo=UTC)  # midnight in New York
NEW_BERN = Place(name="New Bern", lat=35.108, lon=-77.044)
HAVELOCK = Place(name="Havelock", lat=34.879, lon=-76.901)
HOSTILE = (
    '=HYPERLINK("http://a.test") </style></script><script>window.hit=1</script><img src=x onerror="window.hit=1"> '
    "[link](javascript:hit()) **bold** `code` | &lt; \x1b[2J\x1b]0;t\x07\x9b1m\x00\r\n# heading \u202eمرحبا\u2066\uffff"
)


def at(hours):
    return START + timedelta(hours=hours)


@pytest.fixture(scope="session")
def rich():
    posts = {}

    def said(id, hours, text, copies=0, **fields):
        posts[id] = Post(id=id, text=text, time=at(hours), **{"source_type": "Twitter"} | fields)
        others = [f"{id}-copy{n}" for n in range(copies)]
        posts.update({other: replace(posts[id], id=other) for other in others[:9]})
        return {"text": text, "sources": (id, *others), "time": at(hours)}

    roof = Lead(
        **said(
            "roof",
            20,
            "Two people on a roof in Havelock, call Dana 252-555-0142 or @dana_w88",
            author="dana_w88",
            url="https://twitter.com/dana_w88/status/77",
            lat=34.9,
            lon=-76.93,
        ),
        need="trapped",
        urgency=0.9,
        places=(HAVELOCK,),
        groups=("elderly",),
    )
    more_leads = [
        Lead(**said(f"lead{n}", 30 + n, f"Family {n} has no drinking water"), need="water", urgency=0.5)
        for n in range(7)
    ]
    two = Claim(**said("two", 9, "Two have died in the flood"), value=2, display="2")
    five = Claim(**said("five", 33, "The flood has killed five", 14, source_type="News"), value=5, display="5")
    nine = Claim(**said("nine", 34, "Nine dead, a caller says"), value=9, display="9")
    was_open = Status(
        **said("open", 8, "Elm School shelter is open"), kind="shelter", subject="Elm School", status="open"
    )
    bridge = {"kind": "road", "subject": "Mill Bridge"}
    nobody = GroupSection(text="No reports found.", sources=(), group="homeless", label="Homeless people")
    first = Period(
        start=at(0),
        end=at(24),
        posts=400,
        facts=(Fact(**said("levee", 6, "The levee at Cole Creek has failed"), importance=1.0, section="new"),),
        leads=(roof,),
        figures=(
            Figure(text=two.text, sources=two.sources, time=two.time, value=2, display="2", kind="dead", label="Dead"),
        ),
        statuses=(was_open,),
        groups=(nobody,),
        graph=Graph(
            (Node(id="g", name="Older adults", kind="group"), Node(id="r", name="shelter", kind="resource")),
            (Edge("r", "g", 1.0),),
        ),
    )
    second = Period(
        start=at(24),
        end=at(48),
        posts=1234,
        facts=(
            Fact(
                **said("crest", 38, "The river crested at 19 feet in New Bern", url="https://news.example/a_(b)"),
                importance=1.0,
                section="new",
                places=(NEW_BERN, Place(name="Springfield")),
            ),
            Fact(
                **said("line", 39, "For shelter, call the county hotline at 252-555-0100. Updates: @CravenCounty"),
                importance=0.8,
                lifeline="Food, Hydration, Shelter",
            ),
            Fact(
                **said("rain", 40, "More rain is due"),
                importance=0.6,
                lifeline="Weather",
                generated=True,
                mark="pinned",
            ),
            Fact(**said("doubt", 41, "Sharks seen on Main Street"), importance=0.1, section=None),
        ),
        leads=(replace(roof, carried=True), *more_leads),
        figures=(
            Figure(
                text=five.text,
                sources=five.sources,
                time=five.time,
                value=5,
                display="5",
                kind="dead",
                label="Dead",
                trend="rising",
                history=(two, five),
                rivals=(nine,),
            ),
        ),
        statuses=(
            replace(was_open, **said("full", 35, "Elm School shelter is full"), status="full", others=(was_open,)),
            Status(
                **said("shut", 36, "Mill Bridge is closed"),
                **bridge,
                status="closed",
                conflicting=True,
                others=(Status(**said("clear", 36, "Mill Bridge is open"), **bridge, status="open"),),
            ),
        ),
        groups=(
            replace(nobody, follow_up=Entry(**said("camp", 31, "The river camp flooded. Was anyone in it?"))),
            GroupSection(
                text="1 post.",
                sources=("home",),
                group="elderly",
                label="Older adults",
                posts=1,
                reports=(
                    GroupReport(
                        **said("home", 37, "Oak Manor needs buses, write to j.roe@example.org", source_type="Facebook"),
                        who="nursing home residents",
                        needs=("transport",),
                    ),
                ),
            ),
        ),
        languages=(Language(code="es", name="Spanish", posts=12, shown=(Entry(**said("es", 32, "Hierva el agua")),)),),
        gaps=(Gap(text="Are hospitals working?", query="hospitals"),),
        notices=("2 model calls failed.",),
        graph=Graph(
            (
                Node(id="g", name="Older adults", kind="group", mentions=3, sources=("home",)),
                Node(id="r", name="shelter", kind="resource"),
                Node(id="entity:@dana_w88", name="@dana_w88", kind="entity", community=0),
            ),
            (Edge("g", "r", 2.25), Edge("g", "entity:@dana_w88", 1.0)),
        ),
    )
    return Report(
        title="Cole Creek flood",
        title_inferred=True,
        hazard="flood",
        method="brief",
        timezone="America/New_York",
        tally=Tally(read=1634, merged=210, skipped={"without text": 3}),
        periods=(first, second),
        volume=tuple((at(hour), 10 + hour) for hour in range(48)),
        quiet_counties=(
            County(name="Reed County", state="NC", fips="37999", vulnerability=0.93, population=9100, posts=0),
        ),
        notices=("These posts are fictional.",),
        posts=posts,
    )


@pytest.fixture(scope="session")
def crowded(rich):
    """`rich` with an overview, and more of everything than a page can hold."""
    posts, draw = dict(rich.posts), random.Random(5)
    vocabulary = (
        "river crews district hospital residents supplies warned flooded the of and in to by army opened".split()
    )

    def said(id, hours, opening, length=0):
        text = " ".join([opening, *draw.choices(vocabulary, k=length)]) + "."
        posts[id] = Post(id=id, text=text, time=at(hours), source_type="News", url=f"https://news.example/{id}")
        return {"text": text, "sources": (id,), "time": at(hours)}

    def figure(kind, value, scope="", **fields):
        quoted = said(f"{kind}{value}", 40, f"{value} {kind}", 8)
        return Figure(**quoted, kind=kind, label=kind.title(), value=value, display=f"{value:,}", scope=scope, **fields)

    def statuses(kind, status, name, many, **fields):
        subjects = (f"{name} {n}" for n in range(many))
        return [
            Status(**said(s.replace(" ", "-"), 30, f"{s} {status}", 6), kind=kind, subject=s, status=status, **fields)
            for s in subjects
        ]

    leads = [
        Lead(
            **said(f"call{n}", 41, f"Call {n}: " + "please help us " * 9 + f"at {n} Quay Street"),
            need="trapped",
            urgency=1 - n / 100,
            places=((HAVELOCK, NEW_BERN)[n % 2],),
            address=f"{n} Quay Street",
            people="three people",
            old=n >= 30,
        )
        for n in range(40)
    ]
    earlier, latest = rich.periods
    latest = replace(
        latest,
        leads=tuple(leads),
        figures=(
            replace(latest.figures[0], speaker="the coroner"),
            figure("sheltered", 800),
            figure("affected", 52000),
            figure("evacuated", 4100, speaker="county officials"),
        ),
        parts=(figure("dead", 3, "Havelock"), figure("dead", 2, "New Bern"), figure("injured", 7, "Havelock")),
        feared=(figure("dead", 40),),
        statuses=(
            *statuses("evacuation", "lifted", "Upper Ward", 2),
            *statuses("evacuation", "order", "Zone", 23),
            *statuses("evacuation", "order", "Old Town", 4, old=True),
            *statuses("evacuation", "shelter in place", "Dock", 1),
            *statuses("shelter", "open", "School", 19),
            *statuses("service", "down", "Grid", 2),
        ),
    )
    developments = (
        Development(
            **said(f"event{n}", n % 47, f"Event{n}", 10 + n % 14),
            topic=TOPICS[n // 7],
            importance=n * 37 % 60,
            new=n % 47 >= 40,
        )
        for n in range(60)
    )
    overview = Overview(
        as_of=at(47.5),
        summary=(
            Entry(text="Floods struck New Bern and Havelock on 4 May.", sources=("levee", "crest")),
            Entry(text="Five people are dead and 4,100 have been evacuated.", sources=("five", "evacuated4100")),
        ),
        developments=tuple(developments),
        groups=latest.groups,
        unnamed={"road": Entry(**said("roads", 20, "Many ways into town are under water"))},
    )
    return replace(rich, periods=(earlier, latest), overview=overview, posts=posts)


@pytest.fixture(scope="session")
def hostile(rich, crowded):
    ours = {"kind", "section", "lifeline", "mark", "trend", "timezone", "topic", "audience"}
    overview = replace(crowded.overview, developments=crowded.overview.developments[:2], unnamed={})
    rich = replace(rich, overview=overview)

    def spoil(value):
        if isinstance(value, str):
            return f"{HOSTILE} {value}"
        if isinstance(value, tuple):
            return tuple(map(spoil, value))
        if isinstance(value, dict):
            return {spoil(key): spoil(item) for key, item in value.items()}
        if isinstance(value, Struct):
            return replace(value, **{f: spoil(getattr(value, f)) for f in value.__struct_fields__ if f not in ours})
        return value

    report = spoil(rich)
    return replace(report, posts={id: replace(post, url="javascript:hit()") for id, post in report.posts.items()})


@pytest.fixture(scope="session")
def bare():
    """Untimed posts in which nothing was found."""
    period = Period(start=None, end=None, posts=57, facts=())
    return Report(
        title="Quiet", hazard="general", method="brief", timezone="UTC", tally=Tally(read=57), periods=(period,)
    )
