import json
import pickle

import numpy as np
import polars as pl
import pytest

import crisisbrief
from crisisbrief.cli import main
from crisisbrief.errors import CrisisbriefError
from crisisbrief.tagging import load_tagger, weights
from crisisbrief.tagging.tagger import encoder_budget
from crisisbrief.tagging.vocabulary import OUR_GROUPS, lexicon_of

ABOUT = {
    "elderly": "Flooding forced the Oakhurst nursing home to move all its residents.",
    "disabled": "Wheelchair users cannot get into the storm shelter on Bay Street.",
    "children": "Schools are closed on Tuesday because of the wildfire.",
    "homeless": "Homeless people living by the creek were not warned of the flood.",
    "low_income": "Low-income families cannot afford to evacuate before the hurricane.",
    "non_english": "Interpreters are at the shelter for evacuees who do not speak English.",
    "medical": "Dialysis patients need rides since the storm closed the clinic.",
    "isolated": "The landslide has left two remote villages cut off.",
}
FALSE_FRIENDS = [
    "An evacuation shelter is open at Dunmore High School.",
    "The animal shelter is taking pets from the fire zone.",
    "Our barrel aged porter is on tap despite the storm.",
    "Old school hip hop night goes ahead, flood or not.",
    "A senior official toured the flood damage.",
    "Isolated storms are likely tonight.",
    "Remote sensing maps the wildfire.",
    "The earthquake left thousands homeless.",
    "The mayor was tone deaf about the hurricane.",
]
NO_LEADS = [
    "Fourteen horses are trapped in the burning barn and several are unaccounted for.",
    "Our cat is missing since the flood, please help find her.",
    "The death toll is 31, with 120 people still missing.",
    "If you are trapped, call 911.",
    "Please donate to help the victims of the flood.",
    "The couple trapped at 9 Mill Lane have been rescued.",
    "Families can collect storm supplies at 900 Depot Road.",
    "Nobody is trapped, the fire chief said.",
    "fml no food in the fridge and the storm is on its way",
    "We are saddened to say that one person has died. Four people are reported missing.",
    "Helicopter saving hikers stranded by the slide",
    "A soldier died while trying to rescue a man from the river.",
    "we are up on the porch with the kids watching the rain come down",
]
UNPHRASED_CALLS = [
    "its over the kitchen table now, me and my mom are on the stairs with nowhere left to climb",
    "the wall came down on my husband and i cant shift it",
    "watr in d house 5 of us on top of d cabinet pls come",
]


def tags(texts, **options):
    table = crisisbrief.tag([{"id": f"p{i}", "text": text} for i, text in enumerate(texts)], **options)
    return {row["text"]: (row["groups"], row["urgent"]) for row in table.iter_rows(named=True)}


def test_each_group_is_found():
    found = tags(ABOUT.values())
    assert {name: found[text][0] for name, text in ABOUT.items()} == {name: [name] for name in ABOUT}


def test_false_friends_tag_no_group_though_the_papers_keywords_do():
    assert {text for text, (groups, _) in tags(FALSE_FRIENDS).items() if groups} == set()
    assert all(groups for groups, _ in tags(FALSE_FRIENDS, groups="table10").values())


@pytest.mark.parametrize(
    "text",
    [
        "The quake has buried the famous baby seal nursery.",
        "Storm pictures on our bilingual arts blog",
        "The camp has been sent water, medication and tents since the earthquake.",
    ],
)
def test_a_word_in_another_sense_tags_no_group(text):
    assert tags([text])[text][0] == []


def test_animals_totals_advice_and_appeals_are_no_leads():
    assert {text for text, (_, urgent) in tags(NO_LEADS).items() if urgent} == set()


def test_a_call_needs_no_cue_phrase():
    assert not any(lexicon_of("danger:").find(text) for text in UNPHRASED_CALLS)
    assert {text for text, (_, urgent) in tags(UNPHRASED_CALLS).items() if not urgent} == set()


