import pytest
from track_files import write_files


@pytest.fixture
def track(tmp_path, monkeypatch):
    """Work in a folder that holds the fictional event's items, day list and reference files."""
    write_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path
