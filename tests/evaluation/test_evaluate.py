"""Scoring and checking run files and reports, as a user would."""

import csv
import gzip
import json

import pytest
from rouge_score.rouge_scorer import RougeScorer
from scripted import Scripted
from track_files import DAYS, EVENT, NIST_2022, NIST_2023, TEXTS, run_line, write_lines

import crisisbrief
from crisisbrief import CrisisbriefError, evaluate
from crisisbrief.api.evaluation import check_run
from crisisbrief.cli import main
from crisisbrief.metrics.equity import COUNTED

YEAR_2022 = ["track/gold.json", "track/facts.json"]


def rouge2(summary, reference):
    return pytest.approx(100 * RougeScorer(["rouge2"], use_stemmer=True).score(reference, summary)["rouge2"].fmeasure)


@pytest.fixture
def run(track):
    lines = [
        run_line("one person killed", 0.9, day=1),
        run_line("the bridge is open", 0.9, day=1),
        run_line("rain tonight", 0.1),
        run_line("two people injured", 0.5),
        run_line("Mill Road bridge closed", 0.7),
    ]
    return write_lines(track / "team.v1.jsonl", lines)


def test_2022_keeps_as_many_facts_as_nist_listed_and_breaks_ties_by_order(run):
    scores = evaluate(run, references=YEAR_2022).methods["team.v1"]
    assert scores["facts"].value == 3
    assert scores["rougeL:nist-2022"].value == scores["rouge2:nist-2022"].value == 100


def test_2023_scores_the_event_once_against_every_reference(run):
    scores = evaluate(run, references="track").methods["team.v1"]
    summary = "Mill Road bridge closed. two people injured. rain tonight. one person killed. the bridge is open"
    assert scores["rouge2:nist-2023"].value == rouge2(summary, NIST_2023)
    assert scores["rouge2:nist-2022"].value == rouge2(summary, NIST_2022)
    assert scores["rouge2:ics-209"].value == rouge2(summary, "bridge closed")
    assert "rouge2:wiki-2023" not in scores


def test_2023_keeps_32_facts_a_day(track):
    run = write_lines(track / "long.jsonl", [run_line(f"fact {i}", i / 100) for i in range(50)])
    assert evaluate(run, references="track").units[0].scores["facts"] == 32
    assert evaluate(run, references="track", facts=40).units[0].scores["facts"] == 40


def test_by_day_uses_each_days_own_reference(run):
    scores = evaluate(run, references="track", by="day")
    assert [unit.day for unit in scores.units] == ["2031-05-04", "2031-05-05"]
    assert scores.units[1].scores["rouge2:nist-2022"] == rouge2(
        "one person killed. the bridge is open", "one person killed"
    )
    assert any("nist-2023 is not divided into days" in note for note in scores.notes)


def test_undefined_scores_are_said_and_left_out(run):
    scores = evaluate(run, references="track")
    assert scores.methods["team.v1"]["sr:nist-2022"].value is None
    assert scores.methods["team.v1"]["sr:nist-2023"].value == 0
    assert any("nist-2022" in note and "names no group" in note for note in scores.notes)
    assert any("--posts" in note for note in scores.notes)


def test_a_day_that_a_run_omits_counts_against_it(track):
    judged = [
        {"requestID": DAYS[0]["requestID"], "fact": "bridge closed", "matches": ["The bridge is shut"]},
        {"requestID": DAYS[1]["requestID"], "fact": "one person killed", "matches": []},
    ]
    run = write_lines(track / "half.jsonl", [run_line("The bridge is shut")])
    scores = evaluate(run, judgments=write_lines(track / "judged.jsonl", judged))
    assert scores.methods["half"]["comprehensiveness:judged-2022"].value == 0.5
    assert scores.methods["half"]["redundancy:judged-2022"].value == 1


