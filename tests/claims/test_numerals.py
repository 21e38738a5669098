"""Numbers as people write them, and a count's span as a quantity."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from crisisbrief.claims.quantities import quantity
from crisisbrief.text.amounts import amounts
from crisisbrief.text.numerals import value_of

ROUND = [digit * 10**power for power in range(2, 7) for digit in range(1, 10)]
NUMBERS = [*range(101), *ROUND, *random.Random(0).sample(range(101, 1_000_000), 200)]


# num2words drops a letter of 418 in Italian and the one of 301,000 in Turkish, and its Arabic duals read as singulars.
MISSPELT = {"it": "dicotto", "tr": "bin", "ar": "ألفا|مليونا"}


@pytest.mark.parametrize("language", "en en_IN de id es fr pt pt_BR it tr ar ja uk".split())
def test_number_words_against_num2words(language):
    spelt = {num2words(number, lang=language).replace(",", ""): number for number in NUMBERS}
    spelt = {words: n for words, n in spelt.items() if not re.search(MISSPELT.get(language, "^$"), words)}
    assert {words: value_of(words) for words in spelt} == spelt


@given(
    st.integers(0, 10**9),
    st.sampled_from(["", ",", ".", " ", "\u202f", "'"]),
    st.sampled_from(["0123456789", "٠١٢٣٤٥٦٧٨٩", "०१२३४५६७८९", "０１２３４５６７８９"]),
)
def test_digits_of_any_script_with_any_separator(number, separator, digits):
    assert value_of(f"{number:,}".replace(",", separator).translate(str.maketrans("0123456789", digits))) == number


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,20,000", 120_000),
        ("1.5k", 1500),
        ("1,2 million", 1_200_000),
        ("2.5 lakh", 250_000),
        ("half a million", 500_000),
        ("a quarter of a million", 250_000),
        ("11-15", 11),
        ("man", None),
        ("two dozen", 24),
        ("三千五百", 3500),
        ("1.2万", 12_000),
        ("डेढ़ लाख", 150_000),
        ("dalawang libo", 2000),
        ("twa mil", 3000),
        *((vague, None) for vague in ("dozens", "hundreds", "tens of thousands", "millones", "cientos", "1,23,4", "")),
    ],
)
def test_short_forms_and_vague_ones(written, value):
    assert value_of(written) == value


@given(st.text() | st.lists(st.sampled_from("12 1,5 0 ² ½ 万 mil k two de İ . , -".split())).map(" ".join))
def test_any_text_gives_a_count_or_none(text):
    assert (value_of(text) or 0) >= 0


@pytest.mark.parametrize(
    ("kind", "text", "display"),
    [
        ("dead", "at least [seven] died", "at least 7"),
        ("dead", "más de [30 mil] muertos", "more than 30,000"),
        ("dead", "[700]+ dead", "more than 700"),
        ("area", "now up to [2,000] acres", "2,000 acres"),
        ("area", "a [40]-hectare fire", "40 hectares"),
        ("area", "[3.5] sq km", "3.5 square km"),
        ("outage", "[1.3 mil] customers", "1,300,000 customers"),
        ("evacuated", "[200] families left", "200 families"),
        ("contained", "[15] percent", "15%"),
        ("contained", "[150]%", None),
        ("area", "[900] burned", None),
        ("dead", "[7.1] quake", None),
        ("outage", "[60]% of the island is dark", None),
        ("evacuated", "half a [million] left", "500,000"),
    ],
)
def test_a_span_with_its_unit_and_qualifier(kind, text, display):
    found = quantity(kind, text.replace("[", "").replace("]", ""), text.index("["), text.index("]") - 1)
    assert (found and found.display) == display


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("100-150", [(100, 150)]),
        ("between 3 and 5", [(3, 5)]),
        ("2-3 million", [(2e6, 3e6)]),
        ("88 000 left", [(88_000, None)]),
        *((text, []) for text in ("at 10:45", "on 5/4/31", "$400", "I-15", "@fox5", "100,00")),
    ],
)
def test_ranges_are_amounts_and_times_prices_and_names_are_not(text, found):
    assert [(each.value, each.upper) for each in amounts(text)] == found
