"""Which posts of groups.jsonl the tagger may learn from, and which are held out."""

import json
import re
from pathlib import Path

import polars as pl

from crisisbrief import text

# No post of these events is trained on. The first four may not be; the others are kept as unseen events.
UNSEEN = re.compile("florence|lilac|hagupit|sandyhook|west_texas|puebla")
# No call for help is learnt from these. `leads.py` draws from them.
SET_ASIDE = (
    "bohol california_wildfires costa_rica hagupit hurricane_maria kaikoura manila_floods puebla sandyhook sardinia "
    "spain_train srilanka venezuela west_texas"
)


def _wordings(path: Path) -> tuple[list[dict], list[str]]:
    posts = [json.loads(line) for line in path.open(encoding="utf-8")]
    texts = pl.DataFrame({"text": [post["text"] for post in posts]})
    return posts, texts.select(text.wording(text.clean(pl.col("text")))).to_series().to_list()


def split(data: Path) -> tuple[list[dict], list[dict]]:
    """Posts for training and posts held out, each with its `event`: all of the unseen events, and half of the rest."""
    streams = sorted(data.glob("streams/*.jsonl"), key=lambda path: (bool(UNSEEN.search(path.name)), path.name))
    events = {wording: f"streams/{path.name}" for path in streams for wording in _wordings(path)[1]}
    training, held = [], []
    for post, wording in zip(*_wordings(data / "groups.jsonl"), strict=True):
        event = events[wording]
        (held if UNSEEN.search(event) or post["id"][-1] in "01234567" else training).append(post | {"event": event})
    return training, held
