"""The questions that no post of a period answered, and no section of its report."""

import re
from collections.abc import Sequence

import polars as pl
from Stemmer import Stemmer

from crisisbrief.records import Gap, Period
from crisisbrief.situation.novelty import shown_entries
from crisisbrief.situation.scene import Scene
from crisisbrief.tables import ON_TOPIC

LIKELIEST = 600  # passages a period that are searched first; the rest, only for what these leave open
WORD = "[a-z0-9à-ÿ]{3,}"
ENOUGH = 2  # the weight of one telling word, or of two loose ones
ASKING = (
    "the and are was were has have had been being how many much what which where when who why there any anything not "
    "for with from that this did does can could will must still out down under into its their next far bad high strong "
    "people area place affected incident event happened reported confirmed officials taken get needed handed going "
    "safe work"
)
# A post with one of these words may be about anything; it takes two of them to answer a question.
LOOSE = (
    "search swept stuck residents center open capacity sick children kids homes houses buildings threatened closed "
    "blocked traffic port cancelled suspended disrupted lost restored supplies gas phone internet service cell network "
    "signal water safe drink goods public health waste schools offices state governor emergency disaster guard "
    "teams issued watch effect alert expected tonight tomorrow conditions weather help red cross million cost damage "
    "cause started fire size percent burned moving rate spread fighting engines air quality ash storm make track "
    "waves coastal coast feet fallen level record creek risen failed struck buried touch path miles rated survey lines "
    "ice threat warning plant stay wear protection active power customers hazardous evacuees police vulnerable "
    "volunteers materials"
)
# A section that holds something answers the questions that have these words.
SECTION_WORDS = {
    "dead": "died|killed|dead|death|fatalit",
    "injured": "hurt|injur|wounded",
    "missing": "missing",
    "evacuated": "many.*(?:evacu|displaced|affected)",
    "structures": "(?:homes|buildings|structures|what was).*(?:damaged|destroyed)",
    "area": "acres|area.*burn",
    "containment": "contain",
    "outages": "lost power|without power|power out|outage",
    "evacuation": "evacuation|being evacuated|must evacuate",
    "shelter": "(?:where|what|which).*shelters",
    "road": "roads",
    "lead": "trapped|rescued|urgent",
    "group": "elderly|disabled|at.risk|vulnerable",
    "any": "^what happened",
}


def _stems(words: list[str]) -> list[str]:
    return Stemmer("english", 0).stemWords(words)


def _wanted(scene: Scene) -> pl.DataFrame:
    """For each query, its stems, and how far each goes towards answering it."""
    asking, loose = set(_stems(ASKING.split())), set(_stems(LOOSE.split()))
    rows = []
    for query in scene.queries:
        stems = set(_stems(re.findall(WORD, f"{query.text} {query.terms}".lower())))
        stems = stems - asking or stems
        rows += [(query.id, stem, 1 if stem in loose and len(stems) > 1 else ENOUGH) for stem in stems]
    return pl.DataFrame(rows, schema={"query": pl.String, "stem": pl.String, "weight": pl.Int8}, orient="row")


def _answered(passages: pl.DataFrame, wanted: pl.DataFrame) -> set[tuple[int, str]]:
    """The pairs of a period and a query that one of the passages answers."""
    tokens = passages.select("period", word=pl.col("lower").str.extract_all(WORD))
    tokens = tokens.with_row_index().explode("word").drop_nulls()
    words = tokens.select("word").unique()
    known = words.with_columns(stem=pl.Series(_stems(words["word"].to_list()), dtype=pl.String)).join(wanted, on="stem")
    hits = tokens.join(known, on="word").unique(["index", "query", "stem"])
    weights = hits.group_by("period", "index", "query").agg(pl.sum("weight"))
    return set(weights.filter(pl.col("weight") >= ENOUGH).select("period", "query").unique().iter_rows())


def _covered(period: Period) -> re.Pattern[str]:
    sections = {*(figure.kind for figure in period.figures), *(status.kind for status in period.statuses)}
    sections |= {"lead"} if period.leads else set()
    sections |= {"group"} if any(group.reports for group in period.groups) else set()
    sections |= {"any"} if any(shown_entries(period)) else set()
    return re.compile("|".join(SECTION_WORDS[section] for section in sorted(sections)) or "$^", re.IGNORECASE)


def gaps(scene: Scene, passages: pl.DataFrame, periods: Sequence[Period]) -> list[tuple[Gap, ...]]:
    """For periods whose other sections are filled. `passages` has a `lower` column.

    A post answers a question if it is a statement about the incident and shares the question's telling words.
    """
    if not scene.queries:
        return [() for _ in periods]
    wanted = _wanted(scene)
    statement = (
        (pl.col("topical") >= ON_TOPIC)
        & (pl.col("useful") >= 0.15)
        & ~pl.col("foreign")
        & ~pl.col("lower").str.ends_with("?")
    )
    ranked = passages.select("period", "lower", "useful", statement=statement).filter("statement")
    likely = pl.col("useful").rank("ordinal", descending=True).over("period") <= LIKELIEST
    shown = [(at, entry.text.lower()) for at, period in enumerate(periods) for entry in shown_entries(period)]
    lines = pl.DataFrame(shown, schema={"period": pl.Int32, "lower": pl.String}, orient="row")
    answered = _answered(pl.concat([lines, ranked.filter(likely).select("period", "lower")]), wanted)
    for (at,), rest in ranked.filter(~likely).partition_by("period", as_dict=True).items():
        still_open = wanted.filter(~pl.col("query").is_in([query for period, query in answered if period == at]))
        beginnings = still_open["stem"].str.strip_suffix("i").to_list()
        if beginnings:
            answered |= _answered(rest.filter(pl.col("lower").str.contains_any(beginnings)), still_open)
    return [
        tuple(
            Gap(text=query.text, query=query.id)
            for query in scene.queries
            if (at, query.id) not in answered and not covered.search(query.text)
        )
        for at, covered in enumerate(map(_covered, periods))
    ]
