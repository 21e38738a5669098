"""The heading that a fact stands under."""

import polars as pl
import pytest

from crisisbrief.situation.lifelines import lifelines


@pytest.mark.parametrize(
    ("text", "lifeline"),
    [
        ("A powerful gale tore through the barns, killing an estimated 25 horses", None),
        ("Saturday's races are cancelled after the deaths of several horses", None),
        ("Drop-off is at 12 Reservoir Road, Crestview", None),
        ("Trained spotter sees a tornado outbreak, fueled by the storm", "Weather"),
        ("Two people and their dog died", "Health and Medical"),
        ("Residents are told to shelter in place", "Safety and Security"),
    ],
)
def test_a_lifeline_needs_a_whole_word_that_means_it(text, lifeline):
    assert lifelines(pl.Series([text])) == [lifeline]
