"""Where `compare` does its units of work: in this process, or on Dask's distributed scheduler."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from crisisbrief.errors import CrisisbriefError, require

log = logging.getLogger(__name__)

Work = Callable[[], Any]
PATIENCE = 30  # seconds to wait for the scheduler


def _submit(client: Any, work: Work) -> Work:
    """The posts travel inside the task, so the scheduler can give it to another worker when one dies."""
    try:
        return client.submit(work, pure=False).result
    except TypeError as error:
        raise CrisisbriefError(
            f"A method or model cannot be sent to the cluster ({error.__cause__}). It must be one that pickles."
        ) from error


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
        if not client.nthreads():
            log.warning(
                "The scheduler has no workers yet. The work waits until `dask worker %s` starts one.", scheduler
            )
        yield partial(_submit, client)
