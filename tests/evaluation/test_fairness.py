"""No method is scored on an event that it was trained on without a mark, and differences are tested."""

import csv
import json
import random
from itertools import chain

import numpy as np
import pytest
from scipy.stats import permutation_test
from track_files import EVENT, FILES, ITEMS, TEXTS, TITLE, write_lines

from crisisbrief import Summary, compare, evaluate, report
from crisisbrief.metrics.answers import chosen
from crisisbrief.metrics.statistics import holm, randomisation_test
from crisisbrief.pipelines.task import candidates
from crisisbrief.select.value import Ranker, load_ranker, training_events
from training.reader import ranking

TRAINED, TRAINED_TITLE = "CrisisFACTS-008", "Hurricane Sally 2020"


@pytest.fixture
def trained(track):
    """The fictional event under the id of one that the weights were trained on."""
    for name in FILES:
        (track / name).write_text((track / name).read_text().replace(EVENT, TRAINED))


@pytest.fixture
def rankers(monkeypatch):
    """The rankers that are asked to value passages."""
    asked, value = [], Ranker.value
    monkeypatch.setattr(Ranker, "value", lambda self, *given: asked.append(self) or value(self, *given))
    return asked


def test_the_weights_without_an_event_owe_nothing_to_it():
    rng = np.random.default_rng(0)

    def pool(summary):
        return ranking.Pool("", rng.normal(size=(30, 4)), [True, False] * 15, summary)

    pools = {"a": pool("homes lost power"), "b": pool("homes lost power and roads closed"), "c": pool("roads closed")}
    before, after = ranking.fit(pools), ranking.fit(pools | {"c": pool("and roads flooded")})
    for part in ("head", "pairs", "rates"):
        assert before[f"c.{part}"].tolist() == after[f"c.{part}"].tolist()
        assert before[f"a.{part}"].tolist() != after[f"a.{part}"].tolist()


def test_every_training_event_has_a_ranker_of_its_own():
    events = set(training_events("ranker").values())
    assert len({load_ranker(event).head.tobytes() for event in (None, *events)}) == len(events) + 1 > 2


def test_compare_holds_the_event_out_and_report_knows_no_event(trained, rankers):
    scores = compare("items.json", methods=["brief", "baseline-v1"], references="track", save="kept")
    assert {id(ranker) for ranker in rankers} == {id(load_ranker(TRAINED))}
    assert scores.seen == {"brief": {"posts": [TRAINED]}}
    assert any("fitted without it" in note for note in scores.notes)
    for saved in ("kept", f"kept/brief/{TRAINED}.json", "kept/brief.run.jsonl.gz"):
        assert evaluate(saved, references="track").seen == scores.seen
    rankers.clear()
    ordinary = report("items.json", title=TRAINED_TITLE, days="days.json", out="ours.run.jsonl")
    assert {id(ranker) for ranker in rankers} == {id(load_ranker())}
    assert evaluate(ordinary, references="track").units[0].seen == ("references", "posts")
    assert any("carry no mark" in note for note in evaluate("ours.run.jsonl", references="track").notes)


def test_an_event_is_known_by_its_title_or_its_posts_ids(track, posts, rankers):
    write_lines(track / "titled.jsonl", posts(*TEXTS[0]))
    (track / "renamed.json").write_text(json.dumps(ITEMS).replace(EVENT, TRAINED))
    both = json.dumps(ITEMS).replace(f"{EVENT}-Twitter-0", f"{TRAINED}-Twitter-0").replace(EVENT, "CrisisFACTS-007")
    (track / "mixed.json").write_text(both)
    titles = {"titled.jsonl": TRAINED_TITLE.upper(), "renamed.json": TITLE, "mixed.json": TITLE, "items.json": TITLE}
    cases = [{"file": file, "title": title, "period": "all"} for file, title in titles.items()]
    (track / "cases.json").write_text(json.dumps(cases))
    scores = compare(cases="cases.json", methods="brief")
    assert list(map(id, rankers)) == [id(load_ranker(TRAINED))] * 2 + [id(load_ranker())] * 2
    assert [unit.seen for unit in scores.units] == [("posts",), ("posts",), ("references", "posts"), ()]


