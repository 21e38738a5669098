"""The CrisisFACTS streams, through `ir_datasets`, which asks for the user's registration and downloads them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from crisisbrief.errors import CrisisbriefError

DAY = re.compile(r"crisisfacts/\d{3}/\d{4}-\d\d-\d\d")


@contextmanager
def library(dataset: str) -> Iterator[Any]:
    """`ir_datasets`, with its failures to find or fetch this dataset explained."""
    try:
        import ir_datasets

        yield ir_datasets
    except (ModuleNotFoundError, KeyError) as error:
        raise CrisisbriefError(
            f"Cannot find {dataset}. Check the event and the day, and that ir_datasets comes from its CrisisFACTS "
            "branch: pip install git+https://github.com/allenai/ir_datasets.git@crisisfacts"
        ) from error
    except (RuntimeError, EOFError) as error:
        raise CrisisbriefError(
            f"The track did not accept the registration for {dataset} ({error}). Check that "
            "~/.ir_datasets/auth/crisisfacts.json holds your institution, contactname, email and institutiontype "
            "(Research, Industry or Public Sector), or give the track's raw files as input."
        ) from error
    except OSError as error:
        raise CrisisbriefError(f"Cannot download {dataset}: {error}. Check the network and try again.") from error


def items(day: str) -> list[dict[str, Any]]:
    with library(day) as ir_datasets:
        return [item._asdict() for item in ir_datasets.load(day).docs_iter()]
