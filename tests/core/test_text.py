import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief import corpus
from crisisbrief.text import quote, sentences


def cleaned(text):
    table = pl.DataFrame({"id": ["a"], "time": [None], "source_type": [None], "text": [text]})
    return corpus.split(table).select("text", "cut").rows()


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("RT @county: RT @sheriff: Mill Rd is closed https://t.example/abc", "Mill Rd is closed"),
        ("Food &amp; water at the hall 🙏🙏 via @localnews", "Food & water at the hall"),
        ("Bridge\x1b[31m out\u202e\nnear the ford", "Bridge [31m out near the ford"),
        ("@county says the dam is holding", "@county says the dam is holding"),
        ("It is 41°C and the level is -3", "It is 41°C and the level is -3"),
        ("Gas &amp;amp; power are off at O\\'Hara\\Farm", "Gas & power are off at O'Hara Farm"),
        ("Need tents ~~~~~~~~ at the school ====", "Need tents at the school"),
        ("\u1f624 12 homes flooded", "12 homes flooded"),
        ("CityofAlder: RT AlderFire: Mill Rd is closed htt", "Mill Rd is closed"),
        ("FALSE: RT someone: the dam has failed", "FALSE: RT someone: the dam has failed"),
        ("RT 9: closed at the ford", "RT 9: closed at the ford"),
        ("I wonder...", "I wonder..."),
    ],
)
def test_cleaning_keeps_the_words_and_drops_the_rest(post, expected):
    assert cleaned(post) == [(expected, False)]


OPENING = "Crews from four counties are working the Osprey Fire tonight above the reservoir, which has now burned"


@pytest.mark.parametrize("ending", [" 4,1…", " 4,100 acr… https://t.example/a", " 1.5 mill ...", " the"])
def test_a_cut_off_post_is_marked_and_ends_in_no_half_word_or_bare_number(ending):
    assert cleaned(OPENING + ending) == [(f"{OPENING} …", True)]


HEADLINE = "Osprey Fire forces hundreds from their homes:"


@pytest.mark.parametrize(
    ("post", "ending"),
    [
        (f"RT @alder_county_news: {OPENING} through the oaks"[:140], "burned through the …"),
        (f"{HEADLINE} Crews from four counties worked through the night to hold reser", "to hold …"),
        (f"{HEADLINE} Crews from four counties worked to hold it", "to hold it"),
    ],
)
def test_a_post_that_fills_its_platforms_limit_is_cut_even_without_a_mark(post, ending):
    ((text, cut),) = cleaned(post)
    assert text.endswith(ending)
    assert cut == ending.endswith("…")


def test_a_quotation_stops_before_a_clause_that_it_cannot_finish():
    assert quote(f"{OPENING} eight barns, where nearly five hundred horses lived", 135) == f"{OPENING} eight barns …"
    assert quote("Homes are flooded in Zone A and in up to …") == "Homes are flooded in Zone A …"


def test_a_long_article_becomes_sentences_and_only_the_last_can_be_cut():
    article = " ".join(f"Shelter number {n} opened on W. Alder Rd. near the old mill." for n in range(9))
    pieces = cleaned(f"{article} More are expec…")
    assert pieces[0] == ("Shelter number 0 opened on W. Alder Rd. near the old mill.", False)
    assert [cut for _, cut in pieces] == [False] * 9 + [True]


@pytest.mark.parametrize(
    "parts",
    [
        ["Leave W. Lilac Rd. South of Hwy. 76 now.", "Gov. Reyes spoke at 5 p.m. Tuesday."],
        ["It closed at Elm St.", "The U.S. Forest Service agreed."],
        ['"Is it safe?"', "Nobody knew!", "3.5 inches fell."],
    ],
)
def test_sentences_end_only_where_they_end(parts):
    assert sentences(" ".join(parts)) == parts


WORDS = st.sampled_from(
    ["Roads", "closed.", "4,100", "1.5", "million", "acres", "the", "evacuation", "W.", "No!", "ñandú"]
)


@given(st.lists(WORDS, min_size=1, max_size=120), st.floats(0, 1))
def test_a_quotation_fits_splits_no_word_and_marks_what_it_leaves_out(words, share):
    text = " ".join(words)
    quotation = quote(text, around=int(share * (len(text) - 1)))
    kept = quotation.strip("… ")
    assert len(quotation) <= 200
    assert re.search(rf"(?<!\S){re.escape(kept)}(?!\S)", text)
    assert text.startswith(kept) or quotation.startswith("…")
    assert text.endswith(kept) or (quotation.endswith("…") and not kept[-1].isdigit())


def test_a_quotation_holds_the_part_that_was_asked_for():
    text = "The weather was calm for most of the day. " * 6 + "Two people are trapped at 14 Alder Lane."
    assert quote(text, around=text.index("trapped")) == "… Two people are trapped at 14 Alder Lane."


def test_a_message_desks_bookkeeping_is_not_quoted():
    message = "english:  \t\nWe need water at Mill Road -- Category: 2b. Water shortage\n"
    message += "Time: 2031-05-04 10:00:32\ntype:\t actionable"
    storm = "Category: 4 hurricane at landfall. Time: 10:30"
    assert cleaned(message) + cleaned(storm) == [("We need water at Mill Road", False), (storm, False)]


@pytest.mark.parametrize(
    ("opening", "kept"),
    [("The evacuation order for Ashby …", False), ("Mill Road, Kiln Avenue …", True), ("At 9 pm …", True)],
)
def test_a_headline_loses_a_cut_off_opening_that_adds_nothing(opening, kept):
    headline = "Evacuation order widened in Ashby as the river keeps rising"
    assert quote(f"{headline}: {opening}") == (f"{headline}: {opening}" if kept else f"{headline} …")
