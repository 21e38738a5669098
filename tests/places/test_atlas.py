"""Finding names, and pinning them only where that is safe."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.tagging.places import Atlas, towns_in
from crisisbrief.tagging.places.gazetteer import distances, points
from crisisbrief.tagging.places.names import key, keys

COAST = [
    "Water is rising in Wilmington and in Leland",
    "Crews are heading to Wilmington from Raleigh",
    "Roads are cut in Pender County, North Carolina",
    "A shelter is open in Burgaw, NC",
    "No power in Leland or in Burgaw since Hurricane Florence came ashore",
    "Hurricane Florence is slowing over North Carolina",
]


def atlas(texts=(), title="Incident", spots=(), memory=None):
    passages = pl.DataFrame({"text": pl.Series(texts, dtype=pl.String)}).with_columns(topical=1.0, unrelated=False)
    posts = pl.DataFrame(list(spots), schema={"lat": pl.Float64, "lon": pl.Float64}, orient="row")
    return Atlas(passages, posts, title, memory)


def pin(found, text):
    place = found.places(text)[0]
    return None if place.lat is None else pytest.approx((place.lat, place.lon), abs=0.1)


@pytest.fixture(scope="module")
def coast():
    return atlas(COAST, "Hurricane Florence")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Boats needed in Burgaw and #NewBern", ["Burgaw", "NewBern"]),
        ("Curfew across NC and S.C. tonight", ["NC", "S.C."]),
        ("I-40 and Hwy 17 are shut at W. Alder Rd", ["I-40", "Hwy 17", "W. Alder Rd"]),
        ("Cots at Quillfeather Middle School Tansy Hospital", ["Quillfeather Middle School", "Tansy Hospital"]),
        ("Flooding Closes Old Tansy Road After Levee Breaks", ["Old Tansy Road"]),
        ("Warning for Duplin, Onslow and New Hanover counties", ["Duplin", "Onslow", "New Hanover"]),
        ("Two families are cut off near Quorvale", ["Quorvale"]),
        ("Wilmington's port is shut, and wilmington is dark", ["Wilmington"]),
        ("Hurricane Florence weakens but Florence is still a danger", []),
        ("Curfews in North and South Carolina", ["South Carolina"]),
        ("Rain in Florence, SC", ["Florence", "SC"]),
        ("Gov. Wallace and Dana Wilson thanked the Red Cross", []),
        ("Hope you are OK. Go to the evacuation center or a high school", []),
        ("PLEASE HELP US OR CALL ME IN THE MORNING, WE NEED TO GO", []),
        ("Thanks @Wilmington, as read in the Charlotte Observer", []),
    ],
)
def test_names(coast, text, names):
    assert [place.name for place in coast.places(text)] == names


def test_a_name_means_its_namesake_near_the_incident(coast):
    inland = atlas(["Fire in Wilmington, Delaware", "Smoke in Newark and in Claymont, Delaware", "Closed in Elsmere"])
    assert pin(coast, "Trees down in Wilmington") == (34.23, -77.94)
    assert pin(inland, "Trees down in Wilmington") == (39.75, -75.55)


@pytest.mark.parametrize(
    "text",
    [
        "Trucks are loading in Wilmington, Ohio",  # another Wilmington
        "Thinking of you in Tokyo",  # far away
        "Volunteers gather in Dallas",  # North Carolina has a small one
        "All of North Carolina",  # too wide for a point
        "Water on Wilmington Road",  # the road may be anywhere
        "Two families are cut off near Quorvale",
    ],
)
def test_an_uncertain_place_has_no_coordinates(coast, text):
    assert pin(coast, text) is None


def test_without_an_area_nothing_is_pinned():
    assert pin(atlas(["the river is rising"]), "Flooding in Springfield") is None
    assert pin(atlas(), "Flooding in Springfield") is None


def test_the_title_or_coordinates_can_tell_the_area():
    assert pin(atlas(title="Flood in Springfield, Illinois"), "Water in Springfield") == (39.80, -89.64)
    assert pin(atlas(spots=[(42.10, -72.59)] * 5), "Water in Springfield") == (42.10, -72.59)


def test_a_much_named_neighbourhood_is_not_pinned_at_a_distant_namesake():
    foothills = atlas(["Fire in Grass Valley, California", "Smoke in Nevada City", "Flames in Cedar Ridge"] * 5)
    assert pin(foothills, "Homes lost in Grass Valley") == (39.22, -121.06)
    assert pin(foothills, "Homes lost in Cedar Ridge") is None


def test_a_shared_memory_follows_what_the_stream_learns():
    memory, text = {}, "Quorvale has no water"
    assert atlas(COAST, memory=memory).places(text) == ()
    grown = atlas([*COAST, "Boats in Quorvale", "Mud in Quorvale"], memory=memory)
    assert [place.name for place in grown.places(text)] == ["Quorvale"]


def test_a_longer_name_is_not_pinned_at_its_first_word():
    hills = atlas(["Damage in Amatrice, Italy", "Tents in Amatrice and in Pescara", "Shocks in Norcia, Italy"])
    [place] = hills.places("A wall fell in Pescara del Quorvo")
    assert (place.name, place.lat) == ("Pescara del Quorvo", None)


WORDS = "in of St. Ft Lake Road county counties and de del Wilmington NC, #Leland @x 40th I-95 É İ … . , \n".split(" ")


@given(st.one_of(st.text(), st.lists(st.sampled_from(WORDS)).map(" ".join)))
def test_every_name_is_quoted_from_the_text(coast, text):
    assert all(place.name and place.name in text for place in coast.places(text))


@given(st.lists(st.sampled_from([*WORDS[:-1], "Sainte", "Mt.", "Co.", "São"])).map(" ".join))
def test_keys_agree_in_python_and_polars(name):
    assert pl.select(keys(pl.lit(name))).item() == key(name)


def test_distance_against_a_known_one():
    london, paris = points([51.507], [-0.128]), points([48.857], [2.352])
    assert distances(london, paris).item() == pytest.approx(344, abs=1)


def test_largest_towns_in_a_box():
    assert [town.name for town in towns_in(32.55, -117.4, 33.4, -116.8, count=2)] == ["San Diego", "Chula Vista"]
    across = {town.name for town in towns_in(-22, 177, -13, -171, count=12)}
    assert {"Suva", "Apia"} <= across


@pytest.mark.parametrize(
    "text",
    [
        "A brush fire is burning near Leland, Miss. tonight",
        "Homes on leland st are flooded",
        "BURGAW: the agency has raised its warning",
        "Storms are likely in southern Mississippi Counties",
    ],
)
def test_a_namesake_gets_no_pin(coast, text):
    assert all(place.lat is None for place in coast.places(text))
