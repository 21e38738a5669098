"""Which incident a stream is about, and which posts are about another."""

import polars as pl
import pytest

from crisisbrief.claims.incident import identify

FIRE = [
    "#MarlowFire is moving toward Ashby",
    "The Marlow Fire has jumped the ridge above Ashby",
    "Smoke from the Marlow fire is thick in Ashby",
    "Crews say the Marlow Fire is 900 acres",
    "Stay safe #marlowfire",
    "The Quince Fire has burned 80,000 acres",
]
TYPHOON = [
    "Typhoon Korra (Luming) makes landfall",
    "Typhoon Korra floods the coast",
    "Typhoon Korra weakens over the hills",
    "Typhoon Luming leaves towns without power",
    "Remember what Typhoon Odessa did here",
    "Typhoon Pounds Coast As Thousands Flee",
]
QUAKE = [
    f"Ecuador earthquake: {news}" for news in ("walls down", "roads cut", "rescuers arrive", "aftershock felt")
] * 3


def incident(texts, title=None):
    """With the hazard that the reader would find in these texts."""
    read = {name: 1.0 for name, known in (("fire", FIRE), ("cyclone", TYPHOON), ("quake", QUAKE)) if texts is known}
    passages = pl.DataFrame({"text": texts, "first": pl.Series([None] * len(texts), dtype=pl.Datetime)})
    return identify(passages, title, None, read)


@pytest.mark.parametrize(
    ("texts", "title", "hazard"),
    [
        (FIRE, "Marlow Fire", "wildfire"),
        (TYPHOON, "Typhoon Korra", "hurricane"),
        (QUAKE, "Ecuador earthquake", "earthquake"),
    ],
)
def test_the_main_incident_is_inferred(texts, title, hazard):
    found = incident(texts)
    assert (found.title, found.hazard, found.inferred) == (title, hazard, True)


def test_a_few_borrowed_words_name_no_kind_of_disaster():
    haze = ["The haze over Singapore is thick today"] * 46 + ["Haze in Singapore comes from a forest fire"] * 4
    found = incident(haze)
    assert (found.title, found.hazard) == ("Singapore incident", "general")


def test_posts_about_nothing_give_no_invented_name():
    found = incident(["lunch was good", "see you later"])
    assert (found.title, found.hazard) == ("Unnamed incident", "general")


@pytest.mark.parametrize(
    ("texts", "title", "text", "unrelated"),
    [
        (FIRE, "Marlow Wildfire 2031", "Quince fire now 90,000 acres", True),
        (FIRE, "Marlow Wildfire 2031", "The 2019 wildfire destroyed the school", True),
        (FIRE, "Marlow Wildfire 2031", "The shelter filled on Thursday night.", False),
        (FIRE, "Marlow Wildfire 2031", "#MarlowFire 900 acres, #QuinceFire 80,000", False),
        (FIRE, "Marlow Wildfire 2031", "The Ashby Fire Department asks people to leave", False),
        (FIRE, "Marlow Wildfire 2031", "Quince is trapped by the fire on Mill Road", False),
        (FIRE, "Marlow Wildfire 2031", "MARLOW #ResidentialStructureFire woman cannot walk", False),
        (FIRE, "Oregon Wildfires 2031", "Quince fire now 90,000 acres", False),
        (TYPHOON, "Typhoon Korra", "Typhoon Luming cuts the coast road", False),
        (TYPHOON, "Typhoon Luming", "Typhoon Korra cuts the coast road", False),
        (TYPHOON, "Typhoon Korra", "Typhoon pounds coast, three dead", False),
        (TYPHOON, "Typhoon Korra", "Typhoon Odessa killed hundreds", True),
        (QUAKE, "Equador earthquake", "Earthquake in Japan kills nine", True),
        (QUAKE, "Equador earthquake", "Earthquake in Ecuador kills nine", False),
        (QUAKE, "Equador earthquake", "Japan sends rescuers and tents", False),
    ],
)
def test_only_what_is_plainly_about_another_incident_is_unrelated(texts, title, text, unrelated):
    assert incident(texts, title).unrelated(pl.Series([text])).to_list() == [unrelated]


def test_a_title_is_not_a_pattern():
    assert incident(FIRE, "(Marlow* [fire \\").unrelated(pl.Series(["#MarlowFire grows"])).to_list() == [False]
