import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.tagging import table10
from crisisbrief.tagging.language import detect
from crisisbrief.tagging.lexicon import Lexicon, expand, plain
from crisisbrief.text import wording


def flat(*texts):
    return pl.DataFrame({"text": texts}).select(plain(wording(pl.col("text")))).to_series()


def test_an_entry_stands_for_every_choice():
    assert set(expand("old[er] (man|woman)|aged <65-66>|Low-Income|niños")) == {
        *("old man", "old woman", "older man", "older woman", "aged 65", "aged 66", "low income", "ninos")
    }


@pytest.mark.parametrize("entry", ["(old", "old)", "[old)", "<1-999> <1-999>"])
def test_a_broken_or_huge_entry_is_refused(entry):
    with pytest.raises(ValueError, match=r"brackets|more than"):
        expand(entry)


WORDS = st.sampled_from(["old", "Old", "man", "bold", "niño", "NINO", "home", "@old", "#old", "x"])


@given(st.lists(st.tuples(WORDS, st.sampled_from([" ", ", ", " - ", "? ", "! "])), min_size=1, max_size=8))
def test_a_column_and_one_text_hold_the_same_phrases(parts):
    text = "".join(word + gap for word, gap in parts)
    lexicon = Lexicon({"a": ["old", "old man", "nino"], "b": ["old man home", "man"]})
    hits = lexicon.find(text)
    assert sorted(hit.concept for hit in hits) == sorted(lexicon.search(flat(text))["concept"])
    assert all(re.fullmatch(r"(?i)(old|man|ni[nñ]o).*", text[hit.start : hit.end]) for hit in hits)


def test_table_10_gives_offsets_and_both_meanings_of_shelter():
    text = "Seniors at the shelter need a Bus, not a busy line."
    assert [(text[start:end], kind, label) for start, end, kind, label in table10.mentions(text)] == [
        ("Seniors", "group", "elderly"),
        ("shelter", "group", "homeless"),
        ("shelter", "resource", "shelter"),
        ("Bus", "resource", "transport"),
    ]


def test_languages():
    texts = {
        "The bridge on El Camino de la Costa is closed": "en",
        "Maria de la Cruz": "en",
        "El puente está cerrado por la inundación": "es",
        "A ponte não aguentou e muito bairro ficou sem luz, foi uma tragédia": "pt",
        "Il ponte è chiuso dopo la scossa, non si passa": "it",
        "Le pont est fermé et nous avons besoin d'eau": "fr",
        "Sarado na ang tulay dahil sa baha": "tl",
        "Nou bezwen dlo ak manje tanpri": "ht",
        "Мост закрыт из-за наводнения": "ru",
        "洪水で橋が閉鎖されました": "ja",
        "大桥因洪水关闭": "zh",
    }
    assert detect(pl.Series(list(texts))).to_list() == list(texts.values())
