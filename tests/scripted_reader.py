"""A reader that reads what a test has marked, so that the test needs no model and has one right answer.

    text = marked("3 toll fire | {by Police} say {dead 41} died in {at Varesh}")
    Stream(reader=ScriptedReader()).add([{"text": text}])

`training/labels/GUIDE.md` has the marks. Texts with one `same=WORD` in their headers mean the same; other texts are as
alike as their words. An unmarked text is chatter. Unless it is `judged`, a report is `whole`, and at grade 3 `major`.
The reader sees every post of a stream of up to 800.
"""

from zlib import crc32

import numpy as np

from crisisbrief.claims import labels
from crisisbrief.claims.labels import POST, TOKEN
from crisisbrief.claims.reader import WIDTH, Reader, decode
from crisisbrief.models.encoder import Encoded
from crisisbrief.text import words
from training.reader.examples import Example, cleaned, parse

SURE = 12.0  # a logit
SCRIPTS: dict[str, Example] = {}


def marked(line):
    """The text of a marked post, which every `ScriptedReader` from now on reads as it is marked."""
    example = parse(line)
    SCRIPTS.update((each.text, each) for each in cleaned([example]))
    return example.text


def _script(text):
    """A sentence of a long post has the post's header and its own marks."""
    if text in SCRIPTS:
        return SCRIPTS[text]
    whole = next((each for each in SCRIPTS.values() if len(text) > 20 and text in each.text), None)
    if whole is None:
        return Example(text, ("1",), (), "")
    at = whole.text.index(text)
    inside = (mark for mark in whole.marks if at <= mark.start and mark.end <= at + len(text))
    return whole._replace(marks=tuple(mark._replace(start=mark.start - at, end=mark.end - at) for mark in inside))


def _direction(names):
    total = sum((np.random.default_rng(crc32(name.encode())).normal(size=WIDTH) for name in sorted(names)), 1e-9)
    return total / np.linalg.norm(total)


def _logits(columns, choices):
    """Sure of the first of each part's labels that is among the wanted, or else of its first label."""
    row = np.full(max(part.stop for part in columns.values()), -SURE, dtype=np.float32)
    for part, (names, wanted) in choices.items():
        row[columns[part].start + next((names.index(name) for name in wanted if name in names), 0)] = SURE
    return row


def _token(mark):
    parts = {"kind": labels.KINDS, "stance": labels.STANCES, "scope": labels.SCOPES, "begins": ()}
    return _logits(TOKEN, {part: (names, (mark.kind, *mark.modifiers)) for part, names in parts.items()})


def _encoded(text):
    script = _script(text)
    header = dict(word.partition("=")[::2] for word in script.header)
    parts = {"grade": tuple("0123"), "topic": labels.TOPICS, "hazard": labels.HAZARDS}
    choices = {part: (names, script.header) for part, names in parts.items()}
    post = _logits(POST, choices | {"need": (labels.NEEDS, [header.get("call")])})
    if script.header[0] >= "2" and "judged" not in header:
        header |= {"whole": ""} | ({"major": ""} if script.header[0] == "3" else {})
    post[POST["flags"]] = [SURE if flag in header else -SURE for flag in labels.FLAGS]
    own = _direction(set(words(text)))
    meaning = 0.97 * _direction([header["same"]]) + 0.24 * own if "same" in header else own
    vector = meaning + 0.6 * _direction([""])  # posts on one disaster are never quite unlike
    return Encoded(
        offsets=[(mark.start, mark.end) for mark in script.marks],
        vector=(vector / np.linalg.norm(vector)).astype(np.float32),
        tokens=np.array(list(map(_token, script.marks)), dtype=np.float32).reshape(-1, TOKEN["begins"].stop),
        post=post,
    )


class ScriptedReader(Reader):
    def read(self, texts):
        return [decode(text, _encoded(text)) for text in texts]
