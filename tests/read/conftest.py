import json
from zoneinfo import ZoneInfo

import pytest

from crisisbrief.read import Upload, read


@pytest.fixture
def load():
    """Read bytes, text, or anything else as JSON, as if from a file of that name."""

    def run(content, name="posts", zone="UTC", **options):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        return read(Upload(name, text if isinstance(text, bytes) else text.encode()), zone=ZoneInfo(zone), **options)

    return run
