"""`tag`: each post's vulnerable groups, urgency and claims."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import polars as pl

from crisisbrief import corpus
from crisisbrief.api.reporting import log_tally
from crisisbrief.api.stream import Stream
from crisisbrief.claims.labels import COUNTS
from crisisbrief.claims.reader import Claim, Reader
from crisisbrief.claims.subjects import is_name
from crisisbrief.files import write_whole
from crisisbrief.read import check_apart
from crisisbrief.situation.developments import HEADINGS

log = logging.getLogger(__name__)

SURE = 0.55  # the reader's confidence under which a claim is uncertain
URGENT = 0.5  # the chance of a call for help; a report also lists fainter ones, as doubtful
CLAIM = pl.Struct(
    dict.fromkeys(("kind", "span", "stance"), pl.String)
    | {"value": pl.Float64, "place": pl.String, "speaker": pl.String, "confidence": pl.Float64}
)


def _claim(claim: Claim) -> dict[str, Any]:
    """People in shelters are among the evacuated. An increment, a zero or word on all subjects is not `asserted`."""
    stance = claim.stance if claim.stance != "asserted" or claim.scope in ("whole", "part") else claim.scope
    if stance == "asserted" and not (claim.confidence >= SURE and (claim.kind in COUNTS or is_name(claim.span))):
        stance = "uncertain"
    return {
        "kind": "evacuated" if claim.kind == "sheltered" else claim.kind,
        "span": claim.span,
        "stance": stance,
        "value": claim.quantity and claim.quantity.value,
        "place": claim.place or None,
        "speaker": claim.speaker or None,
        "confidence": round(claim.confidence, 3),
    }


def as_lines(tags: pl.DataFrame) -> bytes:
    """JSON Lines, with times in ISO 8601."""
    return tags.with_columns(pl.col("time").dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z")).write_ndjson().encode()


def tag(
    inputs: Any,
    *,
    out: str | PathLike[str] | None = None,
    groups: str | PathLike[str] | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    day_first: bool | None = None,
    reader: Reader | None = None,
) -> pl.DataFrame:
    """Each post's `id`, `time`, `text`, `groups`, `urgent`, `claims`, `topic` and `urgency`; also to `out`."""
    check_apart(out, inputs, groups)
    stream = Stream(timezone=timezone, groups=groups, reader=reader).add(inputs, columns=columns, day_first=day_first)
    passages, read = stream.cascade(stream.pieces.with_columns(family=corpus.families(stream.pieces)))
    log_tally(stream.tally(passages, {}))
    for notice in stream.notices:
        log.info("%s", notice)
    readings = stream.tagger.reader(read["text"].to_list())
    found = {"claims": [[_claim(claim) for claim in each.claims] for each in readings]}
    topics = [HEADINGS[each.topic][0] if each.useful >= 0.5 else None for each in readings]
    said = pl.DataFrame({**found, "topic": topics}, schema={"claims": pl.List(CLAIM), "topic": pl.String})
    marked = passages.join(said.with_columns(read["family"]), on="family", how="left", maintain_order="left")
    marked = marked.filter(pl.col("claims").is_not_null() | (pl.col("groups").list.len() > 0))
    in_order = pl.element().cast(pl.Enum(stream.tagger.names)).drop_nulls().unique().sort().cast(pl.String)
    by_post = (
        marked.select("groups", "urgency", "claims", "topic", id="sources")
        .explode("id")
        .group_by("id")
        .agg(
            pl.col("groups").explode(),
            (pl.max("urgency") >= URGENT).alias("urgent"),
            pl.col("claims").explode().drop_nulls(),
            pl.col("topic").drop_nulls().first(),
            pl.max("urgency").cast(pl.Float64).round(3),
        )
        .with_columns(pl.col("groups").list.eval(in_order))
    )
    tags = (
        stream.posts.select("id", pl.col("time").dt.convert_time_zone(stream.zone.key), "text")
        .join(by_post, on="id", how="left", maintain_order="left")
        .with_columns(
            pl.col("groups", "claims").fill_null([]), pl.col("urgent").fill_null(False), pl.col("urgency").fill_null(0)
        )
    )
    if out is not None:
        write_whole(out, as_lines(tags))
        log.info("Wrote %s", out)
    return tags
