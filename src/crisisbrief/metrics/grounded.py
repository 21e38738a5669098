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
        self._passages = passages.filter(~pl.col("foreign")).select("text", id="sources", group="groups")
        tagged = self._passages.filter(pl.col("group").list.len() > 0)
        self._found = tagged.explode("id").explode("group").join(posts.select("id", "time"), on="id")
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
        tags = self._tag([fact.text for fact in facts])
        made = [(fact.sources, group) for fact, groups in zip(facts, tags, strict=True) for group in groups]
        known = self._pairs | self._reread({id for claim in made if not self.supports(*claim) for id in claim[0]})
        return [(group, any((source, group) in known for source in sources)) for sources, group in made]

    def _tag(self, texts: list[str]) -> Sequence[Sequence[str]]:
        return self._tagger.tag(texts, self._embed) if texts else []

    def _reread(self, ids: set[str]) -> set[tuple[str, str]]:
        """These posts' groups, read as closely as facts are. In a large stream the tagger skims most posts."""
        if not ids:
            return set()
        rows = (
            self._passages.explode("id").filter(pl.col("id").is_in(list(ids))).group_by("text").agg("id").sort("text")
        )
        tags = self._tag(rows["text"].to_list())
        return {(id, group) for posts, groups in zip(rows["id"], tags, strict=True) for id in posts for group in groups}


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