def test_2023_judgments_skip_unassessed_days_and_give_the_reference(run, track):
    labels = {"one person killed": "USEFUL_FACT", "the bridge is open": "POOR_FACT", "water is unsafe": "USEFUL_FACT"}
    judged = [{"requestID": DAYS[1]["requestID"], "fact": fact, "label": label} for fact, label in labels.items()]
    scores = evaluate(run, judgments=write_lines(track / "judged.jsonl", judged)).units[0].scores
    assert scores["facts"] == 2
    assert scores["comprehensiveness:judged-2023"] == scores["redundancy:judged-2023"] == 0.5
    assert scores["rouge2:nist-2023"] == rouge2(
        "one person killed the bridge is open", "one person killed water is unsafe"
    )


def test_the_cross_check_stands_beside_the_keyword_counts(track):
    run = write_lines(track / "run.jsonl", [run_line("Grandmothers and seniors wait at the shelter")])
    found = {kind: [] for kind in COUNTED} | {"elderly": ["Grandmothers", "seniors"]}
    scores = evaluate(run, cross_check=True, llm=Scripted(lambda _: json.dumps(found))).units[0].scores
    assert [scores[name] for name in ("elderly", "llm_elderly", "homeless", "llm_homeless")] == [1, 2, 1, 0]


def test_a_gzipped_run_scores_the_same(run, track):
    (track / "packed.gz").write_bytes(gzip.compress(run.read_bytes()))
    plain, packed = evaluate([run, "packed.gz"], references="track").units
    assert plain.scores == packed.scores


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"requestID": f"{EVENT}-r1"}, "requestID must be in the event's day list"),
        ({"factText": 7}, "factText must be a string"),
        ({"unixTimestamp": 1.5}, "unixTimestamp must be an integer"),
        ({"importance": 1}, "importance must be a float"),
        ({"importance": 1.2}, "importance must be a float"),
        ({"streamID": 3}, "streamID must be a string or null"),
        ({"informationNeeds": None}, "informationNeeds must be a list"),
        ({"informationNeeds": ["CrisisFACTS-Hurricane-q005"]}, "informationNeeds must be a list"),
        ({"sources": []}, "sources must be a list"),
        ({"sources": [f"{EVENT}-Mastodon-1-0"]}, "sources must be a list"),
    ],
)
def test_the_checker_names_the_line_and_the_rule(track, changes, rule):
    sources = [f"{EVENT}-Reddit-s1-0", f"{EVENT}-Reddit-1-c2-0", f"{EVENT}-Facebook-1-0"]
    good = run_line("a", 1.0, sources=sources, streamID=None, informationNeeds=["CrisisFACTS-Hurricane-q06"])
    [fault] = check_run(write_lines(track / "run.jsonl", [good, good | changes]), days="days.json")
    assert fault.line == 2
    assert fault.rule.startswith(rule)


def test_the_check_command_refuses_blank_lines_and_missing_keys(track, run, capsys):
    assert main(["evaluate", str(run), "--check"]) == 0
    line = {key: value for key, value in run_line("a").items() if key != "streamID"}
    (track / "bad.jsonl").write_text(f"\n[1]\n{json.dumps(line)}\n")
    assert main(["evaluate", "bad.jsonl", "--check"]) == 1
    assert capsys.readouterr().out.splitlines()[1:] == [
        "bad.jsonl:1: no line may be blank",
        "bad.jsonl:2: each line must be one JSON object",
        "bad.jsonl:3: streamID must be present",
    ]


