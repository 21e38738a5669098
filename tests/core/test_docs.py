"""The manual's `console` and `python` examples run as written, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from crisisbrief.cli import VERBS, main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_resolve(page, tmp_path, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {}
    monkeypatch.chdir(tmp_path)
    for language, filename, code in BLOCK.findall(text):
        if filename:
            Path(filename).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "console":
            commands = re.findall(r"^\$ (.*)", code.replace("\\\n", ""), re.MULTILINE)
            assert commands
            for command in commands:
                program, *arguments = shlex.split(command, comments=True)
                if program == "echo":
                    Path(arguments[-1]).write_text(arguments[0], encoding="utf-8")
                    continue
                assert (program, main(arguments)) == ("crisisbrief", 0), command
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_the_readme_names_every_command_and_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [verb for verb in VERBS if f"`{verb}`" not in readme and f"crisisbrief {verb}" not in readme] == []
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
