"""The desk: a local web application that follows a running incident.

web          the pages, the JSON API and the guard in front of both
service      everything that a user can do, as methods of `Desk`
sources      folders, feeds and searches, and the fetcher that keeps them off private addresses
live         each incident's stream, refreshed in the background
draft        the report as it would be published now; `unseen` is what its publisher has not read
intake       from a reading to durable posts, with holdings and controls
store        the SQLite file
"""

from collections.abc import Sequence
from os import PathLike

PORT = 8209


def serve(
    *,
    port: int = PORT,
    host: str = "127.0.0.1",
    data: str | PathLike[str] | None = None,
    token: str | None = None,
    names: Sequence[str] = (),
    queries: str | PathLike[str] | None = None,
    groups: str | PathLike[str] | None = None,
) -> None:
    """Run the desk until it is interrupted.

    `data` is its SQLite file. Where other machines can reach it, by `host` or under further `names`, visitors need
    `token`; one is made if none is given. `queries` and `groups` are as for `report`, and hold for every incident.
    """
    from crisisbrief.api.following import Tailoring
    from crisisbrief.desk.web.server import run

    run(host=host, port=port, data=data, token=token, names=names, tailoring=Tailoring(queries, groups))
