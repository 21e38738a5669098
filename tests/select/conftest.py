import os
from importlib.util import find_spec

import pytest


@pytest.fixture
def spacy_model():
    if not (find_spec("en_core_web_sm") or os.environ.get("CI")):
        pytest.skip("run: python -m spacy download en_core_web_sm")
    return "en_core_web_sm"
