"""Forms and logs: find the text and the time in columns that we do not know, and read the other answers."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import polars as pl

from crisisbrief import data
from crisisbrief.read import dates, times
from crisisbrief.read.layouts import COMMON, Plan, key, only
from crisisbrief.read.sheets import Sheet


def _names(kind: str) -> re.Pattern[str]:
    listed = data.patterns("forms")
    return re.compile(listed[kind].replace("{role}", listed["role"]), re.IGNORECASE)


PERSON, CONTACT, BOOKKEEPING, SOCIAL = map(_names, ("person", "contact", "bookkeeping", "social"))
COUNTED, STATE = _names("counted"), _names("state")
TIMELIKE, NOT_ITS_TIME, STAMP = map(_names, ("timelike", "not_its_time", "stamp"))
POSTED = {key(name) for name in "text full_text tweet tweet_text content body post post_text".split()}
FACILITY = (
    r"(?i)\b(?:school|church|mosque|temple|cent(?:er|re)|hall|hospital|clinic|camp|shelter|road|bridge|highway)\b"
)
SERIAL = r"^(?:[45]\d{4}|[12]\d{9}|[12]\d{12})(?:[.,]\d+)?$"  # a spreadsheet's days, or Unix time
NOT_WORDS = (
    r"(?i)^(?:https?://\S+|[\[{].*|\S+\.(?:jpe?g|png|m4a|mp[34]|amr)|-?\d+\.\d+[ ,]+-?\d+\.\d+.*|[\da-f-]{32,})$"
)
TICK = r"(?i)^(?:[01](?:\.0)?|true|false)$"
UNANSWERED = ("", "-", "n/a", "na", "nan", "null")
MOSTLY = 0.6
SENTENCE, LONGER = 3, 5  # words in the usual cell of a column that can be the text, and of one that is missed if unread


def _spaced(column: str) -> str:
    return re.sub(r"(?<=[^\W_])_+|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", column).strip()


def _headings(present: Collection[str]) -> dict[str, str]:
    """Each column's question, without the group or the flow that it is in."""
    groups = Counter(column.partition("/")[0] for column in present if "/" in column)

    def heading(column: str) -> str:
        group, slash, _ = column.partition("/")
        grouped = slash and (groups[group] > 1 or re.fullmatch(r"[a-z]\w*", group))
        own = column.rpartition("/")[2] if grouped else column
        own = _spaced(
            re.sub(r" \((?:Text|Value)\) - .*|^values\.|\.value$|^column \d+$|^[a-z_\d]+-(?=[a-z_]+$)", "", own)
        )
        return own[:1].upper() + own[1:]

    return {column: heading(column) for column in present}


def _is_repeated(column: str, present: Collection[str]) -> bool:
    """A tick box of a question that has its own column, or the value that was taken from an answer's text."""
    raw = {column.replace("(Value)", "(Text)"), column.replace(".input", ".value")} - {column}
    return column.rpartition("/")[0] in present or not raw.isdisjoint(present)


def _measure(sample: pl.DataFrame) -> dict[str, dict[str, float]]:
    """For each column, the mean of each measure over its filled cells."""
    value = pl.col("value")
    cells = sample.unpivot(variable_name="column").with_columns(times.plain(value)).filter(value != "")
    dated = value.str.contains(rf"{dates.DATE}|^(?:19|20)\d\d[01]\d[0-3]\d") & (value.str.len_chars() < 45)
    measures = cells.group_by("column").agg(
        words=(value.str.count_matches(r"\p{L}+") + value.str.count_matches(r"[\p{Han}\p{Thai}]") / 3).mean(),
        filled=pl.len() / len(sample),
        dated=dated.mean(),
        serial=value.str.contains(SERIAL).mean(),
        clocked=(value.str.contains(r"\d[:.h]\d\d|^\d{3,4}\D{0,4}$") & times.clocks(value).is_not_null()).mean(),
        not_words=value.str.contains(NOT_WORDS).mean(),
        facilities=value.str.contains(FACILITY).mean(),
        ticks=value.str.contains(TICK).mean(),
    )
    blank = dict.fromkeys(measures.columns[1:], 0.0)
    return dict.fromkeys(sample.columns, blank) | {row.pop("column"): row for row in measures.to_dicts()}


def _find_times(plan: Plan, present: Sequence[str], measures: Mapping[str, Mapping[str, float]]) -> None:
    """Give the plan the dates and the clock that it lacks."""
    known = plan.understood(present)
    likely = sorted((name for name in measures if not NOT_ITS_TIME.search(name)), key=lambda x: not TIMELIKE.search(x))
    timelike = [name for name in likely if TIMELIKE.search(name) and not COUNTED.search(name)]
    dated = (
        name for name in likely if measures[name]["dated"] + measures[name]["serial"] * (name in timelike) > MOSTLY
    )
    day = next(dated, None)
    clock = next((name for name in likely if measures[name]["clocked"] > MOSTLY and name in timelike), None)
    found = {"date": None if "date" in known else day, "time": None if "time" in known else clock}
    if "time" in known and day and not re.search(r"(?i)date|day|fecha|data", day):
        found["date"] = None
    plan.sources.update({field: only(column) for field, column in found.items() if column})


