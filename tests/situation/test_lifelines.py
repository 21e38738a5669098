"""The heading that a fact stands under."""

import pytest

from crisisbrief.models.embedder import minilm
from crisisbrief.situation.lifelines import lifelines


@pytest.mark.parametrize(
    ("text", "lifeline"),
    [
        ("Residents are told to shelter in place", "Safety and Security"),
        ("A shelter for Marlow Fire evacuees has opened at the fairgrounds", "Food, Hydration, Shelter"),
        ("Two people and their dog died", "Health and Medical"),
        ("Hurricane Korra has left 30,000 homes without power", "Energy"),
        ("Nobody in Ashby can get a cell signal since the storm", "Communications"),
        ("The earthquake has cracked the bridge on the only road to Penrose", "Transportation"),
        ("A fuel spill at the flooded depot is giving off toxic fumes", "Hazardous Materials"),
        ("Sewage has got into Ashby's tap water", "Water Systems"),
        ("Trained spotter sees a tornado outbreak, fueled by the storm", "Weather"),
        ("A bake sale has raised $4,000 in donations", None),
    ],
)
def test_a_fact_stands_under_its_lifeline(text, lifeline):
    assert lifelines([text], minilm()) == [lifeline]


def test_no_facts_have_no_lifelines():
    assert lifelines([], minilm()) == []
