"""A damaged model cache mends itself."""

import hashlib
import json
import os

import huggingface_hub
import pytest

from crisisbrief.models.cache import stored
from crisisbrief.models.hub import model_file

WHOLE = b'{"layers": 12}'


@pytest.fixture(autouse=True)
def _cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CRISISBRIEF_CACHE", str(tmp_path))


@pytest.mark.parametrize(
    ("content", "touched", "builds"),
    [(WHOLE, 1, 1), (b"", 1, 2), (WHOLE.replace(b"12", b"13"), 1, 2), (bytes(len(WHOLE)), 0, 2)],
    ids=["copied", "emptied", "changed but valid", "rotted in place"],
)
def test_a_file_is_built_again_only_when_damaged(tmp_path, content, touched, builds):
    made = []

    def load():
        return stored("m/config", lambda: made.append(1) or WHOLE, lambda path: json.loads(path.read_text()))

    load()
    path = tmp_path / "models/m/config"
    moment = path.stat().st_mtime_ns + touched * 10**9
    path.write_bytes(content)
    os.utime(path, ns=(moment, moment))
    assert (load(), load(), len(made)) == ({"layers": 12}, {"layers": 12}, builds)


@pytest.mark.parametrize(("content", "downloads"), [(WHOLE, []), (WHOLE[:5], [True])])
def test_a_download_is_fetched_again_only_when_damaged(tmp_path, monkeypatch, content, downloads):
    blob, forced = tmp_path / hashlib.sha256(WHOLE).hexdigest(), []
    blob.write_bytes(content)

    def download(name, filename, force_download):
        forced.append(force_download)
        blob.write_bytes(WHOLE)
        return str(blob)

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: str(blob))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert [model_file("a/b", "config.json").read_bytes() for _ in range(2)] == [WHOLE, WHOLE]
    assert forced == downloads
