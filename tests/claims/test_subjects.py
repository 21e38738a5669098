"""Which spellings get one key."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.claims.subjects import Subjects


def are_one(family, one, other):
    subjects = Subjects()
    return subjects.key(family, one) == subjects.key(family, other)


@pytest.mark.parametrize(
    ("family", "one", "other"),
    [
        ("shelter", "Brook Rec Ctr", "Brook Park and Recreation Center"),
        ("shelter", "Brook shelter", "Brook Recreation Center"),
        ("shelter", "Ashby HS", "Ashby High School"),
        ("shelter", "Tolliver Fairground", "the Tolliver County Fairgrounds"),
        ("service", "Brook Intl Airport", "Brook airport"),
        ("evac", "PENROSE", "the town of Penrose"),
        ("evac", "OakHill", "Oak Hills"),
        ("evac", "Ft. Ashby", "Fort Ashby"),
        ("evac", "Peñasco", "Penasco"),
        ("road", "Snow’s Ford Bridge", "Snows Ford bridge"),
        ("road", "I-330", "330 Freeway"),
        ("road", "Hwy 76", "SR-76"),
        ("road", "Mill Rd.", "Mill Road"),
        ("road", "طريق الواحة الشرقى", "طريق واحه الشرقي"),
        ("service", "بالكلية الأهلية", "كلية الاهلية"),
    ],
)
def test_spellings_of_one_subject_meet(family, one, other):
    assert are_one(family, one, other)
    assert are_one(family, other, one)


@pytest.mark.parametrize(
    ("family", "one", "other"),
    [
        ("shelter", "Brook High School", "Brook Middle School"),
        ("shelter", "Brook High School", "Brook West High School"),
        ("shelter", "Brook High School", "Brook Church"),
        ("service", "Brook Airport", "Brook Hospital"),
        ("evac", "Penrose", "Penrose Beach"),
        ("evac", "Zone 1", "Zone 12"),
        ("evac", "Zone N", "Zone S"),
        ("evac", "North of Mill Rd, south of Hwy 9", "South of Mill Rd, north of Hwy 9"),
        ("road", "Old Highway 41", "Highway 41"),
        ("road", "Highway 41", "Highway 4"),
        ("road", "Mill Street", "Mill Avenue"),
    ],
)
def test_different_subjects_stay_apart(family, one, other):
    assert not are_one(family, one, other)
    assert not are_one(family, other, one)


@pytest.mark.parametrize(("family", "one", "other"), [("road", "M5", "A5"), ("evac", "रामपुर", "रीमापार")])
def test_one_letter_tells_subjects_apart(family, one, other):
    assert not are_one(family, one, other)


NAMES = st.lists(st.sampled_from("Brook West High School HS the of 41 Hwy Rd Old St. é -".split()), min_size=1)


@given(st.sampled_from(["evac", "shelter", "road", "service"]), st.lists(NAMES.map(" ".join) | st.text(min_size=1)))
def test_a_key_stays_the_same_as_more_names_come(family, names):
    subjects = Subjects()
    first = [subjects.key(family, name) for name in names]
    assert [subjects.key(family, name) for name in names] == first
