import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.situation.figures.claims import claims
from crisisbrief.text.amounts import amounts

ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen".split()
ONES += "seventeen eighteen nineteen".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()


def spell(number):
    for scale, word, joint in ((1000, "thousand", " "), (100, "hundred", " and ")):
        if number >= scale:
            return f"{spell(number // scale)} {word}" + (joint + spell(number % scale) if number % scale else "")
    if number < 20:
        return ONES[number]
    return TENS[number // 10 - 2] + (f"-{ONES[number % 10]}" if number % 10 else "")


def read(text):
    return [(stated.measure.label, stated.amount.value) for stated in claims(text) if not stated.hedged]


@pytest.mark.parametrize(
    ("text", "value", "upper", "qualifier"),
    [
        ("4,100", 4100, None, ""),
        ("4.100", 4100, None, ""),
        ("88 000", 88000, None, ""),
        ("1.5k", 1500, None, ""),
        ("1,2 million", 1_200_000, None, ""),
        ("3.5M", 3_500_000, None, ""),
        ("half a million", 500_000, None, ""),
        ("two dozen", 24, None, ""),
        ("at least seven", 7, None, "at least"),
        ("más de 30 mil", 30_000, None, "more than"),
        ("700+", 700, None, "more than"),
        ("100-150", 100, 150, ""),
        ("between 3 and 5", 3, 5, ""),
        ("2-3 million", 2e6, 3e6, ""),
        ("now up to 2,000", 2000, None, ""),
    ],
)
def test_numbers_as_people_write_them(text, value, upper, qualifier):
    assert [(a.value, a.upper, a.qualifier) for a in amounts(text)] == [(value, upper, qualifier)]


@pytest.mark.parametrize("text", ["at 10:45", "on 5/4/31", "$400", "I-15", "@fox5", "100,00"])
def test_times_prices_and_names_are_not_amounts(text):
    assert not list(amounts(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Quake kills 12, injures 40 in Ashby", [("Dead", 12), ("Injured", 40)]),
        ("The death toll from the 7.1 quake has risen to 58.", [("Dead", 58)]),
        ("The flood has claimed nine lives.", [("Dead", 9)]),
        ("Sube a 14 la cifra de muertos", [("Dead", 14)]),
        ("Al menos tres muertos y 25 heridos", [("Dead", 3), ("Injured", 25)]),
        ("31 structures destroyed, 8 damaged", [("Structures destroyed", 31), ("Structures damaged", 8)]),
        ("It destroyed 31 homes and damaged 8 others.", [("Structures destroyed", 31), ("Structures damaged", 8)]),
        ("40 homes damaged or destroyed", [("Structures damaged or destroyed", 40)]),
        ("Now 900 acres and 15 percent contained", [("Area burned", 900), ("Containment", 15)]),
        ("It grew from 200 acres to 900 acres", [("Area burned", 900)]),
        ("The fire is fully contained.", [("Containment", 100)]),
        ("22k customers are still without power", [("Without power", 22_000)]),
        ("6,000 people ordered to evacuate", [("Told to evacuate", 6000)]),
        ("Crews: 90 Evacuated: 2,000", [("Evacuated", 2000)]),
        ("The number of destroyed homes now tops 900", [("Structures destroyed", 900)]),
        ("Flooding forces 7,500 from their homes", [("Evacuated", 7500)]),
        ("13 of the 183 people injured have had surgery", [("Injured", 183)]),
        ("Two nurses are among 23 dead in Ashby", [("Dead", 23)]),
        ("Some 35 people, including 10 firefighters, died", [("Dead", 35)]),
        ("11 dead, including 2 killed by a falling tree", [("Dead", 11)]),
    ],
)
def test_figures_are_read_with_their_measure(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The fire killed 30 horses.",
        "Of the horses at the ranch, 25 died and 9 are unaccounted for.",
        "Is it true that 12 people died?",
        "Rumour has it that 12 people died.",
        "Reports of 12 dead are false.",
        "The storm could leave 2 million without power.",
        "Officials fear 50 people have died.",
        "100% containment expected by Friday",
        "There are not 40 dead.",
        "9,000 of Alder's 120,000 residents are under a mandatory evacuation order",
        "The fire is the same size as the city of Alder (24 sq. miles)",
        "Chefs cooked meals for 15,000 people displaced by the fire",
        "1,000 structures are threatened",
        "Another 5 bodies and 8 more homes destroyed",
        "Terminal 3 evacuated after an alarm",
        "The storm killed a 12 year old",
        "The death toll has risen to 1 …",
        "300 dead or missing",
        "Structures destroyed: 900 residential, 50 commercial",
        "13 of the 183 people were injured",
        "Three of every four deaths are from water",
        "The structure toll has risen to 189",
        "It is spreading at 80 acres a minute",
    ],
)
def test_what_is_no_figure(text):
    assert read(text) == []


@given(
    st.integers(1, 999_999),
    st.sampled_from([str, "{:,}".format, lambda n: f"{n:,}".replace(",", "."), spell]),
    st.sampled_from(
        [
            ("Dead", "Officials say {} people have died in the flood."),
            ("Dead", "Storm kills {} in Ashby"),
            ("Injured", "#AshbyFlood update: at least {} injured"),
            ("Area burned", "The fire has burned {} acres."),
            ("Structures destroyed", "Inspectors found {} homes destroyed"),
        ]
    ),
)
def test_any_number_in_any_spelling_is_read_back(number, write, frame):
    label, sentence = frame
    assert read(sentence.format(write(number))) == [(label, number)]
    assert read(sentence.format(write(number)).rstrip(".") + "?") == []


PIECES = "12 1,5 0 3.5m two hundred dead killed acres % contained homes destroyed in İ ß ſix . , - ? of to … million"


@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=4), max_size=14).map(" ".join))
def test_any_text_gives_claims_that_point_into_it(text):
    for stated in claims(text):
        assert 0 <= stated.amount.start < stated.amount.end <= len(text)
        assert stated.amount.value >= 0