def _find_details(plan: Plan, present: Sequence[str], spare: Sequence[str], personal: Sequence[str]) -> None:
    known = plan.understood(present)
    sought = {
        "author": personal,
        "lat": [name for name in spare if re.search(r"(?i)[_. -]lat(?:itude)?$", name)],
        "lon": [name for name in spare if re.search(r"(?i)[_. -]lon(?:gitude)?$", name)],
    }
    plan.sources.update({field: only(names[0]) for field, names in sought.items() if names and field not in known})


def _is_answer(column: str, heading: str, measures: Mapping[str, float]) -> bool:
    bookkeeping = measures["words"] < LONGER and (BOOKKEEPING.search(column) or BOOKKEEPING.search(heading))
    stamp = measures["dated"] > MOSTLY and STAMP.search(heading)
    return not (bookkeeping or stamp or (measures["ticks"] == 1 and not COUNTED.search(column)))


def _is_form(plan: Plan, present: Sequence[str], chosen: Collection[str]) -> bool:
    """In a table of posts, the other columns describe the author or the platform, and not the incident."""
    text = "" if "text" in chosen else plan.understood(present).get("text", "")
    social = key(text) in POSTED or any(map(SOCIAL.search, present))
    return plan.layout.form or not social or any(COUNTED.search(name) for name in present if not SOCIAL.search(name))


def complete(plan: Plan, sheet: Sheet, present: Sequence[str], chosen: Mapping[str, Sequence[str]]) -> Plan:
    """The plan with what the cells themselves show. The user's `chosen` fields stay as they are."""
    used = set(plan.columns())
    spare = [column for column in present if column not in used and not _is_repeated(column, present)]
    if not spare or not (plan.layout is COMMON or plan.layout.form):
        return plan
    measures, headings = _measure(sheet.sample(spare)), _headings(present)
    mine = {field: plan.sources.get(field, []) for field in chosen if field != "answers"}
    is_form = _is_form(plan, present, chosen)
    personal = [name for pattern in (PERSON, CONTACT) for name in spare if pattern.search(headings[name])]
    personal = [name for name in personal if measures[name]["facilities"] < 1 / 3]  # as in a list of shelters
    if plan.layout is COMMON and "time" not in chosen:
        _find_times(plan, present, measures)
    if is_form:
        _find_details(plan, present, spare, personal)
    plan.sources.update(mine)
    used = set(plan.columns())
    worded = [name for name in spare if name not in used and measures[name]["not_words"] < 0.5]
    answers = [name for name in worded if name not in personal and _is_answer(name, headings[name], measures[name])]
    text = plan.understood(present).get("text")
    if not (text or "text" in chosen or ("text" in plan.layout.fields and plan.layout is not COMMON)):
        longest = max(answers, key=lambda name: measures[name]["words"] * measures[name]["filled"] ** 0.5, default=None)
        if longest and measures[longest]["words"] >= SENTENCE:
            plan.sources["text"] = only(text := longest)
        elif not (
            plan.layout.form or plan.columns("title") or any(COUNTED.search(x) or STATE.search(x) for x in answers)
        ):
            is_form = False
    read = [name for name in chosen.get("answers", answers * is_form) if name and name != text]
    headed = "text" not in chosen and (plan.layout is COMMON or "text" not in plan.layout.fields)
    return plan._replace(
        answers={name: headings[name] for name in read},
        heading=headings[text] if text and headed else "",
        unread=[name for name in worded if name not in (*read, text) and measures[name]["words"] >= LONGER],
    )


def label(heading: str) -> str:
    return heading and f"{heading.rstrip(': ')}{' ' if heading.endswith('?') else ': '}"


def _sentence(heading: str, answer: pl.Expr) -> pl.Expr:
    return pl.lit(label(heading)) + answer.str.replace(r"([^.!?…])$", "${1}.")


def answered(plan: Plan, text: pl.Expr) -> pl.Expr:
    """As in "Place: Millford. Deaths: 46. Notes: The bridge is down.". A row with only its text stays as it is."""

    def answer(column: str) -> pl.Expr:
        value = pl.col(column).str.strip_chars().str.replace(r"^(\d+)\.0$", "${1}")
        value = pl.when(value.str.contains(r"^[a-z\d_ ]+$")).then(value.str.replace_all("_", " ")).otherwise(value)
        return pl.when(~value.str.to_lowercase().is_in(UNANSWERED)).then(value)

    each = (_sentence(heading, answer(column)) for column, heading in plan.answers.items())
    others = pl.concat_str(each, separator=" ", ignore_nulls=True).replace("", None)
    own = _sentence(plan.heading, text.str.strip_chars().replace("", None))
    return pl.when(others.is_null()).then(text).otherwise(pl.concat_str(others, own, separator=" ", ignore_nulls=True))
