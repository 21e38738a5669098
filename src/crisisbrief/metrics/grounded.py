"""Grounded coverage: credit for a group only where the posts bear it out."""

from collections.abc import Sequence
from datetime import datetime

import polars as pl

from crisisbrief.models.embedder import Embedder
from crisisbrief.records import Fact, GroupSection
from crisisbrief.tagging import Tagger


class Evidence:
    """What the tagger found in an event's posts."""

    def __init__(self, passages: pl.DataFrame, posts: pl.DataFrame, tagger: Tagger, embed: Embedder) -> None:
        tagged = passages.filter(~pl.col("foreign"), pl.col("groups").list.len() > 0)
        self._found = (
            tagged.select(id="sources", group="groups")
            .explode("id")
            .explode("group")
            .join(posts.select("id", "time"), on="id")
        )
        self.groups: set[str] = set(self._found["group"])
        self._pairs = set(self._found.select("id", "group").iter_rows())
        self._tagger, self._embed = tagger, embed

    def groups_between(self, start: datetime | None, end: datetime | None) -> set[str]:
        """The groups with evidence in one period. Without a start, it is the period of the posts without times."""
        time = pl.col("time").dt.epoch("s")
        inside = time.is_between(start.timestamp(), end.timestamp(), "left") if start and end else time.is_null()
        return set(self._found.filter(inside)["group"])

    def supports(self, sources: Sequence[str], group: str) -> bool:
        return any((source, group) in self._pairs for source in sources)

    def claims(self, facts: Sequence[Fact]) -> list[tuple[str, bool]]:
        """Each group that the tagger reads in a fact's own words, and whether one of its sources bears that out."""
        tags = self._tagger.tag([fact.text for fact in facts], self._embed) if facts else []
        return [
            (group, self.supports(fact.sources, group))
            for fact, groups in zip(facts, tags, strict=True)
            for group in groups
        ]


def coverage(covered: set[str], evidenced: set[str]) -> float | None:
    return len(covered & evidenced) / len(evidenced) if evidenced else None


def grounded_facts(facts: Sequence[Fact], evidence: Evidence, evidenced: set[str]) -> dict[str, float | None]:
    """The share of evidenced groups that facts cover with a supporting source, and the number claimed without one."""
    claims = evidence.claims(facts)
    supported = {group for group, borne_out in claims if borne_out}
    return {
        "evidenced": len(evidenced),
        "grounded": coverage(supported, evidenced),
        "unsupported": len({group for group, _ in claims} - supported),
    }


def grounded_sections(sections: Sequence[GroupSection], evidence: Evidence, evidenced: set[str]) -> float | None:
    """The same share for a report's group sections. "No reports found" cites nothing, so it earns nothing."""
    return coverage({part.group for part in sections if evidence.supports(part.sources, part.group)}, evidenced)
