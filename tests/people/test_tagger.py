import json
import pickle

import pytest

import crisisbrief
from crisisbrief.claims.tagger import load_tagger
from crisisbrief.cli import main
from crisisbrief.errors import CrisisbriefError
from crisisbrief.tagging.vocabulary import OUR_GROUPS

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


def tags(texts, **options):
    table = crisisbrief.tag([{"id": f"p{i}", "text": text} for i, text in enumerate(texts)], **options)
    return {row["text"]: (row["groups"], row["urgent"]) for row in table.iter_rows(named=True)}


def test_the_papers_keywords_tag_a_word_in_any_sense():
    found = tags(["A senior official toured the flood damage.", "The animal shelter is taking pets."], groups="table10")
    assert [groups for groups, _ in found.values()] == [["elderly"], ["homeless"]]


def test_mentions_follow_the_tags():
    text = "A senior official says elderly evacuees can take the bus to the shelter."
    tagger = pickle.loads(pickle.dumps(load_tagger()))
    named = [(text[start:end], label) for start, end, _, label in tagger.mentions(text, ["elderly"])]
    assert named == [("elderly", "elderly"), ("bus", "transport"), ("shelter", "shelter")]
    assert [mention.kind for mention in tagger.mentions(text, [])] == ["resource", "resource"]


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
    lines = map(json.loads, out.read_text().splitlines())
    expected = [["children"], ["children"], ["elderly", "medical"], []]
    assert [{name: line[name] for name in (*given[0], "groups", "urgent")} for line in lines] == [
        post | {"groups": groups, "urgent": False} for post, groups in zip(given, expected, strict=True)
    ]
    assert "Read 4 posts, merged 1" in capsys.readouterr().err
    assert main(["tag", str(source), "--timezone", "UTC"]) == 0
    assert capsys.readouterr().out == out.read_text()


def test_a_tagged_posts_claims_quote_it():
    text = "Police say that the earthquake has killed 41 people in Varesh."
    [claim] = crisisbrief.tag([{"text": text}])["claims"][0]
    assert [claim[name] for name in ("kind", "span", "stance", "value")] == ["dead", "41", "asserted", 41]
