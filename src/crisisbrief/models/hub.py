"""Fetch a model's files from a folder or the Hugging Face Hub."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crisisbrief.errors import CrisisbriefError
from crisisbrief.models.cache import is_intact, record_checksum

log = logging.getLogger(__name__)


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Explain a library's failure to fetch or open the model `name`."""
    try:
        yield
    except Exception as error:
        raise CrisisbriefError(
            f"Cannot load the model {name} ({type(error).__name__}). Check the name and the connection to "
            "huggingface.co: a model needs the network once, and runs without it afterwards."
        ) from error


def _matches_its_name(path: Path) -> bool:
    """The Hub's cache names a file by its SHA-256, or by Git's SHA-1, where the system has links."""
    name = path.resolve().name
    if len(name) not in (40, 64):
        return True
    start = hashlib.sha256() if len(name) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: start).hexdigest() == name


def model_file(name: str, filename: str) -> Path:
    """One file of the model `name`. A download shows a progress bar and happens again only after damage."""
    if Path(name).is_dir():
        if not (local := Path(name, filename)).is_file():
            raise CrisisbriefError(f"The model folder {name} has no {filename}. Copy the whole model there.")
        return local

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with loading(name):
        cached = try_to_load_from_cache(name, filename)
        path = Path(cached) if isinstance(cached, str) else None
        if path and is_intact(path):
            return path
        if not (path and _matches_its_name(path)):
            log.info("Downloading %s of %s (%s)", filename, name, "again, as it is damaged" if path else "once")
            path = Path(hf_hub_download(name, filename, force_download=bool(path)))
        record_checksum(path)
        return path
