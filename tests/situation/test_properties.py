"""What holds of the ledger for any stream. The streams are drawn from seeds."""

import random
from datetime import datetime

import msgspec
import pytest
from scripted_reader import ScriptedReader

from crisisbrief import Stream
from crisisbrief.claims.labels import GROUPS, STATES
from crisisbrief.text import words

OPENINGS = ["Update:", "Just in:", "{by Police} say", "{by The county} reports", "Tonight:", "On the radio,"]
SUBJECTS = {
    "evac": ["Penrose", "Oak Hill"],
    "shelter": ["Ashby High School", "Ashby HS"],
    "road": ["Highway 41", "SR-41", "Mill Road"],
    "service": ["Brook Airport"],
}


def line(rng):
    stance = rng.choice([""] * 9 + ["/feared", "/rumour", "/denied", "/past", "/joke", "/part"])
    count, state = rng.choice(["dead", "missing", "evacuated", "outage"]), rng.choice(STATES)
    address = f"{{addr {rng.randint(1, 4)} Tern Street}}"
    counted = f"{{{count}{stance} {rng.choice([3, 5, 8, 40])}}} {count} {stance[1:]}"
    subject = rng.choice(SUBJECTS[state.partition(".")[0]])
    header, text = rng.choice(
        [
            ("3 toll fire", counted),
            ("3 toll fire", f"{counted} in {{at {rng.choice(SUBJECTS['evac'])}}}"),
            *[("3 evacuation fire", f"{{{state}{stance} {subject}}} is {' '.join(words(state + stance))}")] * 2,
            ("2 need - call=trapped", f"people are stuck at {address}"),
            ("2 rescue - safe", f"all are out of {address}"),
            (f"2 need fire {(group := rng.choice(GROUPS))}", f"help is short for the {group}"),
        ]
    )
    private = rng.random() < 0.3
    return f"{header}{' me' * private} | {'omg' if private else rng.choice(OPENINGS)} {text} #MarlowFire"


@pytest.fixture(params=range(5))
def given(request, written):
    """Three days of posts, with copies, and with some posts at the same moment."""
    rng = random.Random(request.param)
    lines = [line(rng) for _ in range(45)]
    return written(*((rng.randrange(1, 72), each) for each in lines + rng.choices(lines, k=15)))


def stream(*batches):
    made = Stream(timezone="UTC", reader=ScriptedReader())
    for batch in batches:
        made.add(batch)
    return made


def report(made, **options):
    return made.analyse(title="Marlow Fire", hazard="wildfire", **options).report()


def standing(period):
    """The ledger's views, apart from whether a line is of an earlier period."""

    def plain(value):
        if isinstance(value, dict):
            return {name: plain(each) for name, each in value.items() if name != "carried"}
        return list(map(plain, value)) if isinstance(value, tuple | list) else value

    views = ("figures", "parts", "feared", "statuses", "leads")
    return {name: plain(msgspec.to_builtins(getattr(period, name))) for name in views}


def test_the_order_of_the_input_changes_nothing(given):
    shuffled = random.Random(0).sample(given, len(given))
    assert report(stream(shuffled)).render("json") == report(stream(given)).render("json")


def test_adding_posts_in_two_steps_equals_one(given):
    grown = stream(given[30:])
    report(grown)
    assert report(grown.add(given[:40])).render("json") == report(stream(given)).render("json")


def test_every_citation_resolves_and_every_quotation_is_of_its_first_source(given):
    whole, posts = report(stream(given)), {post["id"]: post for post in given}
    for period in whole.periods:
        cited = {source for entry in period.entries() for source in entry.sources}
        assert all(datetime.fromisoformat(posts[source]["time"]) < period.end for source in cited)
        for entry in (*period.figures, *period.parts, *period.feared, *period.statuses, *period.leads):
            assert set(words(entry.text)) <= set(words(posts[entry.sources[0]]["text"]))
    entries = [entry for part in (*whole.periods, whole.overview) for entry in part.entries()]
    assert {entry.sources[0] for entry in entries} <= set(whole.posts) <= set(posts)


def test_the_last_period_is_the_same_for_any_period(given):
    made = stream(given)
    day, *others = (standing(report(made, period=period).periods[-1]) for period in ("day", "all", "12h"))
    assert day["figures"] and day["statuses"] and day["leads"]
    assert others == [day, day]


def test_a_report_as_of_a_time_knows_only_the_posts_up_to_it(given):
    moment = given[0]["time"]
    earlier = [post for post in given if post["time"] <= moment]
    then, alone = report(stream(given), as_of=moment), report(stream(earlier))
    assert (then.periods, then.overview) == (alone.periods, alone.overview)
    assert then.overview.as_of == datetime.fromisoformat(moment)
    assert then.tally.skipped.get("later than --as-of", 0) == len(given) - len(earlier)


def test_a_part_is_below_its_total_and_keys_are_distinct(given):
    for period in report(stream(given)).periods:
        totals = {figure.label: figure.value for figure in period.figures}
        assert all(part.scope and part.value < totals[part.label] for part in period.parts)
        keys = [entry.key for entry in (*period.figures, *period.statuses, *period.leads)]
        assert len(set(keys)) == len(keys)
