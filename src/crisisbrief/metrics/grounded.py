"""Grounded coverage: credit for a group only where the posts bear it out."""

from collections.abc import Sequence
from datetime import datetime

import polars as pl

from crisisbrief.claims.tagger import Tagger
from crisisbrief.records import Fact, GroupSection

Claim = tuple[Sequence[str], str]  # the sources cited, and the group


class Evidence:
    """What the tagger found in an event's posts."""

    def __init__(self, passages: pl.DataFrame, posts: pl.DataFrame, tagger: Tagger) -> None:
        self._passages = passages.filter(~pl.col("unrelated")).select("text", id="sources", group="groups")
        tagged = self._passages.filter(pl.col("group").list.len() > 0)
        self._found = tagged.explode("id").explode("group").join(posts.select("id", "time"), on="id")
        self.groups: set[str] = set(self._found["group"])
        self._pairs = set(self._found.select("id", "group").iter_rows())
        self._tagger = tagger

    def groups_between(self, start: datetime | None, end: datetime | None) -> set[str]:
        """The groups with evidence in one period. Without a start, it is the period of the posts without times."""
        time = pl.col("time").dt.epoch("s")
        inside = time.is_between(start.timestamp(), end.timestamp(), "left") if start and end else time.is_null()
        return set(self._found.filter(inside)["group"])

    def supports(self, sources: Sequence[str], group: str) -> bool:
        return any((source, group) in self._pairs for source in sources)

    def claims(self, facts: Sequence[Fact]) -> list[Claim]:
        """Each group that the tagger reads in a fact's own words, with that fact's sources."""
        tags = self._tag([fact.text for fact in facts])
        return [(fact.sources, group) for fact, groups in zip(facts, tags, strict=True) for group in groups]

    def unsupported(self, claims: Sequence[Claim]) -> set[str]:
        """The groups that no cited post speaks of. These posts are read again as closely as the facts were,
        because in a large stream the tagger only skims most of them."""
        if not claims:
            return set()
        ids = {source for sources, _ in claims for source in sources}
        cited = self._passages.explode("id").filter(pl.col("id").is_in(list(ids)))
        texts = sorted(set(cited["text"]))
        tags = dict(zip(texts, self._tag(texts), strict=True))
        said = {(id, group) for text, id in cited.select("text", "id").iter_rows() for group in tags[text]}
        borne_out = {group for sources, group in claims if any((source, group) in said for source in sources)}
        return {group for _, group in claims} - borne_out

    def _tag(self, texts: list[str]) -> Sequence[Sequence[str]]:
        return self._tagger.tag(texts) if texts else []


def coverage(covered: set[str], evidenced: set[str]) -> float | None:
    return len(covered & evidenced) / len(evidenced) if evidenced else None


def grounded_facts(facts: Sequence[Fact], evidence: Evidence, evidenced: set[str]) -> dict[str, float | None]:
    """The share of evidenced groups that facts cover with a supporting source, and the number claimed without one."""
    claims = evidence.claims(facts)
    supported = {group for sources, group in claims if evidence.supports(sources, group)}
    return {
        "evidenced": len(evidenced),
        "grounded": coverage(supported, evidenced),
        "unsupported": len(evidence.unsupported([claim for claim in claims if claim[1] not in supported])),
    }


def grounded_sections(sections: Sequence[GroupSection], evidence: Evidence, evidenced: set[str]) -> float | None:
    """The same share for a report's group sections. "No reports found" cites nothing, so it earns nothing."""
    return coverage({part.group for part in sections if evidence.supports(part.sources, part.group)}, evidenced)
