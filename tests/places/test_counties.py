"""Quiet counties, on a small file in CDC's layout with made-up ranks."""

import pytest

import crisisbrief
from crisisbrief.errors import CrisisbriefError
from crisisbrief.situation.counties import read_counties

HEADER = "\ufeffFIPS,LOCATION,AREA_SQMI,E_TOTPOP,RPL_THEMES\n"
ROWS = """\
1097,"Mobile County, Alabama",1229,410000,0.9
1003,"Baldwin County, Alabama",1590,230000,0.3
1129,"Washington County, Alabama",1080,15000,0.8
28039,"George County, Mississippi",479,24000,0.95
28059,"Jackson County, Mississippi",723,140000,-999
1089,"Madison County, Alabama",802,390000,0.99
"""
GULF = [
    *(f"Storm surge has flooded {n} streets in Prichard, Alabama" for n in range(2, 8)),
    *(f"Crews report {n} homes damaged in Saraland by the hurricane" for n in range(2, 8)),
    *(f"About {n}00 people are without power in Citronelle" for n in range(2, 8)),
    "One tree is down in Lucedale",
]


@pytest.fixture
def svi(tmp_path):
    (tmp_path / "centres.csv").write_text("fips,lat\n01001,32.5\n")
    (tmp_path / "svi.csv").write_text(HEADER + ROWS, encoding="utf-8")
    return tmp_path / "svi.csv"


def report(posts, svi):
    return crisisbrief.report(posts, title="Storm", hazard="hurricane", svi=svi, facts=2)


def test_vulnerable_counties_nearby_with_few_posts_are_listed(posts, svi):
    quiet = report(posts(*GULF), svi.parent).quiet_counties
    assert [(county.fips, county.name, county.posts) for county in quiet] == [
        ("28039", "George County", 1),
        ("01129", "Washington County", 0),
    ]


def test_reposts_and_coordinates_count_as_word_from_a_county(posts, svi):
    sent = [{"id": f"c{n}", "text": f"we are fine, day {n}", "lat": 31.46, "lon": -88.25} for n in range(3)]
    assert report(posts(*GULF, GULF[-1], GULF[-1]) + sent, svi).quiet_counties == ()


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["Flooding in Cebu, Philippines", "Rescue in Tacloban", "Roofs gone in Ormoc"], "outside the United States"),
        (["the water is rising", "we need a boat"], "too few towns"),
        (["Flooding in Eugene, Oregon", "Rescue in Corvallis, Oregon", "Boats in Eugene"], "file for Oregon"),
    ],
)
def test_an_area_that_cannot_be_checked_is_not_reported_as_all_clear(posts, svi, texts, cause):
    result = report(posts(*texts), svi)
    assert result.quiet_counties is None
    assert any(cause in notice for notice in result.notices)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("fips,lat\n1,2\n", "no column FIPS"),
        (HEADER + '1001020100,"Tract 201; Autauga County; Alabama",3,1900,0.4\n', "tracts"),
        (HEADER + '1001,"Autauga County, Alabama",594,many,0.4\n', "damaged"),
        ("", "svi.csv"),
    ],
)
def test_a_wrong_file_is_refused(svi, content, cause):
    svi.write_text(content, encoding="utf-8")
    with pytest.raises(CrisisbriefError, match=cause):
        read_counties(svi)


def test_a_missing_file_or_an_empty_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(CrisisbriefError, match="Social Vulnerability Index"):
            read_counties(path)
