"""`compare` on files, cases, a stand-in for ir_datasets, and a loopback cluster."""

import json
import logging
import os
import signal
import sys
import threading
from collections import namedtuple
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest
from scripted import Scripted
from track_files import DAYS, EVENT, ITEMS, QUERIES, TEXTS, TITLE, write_lines

from crisisbrief import CrisisbriefError, Summary, compare, evaluate
from crisisbrief.api import datasets
from crisisbrief.api.evaluation import check_run
from crisisbrief.cli import main
from crisisbrief.models.llm import Prompt
from crisisbrief.pipelines import sweep
from crisisbrief.pipelines.table import SETS, expand, resolve
from crisisbrief.pipelines.task import candidates

GREEDY = "greedy:reranker=none"
OWN_METHOD = """
from dataclasses import dataclass
from crisisbrief import Summary
from crisisbrief.pipelines.task import candidates

@dataclass(frozen=True)
class Options:
    skip: int = 0

def mine(task, options: Options):
    return Summary(candidates(task.passages)[options.skip:])
"""


def everything(task):
    return Summary(candidates(task.passages))


def nothing(task):
    return Summary([], notices=("Nothing was chosen.",))


def untimed(scores):
    return [(unit.method, unit.event, unit.day, unit.scores | {"seconds": None}) for unit in scores.units]


def test_methods_get_the_tracks_days_title_and_queries(track):
    tasks = []

    def spy(task):
        tasks.append(task)
        return everything(task)

    compare("items.json", methods=spy, references="track", protocol=2022, timezone="America/Denver")
    assert [set(task.passages["text"]) for task in tasks] == [set(texts) for texts in TEXTS]
    assert [task.count for task in tasks] == [2, 1]
    assert (tasks[0].title, tasks[0].hazard) == (TITLE, "flood")
    assert [query.id for query in tasks[0].queries] == [query["queryID"] for query in QUERIES]


def test_intervals_are_paired_and_undefined_for_one_unit(track):
    by_day = compare("items.json", methods=[everything, nothing], references="track", by="day")
    first = sorted(unit.scores["rouge2:nist-2022"] for unit in by_day.units if unit.method == "everything")
    assert by_day.methods["nothing"]["rouge2:nist-2022"].interval == pytest.approx((-first[1], -first[0]))
    assert by_day.methods["everything"]["rouge2:nist-2022"].interval is None
    assert by_day.length_correlation["rouge2:nist-2023"] > 0.5
    assert by_day.methods["nothing"]["notices"].value == 2
    by_event = compare("items.json", methods=[everything, nothing], references="track")
    assert by_event.methods["nothing"]["rouge2:nist-2022"].interval is None
    assert "Intervals are undefined for a single event." in by_event.notes


