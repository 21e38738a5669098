"""Score the tagger on the posts of groups.jsonl that it was not trained on: python benchmarks/tagger.py DATA_DIR"""

import sys
from collections import Counter
from pathlib import Path

from tagger_split import UNSEEN, split

import crisisbrief


def show(title: str, posts: list[dict], tags: dict[str, set[str]]) -> None:
    counts = {"groups": Counter(), "urgent": Counter()}
    for post in posts:
        truth, given = set(post["labels"]), tags[post["id"]] - set(post["unsure"])
        for label in truth | given:
            counts["urgent" if label == "urgent" else "groups"].update(
                hit=label in truth & given, true=label in truth, given=label in given
            )
    for name, count in counts.items():
        hit, true, given = count["hit"], count["true"], count["given"]
        print(
            f"{title:32} {name:7} precision {hit / max(given, 1):.2f}  recall {hit / max(true, 1):.2f}  "
            f"F1 {2 * hit / max(true + given, 1):.2f}  ({true} true labels in {len(posts)} posts)"
        )


def main(data: Path) -> None:
    held = split(data)[1]
    posts = [{"id": post["id"], "text": post["text"]} for post in held]
    for tagger, groups in {"default": None, "table10": "table10"}.items():
        rows = crisisbrief.tag(posts, groups=groups).iter_rows(named=True)
        tags = {row["id"]: {*row["groups"], *["urgent"] * row["urgent"]} for row in rows}
        show(f"{tagger}, all held out", held, tags)
        show(f"{tagger}, unseen events only", [post for post in held if UNSEEN.search(post["event"])], tags)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
