"""Where crisisbrief keeps downloads, and how it writes a file."""

import os
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from crisisbrief.errors import CrisisbriefError


TRAINED = Path(__file__).with_name("trained")  # the weights that `training` makes


def cache_folder() -> Path:
    return Path(os.environ.get("CRISISBRIEF_CACHE") or user_cache_path("crisisbrief"))


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace the file in one step, so that an interrupt or a full disk leaves the earlier one as it was."""
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise CrisisbriefError(
            f"Cannot write {path}: {error.strerror}. Check the folder, or choose another."
        ) from error
    finally:
        draft.unlink(missing_ok=True)
