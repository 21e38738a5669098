"""Where a text names a group or a resource."""

from typing import Literal, NamedTuple

Kind = Literal["group", "resource"]


class Mention(NamedTuple):
    start: int
    end: int
    kind: Kind
    label: str  # "medical" is both a group and a resource, so read it with `kind`
