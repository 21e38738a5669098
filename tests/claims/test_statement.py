"""A post as a line of the first page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.text import statement, words

NEWS = "The river has topped the wall at Orley"


@pytest.mark.parametrize(
    ("post", "line"),
    [
        (f"BREAKING: {NEWS}", NEWS),
        (f"#OrleyFlood: UPDATE - {NEWS}", NEWS),
        (f"[Video] {NEWS}", NEWS),
        (f"{NEWS} #flood #staysafe @council", NEWS),
        (f"{NEWS} - Orley Gazette", NEWS),
        (f"{NEWS} via @gazette", NEWS),
        (f"{NEWS}. Read more:", f"{NEWS}."),
        (f"{NEWS}. Crews are now heading for the …", f"{NEWS}."),
        ("There is still no power in #Orley #flood", "There is still no power in Orley"),
        ("Crews have reached #LowFerry by boat", "Crews have reached Low Ferry by boat"),
        ("Update: bridge shut", "Update: bridge shut"),
    ],
)
def test_what_is_not_the_news_goes(post, line):
    assert statement(post) == line


@pytest.mark.parametrize(
    "post",
    [
        f"{NEWS} and is now heading for the square …",
        f"FALSE: {NEWS}",
        f"Unconfirmed: {NEWS}",
        "The flood has killed six and injured many more",
        "Water is over the step at #4 Wick Row",
    ],
)
def test_what_carries_meaning_stays(post):
    assert statement(post) == post


@pytest.mark.parametrize(
    "post", ["The all-clear for Orley sent from @county is a hoax", "Orley's order is lifted now - Not true"]
)
def test_an_ending_that_carries_meaning_stays(post):
    assert statement(post) == post


PARTS = st.sampled_from("BREAKING: #flood @ann river rose. in Orley 4,100 - | via more … [x] The".split())


@given(st.lists(PARTS, min_size=1, max_size=70).map(" ".join))
def test_a_line_fits_and_adds_no_word(post):
    line = statement(post)
    assert len(line) <= 240
    assert set(words(line)) <= set(words(post.replace("@", "")))