def test_every_format_marks_what_saw_the_event(trained):
    methods = ["brief", "oracle:reranker=none", "baseline-v1"]
    scores = compare("items.json", methods=methods, references="track", metrics=["rouge2"], held_out=False)
    shown = {format: scores.render(format).decode("utf-8-sig") for format in ("txt", "md", "tex", "csv", "json")}
    for format in ("txt", "md"):
        assert all(text in shown[format] for text in ("brief†‡", "none†", "baseline-v1 ", "† Saw", "‡ Uses"))
    assert r"{brief$^\dagger$$^\ddagger$} &" in shown["tex"]
    rows = list(csv.DictReader(shown["csv"].splitlines()))
    assert [row["seen"] for row in rows[:3]] == ["references posts", "references", ""]
    assert json.loads(shown["json"])["seen"]["brief"] == {"references": [TRAINED], "posts": [TRAINED]}


@pytest.mark.parametrize(("units", "tolerance"), [(3, 1e-12), (11, 1e-12), (16, 0.02)])
def test_the_paired_test_is_scipys(units, tolerance):
    rng = random.Random(units)
    differences = [round(rng.gauss(0.3, 1), 1) for _ in range(units)]
    exact = permutation_test([differences], np.mean, permutation_type="samples", n_resamples=np.inf, vectorized=True)
    assert randomisation_test(differences) == pytest.approx(exact.pvalue, abs=tolerance)


def test_holms_correction_steps_down_and_never_falls():
    corrected = holm({"a": 0.04, "b": 0.01, "c": 0.045, "d": 0.6})
    assert corrected == pytest.approx({"b": 0.04, "a": 0.12, "c": 0.12, "d": 0.6})


def test_stars_need_the_corrected_test_and_short_columns_say_so(track, posts):
    def everything(task):
        return Summary(candidates(task.passages))

    def silent():
        return lambda task: Summary([])

    cases = []
    for number, text in enumerate(chain(*TEXTS)):
        write_lines(track / f"{number}.jsonl", posts(text))
        cases.append({"file": f"{number}.jsonl", "references": [text] if number else []})
    (track / "cases.json").write_text(json.dumps(cases))
    one, two = (
        compare(cases="cases.json", methods=[everything, *others], metrics=["rouge2"])
        for others in ([silent()], [silent(), silent()])
    )
    cells = [scores.methods["<lambda>"]["rouge2:reference"] for scores in (one, two)]
    assert [(cell.p, cell.p_holm) for cell in cells] == [(2 / 64, 2 / 64), (2 / 64, 4 / 64)]
    assert "0.00* [-100.00, -100.00] (n=6)" in str(one)
    assert "*" not in str(two)
    assert r"{$<$lambda$>$} & {0.00$^*$ [-100.00, -100.00] (n=6)} \\" in one.render("tex").decode()
    row = list(csv.DictReader(two.render("csv").decode().splitlines()))[1]
    assert (row["rouge2:reference p_holm"], row["rouge2:reference n"]) == ("0.0625", "6")


def test_names_stay_text_in_latex(track):
    scores = compare("items.json", methods="baseline-v1", references={r"[x] \input{a} 5% & $_#^~": "bridge closed"})
    escaped = r"{[x] \textbackslash{}input\{a\} 5\% \& \$\_\#\textasciicircum{}\textasciitilde{}} &"
    assert escaped in scores.render("tex").decode("ascii")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("010", [0]), ("01[0-8]", [0, 2]), ("2010", [1]), ("01", []), ("facts-01?", [0, 2]), ("QUAKE", [1])],
)
def test_an_event_is_chosen_by_whole_numbers(pattern, expected):
    names = ["CrisisFACTS-010", "Haiti earthquake 2010", "pool/CrisisFACTS-018.jsonl", "Holy Wildfire 2018"]
    assert [at for at, name in enumerate(names) if chosen([pattern], name)] == expected
