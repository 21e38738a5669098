import json

import pytest

from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import HAZARDS, LIFELINES, Query
from crisisbrief.retrieve.queries import load_queries
from crisisbrief.retrieve.terms import terms

FERRY = Query("f1", "Is the ferry running", "ferry pier")
RAW = {"queryID": "f1", "query": "Is the ferry running", "indicativeTerms": "ferry pier", "trecisCategoryMapping": "x"}


@pytest.mark.parametrize("hazard", HAZARDS)
def test_our_sets_cover_every_lifeline_and_at_risk_groups(hazard):
    queries = load_queries(hazard)
    by_id = {query.id: query for query in queries}
    assert len(by_id) == len(queries)
    assert set(LIFELINES) - {"Weather"} <= {query.lifeline for query in queries} <= set(LIFELINES)
    assert all(query.label and terms(query.terms) and query.text.endswith("?") for query in queries)
    assert {"elderly", "disabled", "children"} <= set(by_id["at-risk"].terms.split())
    assert hazard == "general" or by_id.keys() - {query.id for query in load_queries("general")}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.json", json.dumps([RAW])),
        ("q.json", json.dumps([{"eventID": "E", "queries": [RAW]}])),
        ("q.json", json.dumps({"queries": [RAW]})),
        ("q.jsonl", json.dumps(RAW) + "\n\n"),
        (
            "q.csv",
            '\ufeffquery_id,text,indicative_terms,event_description\nf1,Is the ferry running,ferry pier,"a,\nb"\n',
        ),
        ("q.csv", "ID, Question ,Terms\nf1,Is the ferry running,ferry pier\n,,\n"),
        ("q.TSV", "id\ttext\tterms\nf1\tIs the ferry running\tferry pier\n"),
    ],
)
def test_files_in_every_layout(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert load_queries("flood", tmp_path / name) == [FERRY]


def test_plain_questions(tmp_path):
    (tmp_path / "q.txt").write_bytes(b"Is the pier open?\r\n\r\n  Who needs oxygen?\r\n")
    expected = [Query("q1", "Is the pier open?"), Query("q2", "Who needs oxygen?")]
    assert load_queries("flood", str(tmp_path / "q.txt")) == expected
    assert load_queries("flood", ["Is the pier open?", "Who needs oxygen?", FERRY]) == [*expected, FERRY]


def test_the_hazard_picks_from_a_file_of_several_events(tmp_path):
    def event(kind):
        return {"queries": [RAW | {"queryID": f"CrisisFACTS-{name}-q001"} for name in ("General", kind)]}

    (tmp_path / "q.json").write_text(json.dumps([event("Wildfire"), event("Flood")]))
    ids = [query.id for query in load_queries("flood", tmp_path / "q.json")]
    assert ids == ["CrisisFACTS-General-q001", "CrisisFACTS-Flood-q001"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.txt", None, "No such file"),
        ("q.txt", b"\n", "holds 0 queries"),
        ("q.txt", b"Why?\n" * 501, "501 queries"),
        ("q.json", b"[{", "line 1"),
        ("q.json", b"[3]", "query 1 has no question"),
        ("q.csv", b"id,topic\n1,roads\n", "query 1 has no question"),
        ("q.csv", b"id,text\n1,Roads?\n1,Power?\n", "2 queries have the id '1'"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CrisisbriefError, match=f"{name}.*{message}"):
        load_queries("flood", tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_decoded_as_posts_are(tmp_path, encoding):
    questions = ["¿Qué carreteras están cerradas?", "¿Dónde hay albergues para niños?"]
    (tmp_path / "q.txt").write_bytes("\r\n".join(questions).encode(encoding))
    assert [query.text for query in load_queries("flood", tmp_path / "q.txt")] == questions