def test_distress_is_the_sum_of_its_words_over_the_root_of_their_number():
    weight = dict(pl.read_csv(weights.CALL_WORDS).iter_rows())
    expected = [weight[""] + (2 * weight["roof"] + weight["us"]) / 2, weight[""]]
    assert weights.distress(pl.Series([" roof us qqq roof ", " qqq "])) == pytest.approx(expected, abs=1e-5)


def test_people_with_their_animals_are_a_lead():
    text = "My parents and their dog are trapped on the roof at 12 Ferry Road, please send a boat."
    assert tags([text])[text][1]


def test_mentions_follow_the_tags():
    text = "A senior official says elderly evacuees can take the bus to the shelter."
    tagger = pickle.loads(pickle.dumps(load_tagger()))
    named = [(text[start:end], label) for start, end, _, label in tagger.mentions(text)]
    assert named == [("elderly", "elderly"), ("bus", "transport"), ("shelter", "shelter")]
    assert [mention.kind for mention in tagger.mentions(text, [])] == ["resource", "resource"]


def test_the_encoder_keeps_its_budget_and_reaches_the_rare_group():
    tagger, read = load_tagger(), []
    odds = np.full((2000, len(tagger.names) + 1), -30, dtype=np.float32)
    odds[:-1, tagger.names.index("children")] = 0.01
    odds[-1, tagger.names.index("homeless")] = 2
    passages = pl.DataFrame({"text": [f"text {i}" for i in range(2000)], "odds": odds, "language": ["en"] * 2000})

    def embed(texts):
        read.extend(texts)
        return np.zeros((len(texts), 384), dtype=np.float32)

    confirmed = tagger.confirm(passages, embed)
    assert len(read) == encoder_budget(2000) < 300
    assert "text 1999" in read
    assert set(confirmed.filter(~pl.col("text").is_in(read))["groups"].explode()) == {"children"}


def test_a_file_replaces_the_groups_without_training(tmp_path):
    file = tmp_path / "groups.toml"
    file.write_text('[prisoners]\nwords = ["inmate[s]", "(county|city) jail"]\nexcept = ["inmate crew[s]"]\n')
    texts = ["Inmates were left in flooded cells.", "The County Jail has no water.", "Inmate crews fight the fire."]
    found = tags([*texts, ABOUT["elderly"]], groups=file)
    assert [groups for groups, _ in found.values()] == [["prisoners"], ["prisoners"], [], []]


def test_our_own_file_is_a_valid_example():
    assert tags(ABOUT.values(), groups=OUR_GROUPS) == tags(ABOUT.values())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "names no group"),
        ("[a\n", "line 1"),
        ('[a]\nword = ["x"]', r"\[a\].*word"),
        ('[a]\nwords = ["(x"]', "brackets"),
        ('[a]\nwords = ["x"]\ncause = ["y"]', "go together"),
        ('[urgent]\nwords = ["x"]', "name"),
    ],
)
def test_a_bad_groups_file_is_named_with_its_fault(tmp_path, content, cause):
    file = tmp_path / "mine.toml"
    file.write_text(content)
    with pytest.raises(CrisisbriefError, match=rf"mine\.toml.*{cause}"):
        load_tagger(file)


def test_the_command_writes_a_line_for_each_post(tmp_path, capsys, posts):
    article = f"{'The river kept climbing through the night. ' * 10}{ABOUT['medical']} {ABOUT['elderly']}"
    given = posts((0, ABOUT["children"]), (1, f"RT @news: {ABOUT['children']}"), (2, article), (3, "!!!"))
    source, out = tmp_path / "posts.jsonl", tmp_path / "tags.jsonl"
    source.write_text("".join(json.dumps(post) + "\n" for post in given))
    assert main(["tag", str(source), "--timezone", "UTC", "--out", str(out)]) == 0
    expected = [["children"], ["children"], ["elderly", "medical"], []]
    assert [json.loads(line) for line in out.read_text().splitlines()] == [
        post | {"groups": groups, "urgent": False} for post, groups in zip(given, expected, strict=True)
    ]
    assert "Read 4 posts, merged 1" in capsys.readouterr().err
    assert main(["tag", str(source), "--timezone", "UTC"]) == 0
    assert capsys.readouterr().out == out.read_text()
