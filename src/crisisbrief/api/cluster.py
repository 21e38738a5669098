"""Where `compare` does its units of work: in this process, or on Dask's distributed scheduler."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from crisisbrief.errors import CrisisbriefError, require

Work = Callable[[], Any]
PATIENCE = 30  # seconds to wait for the scheduler


@contextmanager
def workers(scheduler: str | None) -> Iterator[Callable[[Work], Work]]:
    """A function that hands work over, and returns the call that gives its result."""
    if scheduler is None:
        yield lambda work: work
        return
    distributed = require("distributed", "cluster")
    try:
        client = distributed.Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CrisisbriefError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler` and give its address."
        ) from error
    with client:
        # The posts travel inside the task, so the scheduler can give it to another worker when one dies.
        yield lambda work: client.submit(work, pure=False).result
