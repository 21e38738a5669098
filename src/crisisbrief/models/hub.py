"""Fetch a model's files from a folder or the Hugging Face Hub."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crisisbrief.errors import CrisisbriefError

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


def model_file(name: str, filename: str) -> Path:
    """One file of the model `name`. A download shows a progress bar and happens once."""
    if Path(name).is_dir():
        if not (path := Path(name, filename)).is_file():
            raise CrisisbriefError(f"The model folder {name} has no {filename}. Copy the whole model there.")
        return path

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with loading(name):
        if isinstance(cached := try_to_load_from_cache(name, filename), str):
            return Path(cached)
        log.info("Downloading %s of %s (once)", filename, name)
        return Path(hf_hub_download(name, filename))
