"""Where crisisbrief keeps downloads, how it decodes a file, and how it writes one."""

import os
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from crisisbrief.errors import CrisisbriefError

TRAINED = Path(__file__).with_name("trained")  # the weights that `training` makes
# What spreadsheets and editors save in. Rarer ones would only win wrong guesses on short files.
SAVED_AS = (
    "utf-8 utf-8-sig utf-16 utf-32 cp1252 mac-roman cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp874 cp932 cp949 "
    "gb18030 big5"
).split()


def cache_folder() -> Path:
    return Path(os.environ.get("CRISISBRIEF_CACHE") or user_cache_path("crisisbrief"))


def utf8(data: bytes) -> bytes:
    """Text in whatever encoding it was saved in."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=SAVED_AS, no_match_encoding="utf-8")
    encoding = found["encoding"] or "utf-8"
    return data if encoding == "utf-8" else data.decode(encoding, errors="replace").encode()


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
