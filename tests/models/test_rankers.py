import numpy as np
import onnxruntime
import pytest

from crisisbrief import CrisisbriefError, Extractor, Stream
from crisisbrief.models import bert, embedder
from crisisbrief.models.entailment import DEBERTA, deberta
from crisisbrief.models.reranker import MINILM, load_reranker
from crisisbrief.models.splade import splade_scores

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
sentence_transformers = pytest.importorskip("sentence_transformers")

TEXTS = [
    "Mill Road is closed at the bridge.",
    "Pine Road is closed at the creek.",
    "A shelter has opened at Heron High School, with room for 300 people and their pets.",
    "The fire has burned 900 acres.",
    "lovely sunset",
]
QUESTIONS = ["Which roads are closed?", "Where are shelters open?", "How big is the fire?"]
PAIRS = [(question, text) for question in QUESTIONS for text in TEXTS]


@pytest.fixture(scope="module")
def logits():
    return sentence_transformers.CrossEncoder(MINILM, activation_fn=torch.nn.Identity()).predict(PAIRS)


def tiny(kind, folder, **settings):
    """An untrained BERT of this kind, saved in the folder."""
    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MINILM)
    size = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = kind(transformers.BertConfig(**size, initializer_range=0.5, **settings)).eval()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


def test_the_int8_cross_encoder_agrees_with_sentence_transformers(logits):
    ours = load_reranker("minilm")(PAIRS)
    assert np.log(ours / (1 - ours)) == pytest.approx(logits, abs=0.6)


def test_the_int8_embedder_agrees_with_sentence_transformers():
    theirs = sentence_transformers.SentenceTransformer(embedder.MINILM).encode(TEXTS)
    assert (embedder.minilm()(TEXTS) * theirs).sum(axis=1).min() > 0.97


def test_a_score_does_not_depend_on_its_neighbours():
    rerank = load_reranker("minilm")
    assert rerank(PAIRS).tolist() == [rerank([pair])[0] for pair in PAIRS]
    assert len(rerank([])) == 0


def test_the_graph_and_batches_meant_for_a_gpu_are_exact(logits, monkeypatch, tmp_path):
    monkeypatch.setenv("CRISISBRIEF_CACHE", str(tmp_path))
    monkeypatch.setattr(bert, "GPU", bert.CPU)
    model = bert.Bert(MINILM, 512)
    assert np.ravel(model.run(model.encode(PAIRS))) == pytest.approx(logits, abs=0.02)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_build_without_a_gpu_runs_in_int8(monkeypatch, tmp_path):
    monkeypatch.setenv("CRISISBRIEF_CACHE", str(tmp_path))
    tiny(transformers.BertModel, tmp_path / "model")
    plain = bert.Bert(str(tmp_path / "model"), 32)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [bert.GPU, bert.CPU])
    hopeful = bert.Bert(str(tmp_path / "model"), 32)
    assert np.array_equal(hopeful.run(hopeful.encode(TEXTS)), plain.run(plain.encode(TEXTS)))


@pytest.mark.parametrize("labels", [1, 2])
def test_any_cross_encoder_gives_probabilities(tmp_path, labels):
    model, tokenizer = tiny(transformers.BertForSequenceClassification, tmp_path, num_labels=labels)
    raw = model(**tokenizer(PAIRS, padding=True, return_tensors="pt")).logits
    expected = raw.sigmoid() if labels == 1 else raw.softmax(dim=1)
    assert load_reranker(str(tmp_path))(PAIRS) == pytest.approx(expected[:, -1].tolist(), abs=1e-4)


def test_monot5_weighs_true_against_false():
    name = "google-t5/t5-small"  # monoT5's architecture and vocabulary, at a twelfth of the size
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)

    def chance(question, text):
        prompt = tokenizer(f"Query: {question} Document: {text} Relevant:", return_tensors="pt")
        first = model.generate(**prompt, max_new_tokens=1, output_logits=True, return_dict_in_generate=True).logits[0]
        return first[0, [tokenizer("false").input_ids[0], tokenizer("true").input_ids[0]]].softmax(0)[1].item()

    assert load_reranker(name)(PAIRS[:5]) == pytest.approx([chance(*pair) for pair in PAIRS[:5]], abs=1e-4)


def test_splade_follows_its_formula(tmp_path):
    model, tokenizer = tiny(transformers.BertForMaskedLM, tmp_path)

    def vectors(texts):
        each = [model(**tokenizer(text, return_tensors="pt")).logits[0] for text in texts]
        return torch.stack([logits.relu().log1p().amax(dim=0) for logits in each]).detach().numpy()

    assert splade_scores(str(tmp_path), QUESTIONS, TEXTS) == pytest.approx(
        vectors(QUESTIONS) @ vectors(TEXTS).T, rel=1e-3
    )


def test_the_extractor_retrieves_with_splade(tmp_path, posts):
    tiny(transformers.BertForMaskedLM, tmp_path)
    task = Stream().add(posts(*TEXTS)).analyse(queries=QUESTIONS[:1]).task(0)
    found = task.shared(Extractor(retriever="splade", splade_model=str(tmp_path), retrieve_depth=2, reranker="none"))
    scores = splade_scores(str(tmp_path), QUESTIONS[:1], TEXTS)[0]
    assert [candidate.text for candidate in found] == [TEXTS[row] for row in np.argsort(-scores)[:2]]


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(CrisisbriefError, match=r"has no config\.json"):
        load_reranker(str(tmp_path))
    with pytest.raises(CrisisbriefError, match="Cannot load the model"):
        splade_scores(str(tmp_path), QUESTIONS, TEXTS)


def test_the_entailment_model_agrees_with_transformers():
    far = " ".join(TEXTS * 6)  # tokens more than 128 apart share their distances' rows
    pairs = [
        (TEXTS[0], "A road is closed."),
        (TEXTS[0], "Mill Road is open."),
        (f"{far} Café 12 is shut.", "A café is shut."),
        (f"Two people are missing. {far}", "People were hurt or are missing near the fire."),
    ]
    theirs = sentence_transformers.CrossEncoder(DEBERTA).predict(pairs, apply_softmax=True)[:, 1]
    assert np.log(deberta()(pairs)) == pytest.approx(np.log(theirs), abs=0.02)