def test_shared_work_runs_once_and_is_charged_to_all_who_need_it(track, monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(sweep, "perf_counter", lambda: clock.now)

    def retrieval(task):
        clock.now += 100_000

    def extraction(task):
        task.shared(retrieval)
        task.model.complete([Prompt("", "a"), Prompt("", "b")])
        clock.now += 10_000

    def method(*stages):
        def run(task):
            for stage in stages:
                task.shared(stage)
            clock.now += 1000
            return everything(task)

        return run

    model = Scripted(lambda _: "reply")
    methods = [method(extraction, retrieval), method(extraction), method(retrieval), method()]
    rows = compare("items.json", methods=methods, period="all", llm=model).methods.values()
    assert [row["seconds"].value // 1000 for row in rows] == [111, 111, 101, 1]
    assert [row["calls"].value for row in rows] == [2, 2, 0, 0]
    assert (clock.now, len(model.prompts)) == (114_000, 2)


def test_one_failure_loses_no_other_row(track, capsys):
    (track / "broken.py").write_text("def broken(task):\n    return 1 / 0\n")
    assert (
        main(["compare", "items.json", "--reference", "track", "--methods", f"{GREEDY},bo1_terms=0,sum", "broken.py"])
        == 0
    )
    shown, progress = capsys.readouterr()
    assert "ROUGE-2" in shown
    assert "sum (failed)" in shown
    assert "ZeroDivisionError" in shown
    assert f"{EVENT}, 2031-05-05: running sum (2 of 3)" in progress
    with pytest.raises(CrisisbriefError, match="language model"):
        compare("items.json", methods="sum")


def test_a_misspelt_method_is_refused_before_any_work(track, caplog):
    with caplog.at_level(logging.INFO, "crisisbrief"), pytest.raises(CrisisbriefError, match="not a known method"):
        compare("items.json", methods=[GREEDY, "gredy"])
    assert not caplog.records


def test_saved_reports_and_runs_score_as_the_table_says(track):
    table = compare("items.json", methods=["baseline-v1"], references="track", save="kept")
    assert check_run("kept/baseline-v1.run.jsonl.gz", days="days.json") == []
    again = evaluate(["kept/baseline-v1.run.jsonl.gz", f"kept/baseline-v1/{EVENT}.json"], references="track")
    assert {unit.scores["rougeL:nist-2023"] for unit in (*table.units, *again.units)} == {
        table.methods["baseline-v1"]["rougeL:nist-2023"].value
    }


def test_a_saved_folder_scores_as_the_table_says_with_its_failures(track):
    table = compare("items.json", methods=[GREEDY, "sum", "baseline-v1"], references="track", save="kept")
    compare("items.json", methods=nothing, references="track", save="kept")
    again = evaluate("kept", references="track")
    assert list(again.methods) == [GREEDY, "sum", "baseline-v1", "nothing"]
    assert again.failures == table.failures
    for method, row in table.methods.items():
        assert again.methods[method]["rouge2:nist-2023"] == row["rouge2:nist-2023"]
    (track / "kept/comparison.json").unlink()  # as version 0.2 left it
    assert set(evaluate("kept", references="track").methods) == {GREEDY, "baseline-v1", "nothing"}
    (track / "empty").mkdir()
    with pytest.raises(CrisisbriefError, match="no report or run file"):
        evaluate("empty")


def test_saved_cases_keep_their_own_references_under_one_title(track, posts):
    cases = []
    for name, text in zip("ab", TEXTS[0], strict=False):
        write_lines(track / f"{name}.jsonl", posts(text))
        cases.append({"file": f"{name}.jsonl", "title": "Flood", "references": [text]})
    (track / "cases.json").write_text(json.dumps(cases))
    compare(cases="cases.json", methods=everything, save="kept")
    units = evaluate("kept", cases="cases.json").units
    assert [(unit.event, unit.scores["rouge2:reference"]) for unit in units] == [("a.jsonl", 100), ("b.jsonl", 100)]


def test_cases_are_picked_and_their_references_averaged(track, posts):
    write_lines(track / "one.jsonl", posts(TEXTS[0][0]))
    (track / "empty.jsonl").write_text("")
    cases = [
        {"file": "one.jsonl", "title": "First", "period": "all", "references": [TEXTS[0][0], "unrelated words"]},
        {"file": "empty.jsonl", "title": "Second"},
        {"file": "absent.jsonl", "title": "Third"},
    ]
    (track / "cases.json").write_text(json.dumps(cases))
    scores = compare(cases="cases.json", events=["first", "empty"], methods=everything)
    assert scores.methods["everything"]["rouge2:reference"].value == 50
    assert "failed on empty.jsonl" in scores.failures["everything"]
    with pytest.raises(CrisisbriefError, match=r"absent\.jsonl"):
        compare(cases="cases.json", methods=everything)


def test_a_method_can_write_the_reference(track):
    scores = compare("items.json", methods=[everything, nothing], reference_method=everything)
    assert [row["rouge1:everything"].value for row in scores.methods.values()] == [100, 0]


def test_every_set_holds_real_methods_and_passes_options_on():
    assert all(resolve(method) for method in expand(SETS))
    shallow = [resolve(method) for method in expand(["crisis2sum-ablations:reranker=monot5"])]
    rerankers = [stage.reranker for m in shallow for stage in m.settings.values() if hasattr(stage, "reranker")]
    assert rerankers == ["monot5"] * 5 + ["none"]


@pytest.fixture
def stand_in(track, monkeypatch):
    """ir_datasets with the fictional event, and its day list on a loopback server."""
    Item = namedtuple("Item", "doc_id event text source source_type unix_timestamp")
    Query = namedtuple("Query", "query_id text indicative_terms event_title event_type")
    queries = [Query(q["queryID"], q["query"], q["indicativeTerms"], TITLE, "Flood") for q in QUERIES]
    registry = {}
    for day, texts in zip(DAYS, TEXTS, strict=True):
        items = [
            Item(i["streamID"], EVENT, i["text"], "{}", "Twitter", i["unixTimestamp"])
            for i in ITEMS
            if i["text"] in texts
        ]
        registry[f"crisisfacts/901/{day['dateString']}"] = SimpleNamespace(
            docs_iter=items.copy, queries_iter=queries.copy
        )
    monkeypatch.setitem(sys.modules, "ir_datasets", SimpleNamespace(load=registry.__getitem__, registry=registry))
    (track / f"{EVENT}.requests.json").write_text(json.dumps(DAYS))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=track)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(datasets, "DAY_LISTS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(datasets, "cache_folder", lambda: track / "cache")
        yield
        server.shutdown()


def test_an_ir_datasets_event_scores_as_its_raw_files_do(stand_in, track):
    options = {"methods": "baseline-v2", "by": "day"}
    by_id = compare("crisisfacts/901", references="track/topics.json", **options)
    raw = compare("items.json", references=["track/topics.json", "track/queries.json"], days="days.json", **options)
    assert untimed(by_id) == untimed(raw)
    assert not (track / "cache").exists()


def test_an_ir_datasets_day_brings_its_request_id(stand_in):
    scores = compare("crisisfacts/901/2031-05-05", methods="baseline-v2", by="day", save="kept")
    assert [(unit.day, unit.scores["facts"]) for unit in scores.units] == [("2031-05-05", 3)]
    assert check_run("kept/baseline-v2.run.jsonl.gz", days="days.json") == []
    with pytest.raises(CrisisbriefError, match="Cannot find crisisfacts/902"):
        compare("crisisfacts/902", methods="baseline-v2")


def test_a_day_list_is_kept_for_a_day_and_only_if_it_is_the_events(stand_in, track):
    served, kept = track / f"{EVENT}.requests.json", track / f"cache/days/{EVENT}.requests.json"
    assert len(datasets.published_days(EVENT)) == 2
    served.write_text(json.dumps(DAYS[:1]))
    assert len(datasets.published_days(EVENT)) == 2
    os.utime(kept, (0, kept.stat().st_mtime - 86_401))
    assert len(datasets.published_days(EVENT)) == 1
    (track / "CrisisFACTS-902.requests.json").write_text(json.dumps(DAYS))
    with pytest.raises(CrisisbriefError, match="does not list the days of CrisisFACTS-902"):
        datasets.published_days("CrisisFACTS-902")
    assert list(kept.parent.iterdir()) == [kept]


def test_a_refused_registration_gets_a_message(stand_in):
    def refuse():
        raise RuntimeError("refused")

    sys.modules["ir_datasets"].registry["crisisfacts/901/2031-05-04"].docs_iter = refuse
    with pytest.raises(CrisisbriefError, match=r"registration.*crisisfacts\.json"):
        compare("crisisfacts/901", methods="baseline-v2")


def test_a_cluster_gives_the_same_results_even_when_a_worker_is_killed(track):
    from distributed import LocalCluster

    here, killed = os.getpid(), track / "killed"

    def fatal_once(task):
        if os.getpid() != here and len(task.passages) == len(TEXTS[1]) and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)  # the worker that this test started ends itself
        return Summary(candidates(task.passages))

    (track / "mine.py").write_text(OWN_METHOD)
    methods, options = ["brief", GREEDY, "mine.py:skip=1"], {"references": "track", "by": "day"}
    local = untimed(compare("items.json", methods=[*methods, fatal_once], **options))
    assert [scores["facts"] for method, *_, scores in local if method == "mine.py:skip=1"] == [3, 2]
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50)
    with cluster:
        options["scheduler"] = cluster.scheduler_address
        calm = compare("items.json", methods=methods, **options)
        assert untimed(calm) == local[:6]
        assert untimed(compare("items.json", methods=[*methods, fatal_once], **options)) == local
    assert killed.exists()
