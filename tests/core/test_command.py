import json
import re
import subprocess
import sys

import pytest

import crisisbrief
from crisisbrief.cli import VERBS, main
from crisisbrief.files import write_whole
from crisisbrief.pipelines.table import resolve

HEAVY = {
    "torch",
    "transformers",
    "scipy",
    "sklearn",
    "pandas",
    "spacy",
    "networkx",
    "openai",
    "huggingface_hub",
    "onnx",
}


def modules_after(*arguments):
    program = (
        "import sys, crisisbrief.cli as c\ntry: c.main(sys.argv[1:])\nfinally: print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def test_help_imports_no_numerical_library():
    assert not modules_after("--help") & (HEAVY | {"numpy", "polars"})


def test_once_the_model_is_on_disk_a_report_needs_no_heavy_library_and_no_hub(tmp_path):
    out = tmp_path / "report.json"
    assert main(["report", "--example", "--out", str(out)]) == 0
    first = out.read_bytes()
    assert not modules_after("report", "--example", "--out", str(out)) & HEAVY
    assert out.read_bytes() == first
    assert {"facts", "leads", "figures", "groups"} <= set(json.loads(first)["periods"][0])


def test_the_library_has_the_commands_verbs():
    assert all(callable(getattr(crisisbrief, verb)) for verb in VERBS)


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["--method", "best"], "qilp"),
        (["--method", "qilp:gama=0"], "gamma"),
        (["--method", "qilp:gamma=much"], "crisisbrief methods"),
        (["--method", "sum"], "--llm-url"),
        (["--facts", "0"], "one or more"),
        (["--out", "report.pages"], "html"),
        (["--out", "no/such/folder/report.md"], "Check the folder"),
    ],
)
def test_a_wrong_option_gets_its_remedy(arguments, remedy, capsys):
    assert main(["report", "--example", *arguments]) == 1
    assert remedy in capsys.readouterr().err


def test_every_listed_method_resolves(capsys):
    assert main(["methods"]) == 0
    listing = capsys.readouterr().out
    for row in crisisbrief.methods():
        assert resolve(row["name"]).name in listing


def test_an_interrupt_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch):
    def interrupt(_descriptor):
        raise KeyboardInterrupt

    write_whole(tmp_path / "report.md", b"earlier")
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_whole(tmp_path / "report.md", b"later")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_out_may_repeat_and_a_bad_name_stops_all(tmp_path, capsys):
    names = [tmp_path / "a.md", tmp_path / "b.json"]
    assert main(["report", "--example", "--out", str(names[0]), "--out", "c.pdf"]) == 1
    assert not names[0].exists()
    assert main(["report", "--example", *(f"--out={name}" for name in names)]) == 0
    assert names[0].read_text("utf-8").startswith(f"# {json.loads(names[1].read_bytes())['title']}\n")


def test_ask_prints_cited_answers(tmp_path, capsys):
    assert main(["ask", "--example", "Where can I take horses?", "--count", "1"]) == 0
    answer, _, sources = capsys.readouterr().out.partition("Sources")
    assert "horses" in answer
    assert re.search(r"\[1\] \d+ Sep 2031 .* id fictional-", sources)
    (posts := tmp_path / "posts.txt").write_text("The river is rising\n")
    assert main(["ask", str(posts), str(posts)]) == 1
    assert "Put the question last" in capsys.readouterr().err
