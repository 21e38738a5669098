"""Query sets: ours for each hazard, or the user's."""

from collections.abc import Sequence
from os import PathLike

from crisisbrief.records import Query

Queries = str | PathLike[str] | Sequence[Query | str] | None


def load_queries(hazard: str, given: Queries = None) -> list[Query]:
    return [Query("casualties", "How many people have been killed", "killed dead")]
