"""Measure the check of generated sentences: how many true ones it keeps, and how many changed ones it stops.

    python -m benchmarks check DATA

The sentences are real paraphrases, not copies: GPT-3.5 and LLaMA wrote them for TREC 2023 runs. Each is paired with
the pool's post that shares most of its words, and `check_labels.tsv` says (model-labelled) whether that post supports
it. Each supported sentence is then changed in a number, a place or a negation. The check must find the source itself
among 30 other posts of the event. It was tuned on the `TUNING` events; the figures to quote are those of the others.
"""

import argparse
import csv
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from crisisbrief.abstract.check import Evidence, verdicts
from crisisbrief.abstract.replies import statements
from crisisbrief.models.entailment import deberta
from crisisbrief.models.entities import load_spacy
from crisisbrief.records import Candidate
from crisisbrief.text import clean, sentences

TUNING = ("001", "002", "003", "004", "010")
OTHER_POSTS = 30
SPELLED = "two three four five six seven eight nine ten".split()
NUMBER = re.compile(rf"\b(?:\d+(?:[,.:]\d+)*|{'|'.join(SPELLED)})\b", re.IGNORECASE)
NEGATION = re.compile(r" (?:not|no longer|never)\b|n['’]t\b")


def put(text: str, span: tuple[int, int], new: str) -> str:
    return text[: span[0]] + new + text[span[1] :]


def other_numbers(claim: str, post: str, draw: random.Random) -> Iterator[tuple[str, str]]:
    if not (found := list(NUMBER.finditer(claim))):
        return
    number = draw.choice(found)
    old = number[0].lower()
    near = [word for word in SPELLED if word != old] if old in SPELLED else [f"{d}{old[1:]}" for d in "123456789"]
    yield "number: a new one", put(claim, number.span(), draw.choice([new for new in near if new != old]))
    if rivals := [rival for rival in NUMBER.findall(post) if rival.lower() != old and rival.lower() not in SPELLED]:
        yield "number: another of the post's", put(claim, number.span(), draw.choice(rivals))


def places(parsed) -> list:
    return [entity for entity in parsed.ents if entity.label_ in ("GPE", "LOC", "FAC")]


def other_place(parsed, post: str, nearby: list[str], draw: random.Random) -> Iterator[tuple[str, str]]:
    if found := places(parsed):
        place = draw.choice(found)
        new = draw.choice([name for name in nearby if name.lower() not in f"{parsed.text} {post}".lower()])
        yield "place", put(parsed.text, (place.start_char, place.end_char), new)


def negated(parsed) -> Iterator[tuple[str, str]]:
    root = next(token for token in parsed if token.dep_ == "ROOT")
    helpers = [token for token in root.lefts if token.dep_ in ("aux", "auxpass")] or [root] * (root.pos_ == "AUX")
    if NEGATION.search(parsed.text):
        yield "negation", NEGATION.sub("", re.sub(r"\bwon['’]t", "will not", parsed.text), count=1)
    elif helpers:
        yield "negation", put(parsed.text, (helpers[0].idx + len(helpers[0]),) * 2, " not")
    elif do := {"VBD": "did", "VBZ": "does", "VBP": "do"}.get(root.tag_):
        yield "negation", put(parsed.text, (root.idx, root.idx + len(root)), f"{do} not {root.lemma_}")


def cases(pool: Path, labels: list[dict[str, str]]) -> Iterator[tuple[str, str, list[str]]]:
    """Each case's kind, its sentence, and the posts that the check is given, the paired one first."""
    rows = [json.loads(line) for line in pool.read_text(encoding="utf-8").splitlines()]
    written = {row["id"]: row["text"] for row in rows}
    cleaned = dict(zip(written, pl.select(clean(pl.lit(pl.Series(written.values())))).to_series(), strict=True))
    posts = [cleaned[row["id"]] for row in rows if any(run.startswith("Siena") for run in row["label_runs"])]
    labels = [label for label in labels if label["generated"] in written]
    claims = [sentences(written[label["generated"]])[int(label["sentence"])] for label in labels]
    parse = load_spacy("en_core_web_sm")
    nearby = sorted({place.text.removeprefix("the ") for parsed in parse.pipe(posts[:100]) for place in places(parsed)})
    for label, parsed in zip(labels, parse.pipe(claims), strict=True):
        draw, post = random.Random(label["generated"]), cleaned[label["source"]]
        if label["supported"] == "0":
            yield "unsupported as written", parsed.text, [post]
            continue
        others = draw.sample(posts, OTHER_POSTS)
        changed = (*other_numbers(parsed.text, post, draw), *other_place(parsed, post, nearby, draw), *negated(parsed))
        for kind, claim in (("true", parsed.text), *changed):
            yield kind, claim, [post, *others]


def is_kept(claim: str, posts: list[str]) -> bool:
    evidence = Evidence({at: Candidate(text=post, sources=(str(at),)) for at, post in enumerate(posts)})
    return not any(isinstance(verdict, str) for verdict in verdicts(statements(claim), evidence, deberta()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="score the tuning events instead, and list the mistakes")
    options = parser.parse_args()
    with Path(__file__).with_name("check_labels.tsv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    right = defaultdict(list)
    for pool in sorted(options.data.glob("pool/*.jsonl")):
        if pool.stem.endswith(TUNING) == options.tuning:
            for kind, claim, posts in cases(pool, labels):
                right[kind].append(is_kept(claim, posts) == (kind == "true"))
                if options.tuning and not right[kind][-1]:
                    print(f"{kind}: {claim} <= {posts[0]}")
    right["all changed"] = [
        x for kind in right if kind.startswith(("number", "place", "negation")) for x in right[kind]
    ]
    for kind, outcomes in sorted(right.items()):
        verb = "kept" if kind == "true" else "stopped"
        print(f"{kind:30} {verb:8}{sum(outcomes):4} of {len(outcomes):3}  {sum(outcomes) / len(outcomes):.1%}")


if __name__ == "__main__":
    main()