def test_a_run_that_bends_a_rule_is_scored_with_a_note(track):
    scores = evaluate(write_lines(track / "run.jsonl", [run_line("bridge closed", 1)]), references="track")
    assert scores.methods["run"]["rouge2:ics-209"].value == 100
    assert any("importance must be a float" in note for note in scores.notes)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b"", "is empty"),
        ("a.jsonl", json.dumps(run_line("a")).encode() + b"\n{broken", "line 2"),
        ("a.jsonl", b'{"requestID": "CrisisFACTS-901-r9", "importance": 0.5}', "factText"),
        ("a.jsonl", json.dumps(run_line("a", requestID="monday")).encode(), "line 1: requestID"),
        ("a.json", b'{"periods": []}', "not a crisisbrief report"),
        ("a.json", b"[" * 100_000, "line 1"),
        ("a.gz", gzip.compress(b"{}" * 100)[:-9], "Cannot read a.gz"),
        ("a.docx", b"PK\x03\x04\xff\xfe", "not UTF-8"),
    ],
    ids=["empty", "broken", "no text", "no request", "half a report", "nested", "cut", "binary"],
)
def test_bad_files_get_a_message(track, name, content, message):
    (track / name).write_bytes(content)
    with pytest.raises(CrisisbriefError, match=message):
        evaluate(name, references="track")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"references": "absent.txt"}, "Cannot read absent.txt"),
        ({"references": "items.json"}, "not one of the track's files"),
        ({"references": {"mine": " "}}, "is empty"),
        ({"references": "track/topics.json", "protocol": 2022}, "fact list"),
        ({"events": "no such"}, "No event"),
        ({"metrics": ["bleu"]}, "rouge, matching"),
        ({"cross_check": True}, "--llm-url"),
        ({"out": "absent/scores.md"}, "folder is not there"),
        ({"out": "scores.docx"}, "txt, md, csv, json, tex"),
    ],
)
def test_bad_options_get_a_message(run, options, message):
    with pytest.raises(CrisisbriefError, match=message):
        evaluate(run, **options)


def test_our_run_file_keeps_the_rules_and_scores_as_the_report_does(track):
    options = {"days": "days.json", "queries": "track/queries.json", "method": "baseline-v2", "timezone": "Asia/Tokyo"}
    report = crisisbrief.report("items.json", **options, out="ours.run.jsonl.gz")
    assert check_run("ours.run.jsonl.gz", days="days.json") == []
    lines = [json.loads(line) for line in gzip.decompress((track / "ours.run.jsonl.gz").read_bytes()).splitlines()]
    for day, texts in zip(DAYS, TEXTS, strict=True):
        assert {line["factText"] for line in lines if line["requestID"] == day["requestID"]} == set(texts)
    assert all(line["informationNeeds"] for line in lines)
    report.save("report.json")
    units = evaluate([report, "report.json", "ours.run.jsonl.gz"], references="track").units
    assert len({unit.method for unit in units}) == 3
    assert units[0].scores == units[1].scores == units[2].scores


def test_a_run_file_needs_the_day_list_and_the_tracks_ids(track, posts):
    with pytest.raises(CrisisbriefError, match="--days"):
        crisisbrief.report("items.json", out="a.run.jsonl")
    with pytest.raises(CrisisbriefError, match="the track's own items"):
        crisisbrief.report(posts((1, TEXTS[0][0])), days="days.json", out="a.run.jsonl")
    assert not (track / "a.run.jsonl").exists()


def test_sections_earn_nothing_and_grounded_coverage_reads_the_posts(posts):
    items = posts(*TEXTS[0])
    roads = crisisbrief.report(
        items, title="Alder Creek flood", method="greedy:reranker=none", queries=["bridge"], facts=1
    )
    everything = crisisbrief.report(items, title="Alder Creek flood")
    scores = evaluate([roads, everything], posts=items, references=everything).methods
    few, full = scores["greedy:reranker=none"], scores["brief"]
    assert (few["vgc"].value, few["grounded"].value, few["sections"].value) == (0, 0, 1)
    assert (full["grounded"].value, full["unsupported"].value, full["rouge2:brief"].value) == (1, 0, 100)


def test_every_format_holds_the_same_figure_and_keeps_names_inert(run, track, capsys):
    hostile = str(run.rename(track / "=1|<b>\x1b[2J.jsonl"))
    arguments = ["evaluate", hostile, "--reference", *YEAR_2022, "--metrics", "rouge2"]
    for out in ("s.md", "s.csv", "s.json"):
        assert main([*arguments, "--out", out]) == 0
    assert main(arguments) == 0
    shown = capsys.readouterr().out
    assert "100.00" in shown
    assert "\x1b" not in shown
    assert r"\|\<b\>" in (track / "s.md").read_text().splitlines()[2]
    row = next(csv.DictReader((track / "s.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (row["method"][:2], row["rouge2:nist-2022"]) == ("'=", "100.0")
    assert json.loads((track / "s.json").read_text())["units"][0]["scores"]["rouge2:nist-2022"] == 100
