"""The questions that no post of a period answered, and no section of its report."""

import csv
import re
from collections.abc import Sequence
from functools import cache, reduce
from pathlib import Path

import polars as pl
from Stemmer import Stemmer

from crisisbrief.records import Gap, Period, Query
from crisisbrief.situation.hazards import EDGE
from crisisbrief.situation.novelty import shown_entries
from crisisbrief.situation.scene import Scene
from crisisbrief.tables import ON_TOPIC

LIKELIEST = 600  # passages a period that are searched first; the rest, only for what these leave open
USEFUL = 0.25  # below this, a passage that has the words of an answer seldom is one
WORD = "[a-z0-9à-ÿ]{3,}"
COUNT = (
    "[0-9]+|no|none|nobody|an? (?:[a-z]+ )?(?:man|woman|child|person|firefighter)|one|two|three|four|five|six|seven|"
    "eight|nine|ten|eleven|twelve|[a-z]+teen|twenty|thirty|forty|fifty|several|dozens?|scores|hundreds|thousands"
)
FORESEEN = "will|could|may|might|if|expect*|possib*|potential*|ahead of|in advance|prepar*"  # a forecast is no fact
ASKING = (
    "the and are was were has have had been being how many much what which where when who why there any anything not "
    "for with from that this did does can could will must still out down under into its their next far bad high strong "
    "people area place affected incident event happened reported confirmed officials taken get needed handed going "
    "safe work"
)
# A post with one of these words may be about anything; it takes two of them to answer a question.
LOOSE = (
    "search residents center open capacity sick children kids homes houses buildings threatened closed blocked traffic "
    "port cancelled suspended disrupted lost restored supplies gas phone internet service cell network signal water "
    "drink goods public health waste schools offices state governor emergency disaster guard teams issued watch effect "
    "alert expected tonight tomorrow conditions weather help red cross million cost damage cause started fire size "
    "percent burned moving rate spread fighting air quality storm make track coast feet fallen level record failed "
    "path miles lines threat warning plant stay protection active power customers hazardous evacuees police "
    "vulnerable volunteers materials"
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


@cache
def _answers() -> dict[str, dict[str, str]]:
    """For each of our own questions, how posts word an `answer`, and whether it `needs` a count or a fact."""
    with Path(__file__).with_name("answers.csv").open(encoding="utf-8") as file:
        return {row["query"]: row for row in csv.DictReader(file)}


def _says(words: str) -> pl.Expr:
    """Whether the `lower` text has these whole words. After a letter, "*" is any ending."""
    pattern = re.sub(r"(?<=[a-z])\*", "[a-zà-ÿ]*", words).replace(r"\S", "[!-~]")
    return pl.col("lower").str.contains(f"{EDGE}(?:{pattern}){EDGE}")


def _stems(text: str) -> set[str]:
    return set(Stemmer("english", 0).stemWords(re.findall(WORD, text.lower())))


def _answering(query: Query) -> list[pl.Expr]:
    """The tests that an answer passes. To a user's question, it has one of the telling words or two loose ones."""
    if query.label and (ours := _answers().get(query.id)):  # only our own questions have a label
        needs = {"count": [_says(COUNT)], "fact": [~_says(FORESEEN)], "": []}
        return [_says(ours["answer"]), *needs[ours["needs"]]]
    said = _stems(f"{query.text} {query.terms}")
    stems = said - _stems(ASKING) or said
    loose = stems & _stems(LOOSE) if len(stems) > 1 else set()
    weights = (_says(re.sub("i$", "[iy]", stem) + "[a-z]{0,5}") * (1 if stem in loose else 2) for stem in stems)
    return [pl.sum_horizontal(pl.lit(0), *weights) >= 2]


def _covered(period: Period) -> re.Pattern[str]:
    sections = {*(figure.kind for figure in period.figures), *(status.kind for status in period.statuses)}
    sections |= {"lead"} if period.leads else set()
    sections |= {"group"} if any(group.reports for group in period.groups) else set()
    sections |= {"any"} if any(shown_entries(period)) else set()
    return re.compile("|".join(SECTION_WORDS[section] for section in sorted(sections)) or "$^", re.IGNORECASE)


def gaps(scene: Scene, passages: pl.DataFrame, periods: Sequence[Period]) -> list[tuple[Gap, ...]]:
    """For periods whose other sections are filled. `passages` has a `lower` column."""
    statements = passages.select("period", "lower", "useful", "topical", "foreign").filter(
        pl.col("topical") >= ON_TOPIC,
        pl.col("useful") >= USEFUL,
        ~pl.col("foreign"),
        ~pl.col("lower").str.contains(r"\?"),
    )
    likely = pl.col("useful").rank("ordinal", descending=True).over("period") <= LIKELIEST
    shown = [(at, e.text.lower()) for at, period in enumerate(periods) for e in shown_entries(period) if not e.carried]
    lines = pl.DataFrame(shown, schema={"period": pl.Int32, "lower": pl.String}, orient="row")
    unanswered: dict[Query, set[int]] = {query: set() for query in scene.queries}
    for at, covered in enumerate(map(_covered, periods)):
        for query in scene.queries:
            if not covered.search(query.text):
                unanswered[query].add(at)
    for rows in (pl.concat([lines, statements.filter(likely).select(lines.columns)]), statements.filter(~likely)):
        for query, open_in in unanswered.items():
            if open_in and len(rows):
                searched = rows.filter(pl.col("period").is_in(open_in))
                open_in -= set(reduce(pl.DataFrame.filter, _answering(query), searched)["period"])
    return [
        tuple(Gap(text=query.text, query=query.id) for query, open_in in unanswered.items() if at in open_in)
        for at in range(len(periods))
    ]
