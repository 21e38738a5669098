"""Named entities, with their character offsets."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from crisisbrief.errors import CrisisbriefError, require

if TYPE_CHECKING:
    from tokenizers import Encoding

SPACY = "en_core_web_lg"
BERT_NER = "dslim/bert-base-NER"


class Entity(NamedTuple):
    text: str
    label: str
    start: int
    end: int


class Recogniser(Protocol):
    def __call__(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Each text's entities, in the order they stand."""


@cache
def load_spacy(name: str = SPACY) -> Any:
    """A spaCy pipeline, by package name or folder."""
    spacy = require("spacy", "research")
    try:
        return spacy.load(name)
    except OSError as error:
        raise CrisisbriefError(
            f"The spaCy model {name} is not installed. Run: python -m spacy download {name}"
        ) from error


def spacy_entities(name: str = SPACY) -> Recogniser:
    """spaCy's recogniser, with the OntoNotes labels (GPE, FAC, ORG, DATE and so on)."""
    pipeline = load_spacy(name)
    needed = {"ner", "entity_ruler", "transformer"}
    if "tok2vec" in pipeline.pipe_names and "ner" in pipeline.get_pipe("tok2vec").listening_components:
        needed.add("tok2vec")
    unused = [component for component in pipeline.pipe_names if component not in needed]

    def recognise(texts: Sequence[str]) -> list[list[Entity]]:
        return [
            [Entity(span.text, span.label_, span.start_char, span.end_char) for span in document.ents]
            for document in pipeline.pipe(texts, disable=unused, batch_size=128)
        ]

    return recognise


def _spans(encoding: "Encoding", tags: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Join BIO tags into labelled spans of whole words. A word takes the tag of its first piece."""
    label, start, end, last_word = "", 0, 0, None
    for word, (first, last), tag in zip(encoding.word_ids, encoding.offsets, tags, strict=True):
        if word is None:
            continue
        if word != last_word and tag != f"I-{label}":
            if label:
                yield label, start, end
            label, start = tag[2:], first
        end, last_word = last, word
    if label:
        yield label, start, end


@cache
def bert_entities(name: str = BERT_NER) -> Recogniser:
    """A BERT token classifier on ONNX Runtime, by Hub name or folder."""
    from crisisbrief.models.bert import Bert
    from crisisbrief.models.hub import model_file

    tags = json.loads(model_file(name, "config.json").read_bytes())["id2label"]
    model = Bert(name, max_tokens=128, vocabulary=True)

    def recognise(texts: Sequence[str]) -> list[list[Entity]]:
        encodings = model.encode(texts)
        return [
            [
                Entity(text[start:end], label, start, end)
                for label, start, end in _spans(encoding, [tags[str(best)] for best in logits.argmax(axis=1)])
            ]
            for text, encoding, logits in zip(texts, encodings, model.run(encodings), strict=True)
        ]

    return recognise
