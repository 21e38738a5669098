"""What the first stage sees: which labels a text has a cue for, and the words and kinds of words around it."""

from collections.abc import Iterator, Mapping

import polars as pl

from crisisbrief.tables import Array
from crisisbrief.tagging.lexicon import Lexicon
from crisisbrief.tagging.vocabulary import URGENT, Group, cues, lexicon_of

# Steps of `weights.distress`. The first, which about one post in thirty reaches, stands in for a cue phrase.
DISTRESS = (-2.5, -2.0, -1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0)
CALL_TAG = r"#[A-Za-z]*(?:[Rr]escue|RESCUE|SOS|[Mm]issing)"
STREET = "st|street|rd|road|ave|avenue|dr|drive|ln|lane|ct|court|way|blvd|loop|close|row|terrace|place|circle|trail"
PHONE = r"[0-9]{3}[ .\-]?[0-9]{3,4}[ .\-]?[0-9]{4}"
SHAPES = {
    "shape:phone": PHONE,
    "shape:house": r"[0-9] (?:[A-Za-z.]+ ){1,3}(?i-u:" + STREET + r")(?-u:\b)"
    r"|(?i-u:rue|calle|avenida|blk|block|lot|apt|unit) (?:[A-Za-z]+ ){0,2}#?[0-9]",
    "shape:total": r"(?i-u)(?:[0-9]{2}|hundreds|thousands|dozens|[a-z]ty"
    r"|(?:[3-9]|three|four|five|six|seven|eight|nine) (?:people|persons|others))\+? "
    r"(?:(?:of|people|persons|personas|others|more|still|are|remain|now|feared|reported|confirmed) ){0,3}"
    r"(?:missing|unaccounted|dead|killed|desaparecid|muertos)|(?:kill(?:s|ed|ing)|toll) (?:[a-z]+ ){0,3}[0-9]",
    "shape:question": r"\?",
}
# What a sum of features cannot express: one kind of wording in the absence of others.
OWN, ONGOING = "context:kin context:self", "context:unanswered context:plea"
REACHABLE = "context:plea shape:house shape:phone"
RULES = {
    "rule:said outright": (
        "context:caught",
        "context:safe context:deceased context:advice context:toll context:chatter context:prayer context:appeal "
        "context:politics context:past context:venue context:crime",
    ),
    "rule:animals alone": ("context:animal", f"{OWN} context:person"),
    "rule:bare total": ("shape:total", f"context:kin {REACHABLE}"),
    "rule:manhunt": ("context:crime", f"{OWN} context:caught context:hazard"),
    "rule:over": ("outcome:safe", f"outcome:doubt {ONGOING} danger:missing"),
    "rule:dead": ("context:deceased", f"{OWN} {ONGOING}"),
    "rule:joke": ("context:joke", REACHABLE),
    "rule:advice": ("context:hotline", f"{OWN} shape:house danger:missing"),
}
PRESUMING = {"rule:said outright": True, "rule:animals alone": False, "rule:joke": False, "rule:over": False}  # a call


def cue_lexicon(groups: Mapping[str, Group]) -> Lexicon:
    """The phrases that make a text worth weighing, as "words:elderly" or "danger:trapped", and the exceptions."""
    phrases = {name: listed for name, listed in cues().items() if name.startswith(("danger:", "except:"))}
    for name, group in groups.items():
        phrases |= {f"words:{name}": group.words, f"hints:{name}": group.hints, f"except:{name}": group.exceptions}
    return Lexicon(phrases)


def _standing_in(rows: pl.Series, name: str) -> pl.DataFrame:
    """A cue of danger that is no phrase."""
    return rows.to_frame("row").with_columns(
        phrase=pl.lit(f"<{name}>"), label=pl.lit(URGENT), kind=pl.lit(f"danger:{name}")
    )


def cue_phrases(texts: pl.Series, plain: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    """Each cue that no exception holds: `row`, `phrase`, `label` and `kind`."""
    kind, name = (pl.col("concept").str.splitn(":", 2).struct[part] for part in (0, 1))
    hits = lexicon.search(plain).select(
        "row",
        "phrase",
        label=pl.when(kind == "danger").then(pl.lit(URGENT)).otherwise(name),
        kind=pl.when(kind == "danger").then("concept").otherwise(kind),
    )
    excused = hits.join(hits.filter(kind="except"), on=["row", "label"]).filter(
        pl.col("phrase_right").str.contains(pl.col("phrase"), literal=True)
    )
    tagged = _standing_in(texts.str.contains(CALL_TAG).arg_true(), "rescue")
    return pl.concat([hits.join(excused, on=["row", "label", "phrase"], how="anti"), tagged])


def _kinds(texts: pl.Series, plain: pl.Series, rows: pl.Series) -> pl.DataFrame:
    """The kinds of context in the given rows: `row` and `feature`."""
    found = lexicon_of("context:", "outcome:").search(plain.gather(rows))
    cued = texts.gather(rows).to_frame("text").with_columns(row=rows)
    shapes = (
        cued.filter(pl.col("text").str.contains(pattern)).select("row", feature=pl.lit(name))
        for name, pattern in SHAPES.items()
    )
    return pl.concat([pl.DataFrame({"row": rows.gather(found["row"]), "feature": found["concept"]}), *shapes]).unique()


def _ruled(kinds: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Each of RULES as a feature of the rows that it fits."""
    for name, (having, without) in RULES.items():
        excused = kinds.filter(pl.col("feature").is_in(without.split()))
        yield kinds.filter(feature=having).join(excused, on="row", how="anti").with_columns(feature=pl.lit(name))


def features(texts: pl.Series, plain: pl.Series, distress: Array, lexicon: Lexicon) -> pl.DataFrame:
    """For each text and each label that it has a cue for, the distinct features: `row`, `label` and `feature`."""
    found = cue_phrases(texts, plain, lexicon)
    worded = _standing_in(pl.Series(distress > DISTRESS[0]).arg_true(), "wording")
    found = pl.concat([found, worded.join(found, on=["row", "label"], how="anti")])
    cued = found.select("row", "label").unique()
    rows = cued["row"].unique()
    kinds = pl.concat(
        [cued.join(_kinds(texts, plain, rows), on="row"), found.select("row", "label", feature="kind").unique()]
    )
    pairs = kinds.join(kinds, on=["row", "label"]).filter(pl.col("feature") < pl.col("feature_right"))
    words = pl.DataFrame({"row": rows, "feature": plain.gather(rows).str.split(" ").list.unique()}).explode("feature")
    phrase = pl.col("phrase").str.strip_chars().str.replace(r"[0-9]+", "0")
    calls = cued.filter(label=URGENT)
    heard = distress[calls["row"].to_numpy()]
    return pl.concat(
        [
            *(calls.filter(heard > step).with_columns(feature=pl.lit(f"distress:{step}")) for step in DISTRESS),
            *_ruled(kinds.filter(label=URGENT)),
            kinds,
            pairs.select("row", "label", feature=pl.col("feature") + "+" + pl.col("feature_right")),
            found.select("row", "label", feature="cue:" + phrase).unique(),
            cued.join(words, on="row"),  # the empty word, which every plain text has, carries the intercept
        ]
    )
