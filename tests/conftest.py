"""Fixtures that every part of the suite shares."""

import logging
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import settings

pytest_plugins = ["llm_server"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _encode_each_text_once():
    """The real encoder, whose output depends on nothing but the text, remembered from test to test."""
    from crisisbrief.claims import reader

    known, load = {}, reader.encoder

    def encode(texts):
        new = [text for text in texts if text not in known]
        known.update(zip(new, load()(new), strict=True))
        return [known[text] for text in texts]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "encoder", lambda: encode)
        yield


@pytest.fixture(autouse=True)
def _forget_the_commands_log_handler():
    """It writes to a standard error that pytest closes after each test."""
    yield
    logging.getLogger("crisisbrief").handlers.clear()


@pytest.fixture
def posts():
    """Make posts from texts, or from (hours after the start, text) pairs. Ids are p0, p1 and so on."""

    def make(*items):
        start = datetime(2031, 5, 4, tzinfo=UTC)
        return [
            {"id": f"p{i}", "text": item}
            if isinstance(item, str)
            else {"id": f"p{i}", "time": (start + timedelta(hours=item[0])).isoformat(), "text": item[1]}
            for i, item in enumerate(items)
        ]

    return make


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") or os.environ.get("CI")):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
