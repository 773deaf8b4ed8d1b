"""The metric `embedding`, and its encoders."""

import pickle
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import packsum
from packsum import Document, InputError
from packsum.metrics import parse_metric, sentence_models
from packsum.metrics.encoder import Encoder
from packsum.metrics.scoring import Scoring
from packsum.text.tokenized import TokenizedDocument
from tests.metrics.own_cases import encode, facility_score, fitting, random_document

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PETS = Document(
    "m7",
    ["Shares fell on Monday.", "The kitten sleeps on the sofa.", "Rain is expected \ud83d."],
    "The stock market dropped.",
    query="Where is the cat?",
)


def cosines(targets, texts, encode=encode):
    rows, columns = (encode(each).astype(float) for each in (targets, texts))
    norm = np.linalg.norm
    return np.array([[max(0, a @ b / norm(a) / norm(b)) for b in columns] for a in rows])


def plain_score(document, selection, against, multi_ref):
    texts, groups = document.texts, [document.texts]
    if against == "query":
        near = sorted(zip(cosines([document.query], texts)[0], texts, strict=True))[-50:]
        weights, targets = zip(*near, strict=True)
        return facility_score(cosines(targets, texts), weights, selection)
    if against == "reference":
        groups = document.references if multi_ref == "best" else [sum(document.references, ())]
    return max(facility_score(cosines(g, texts), [1] * len(g), selection) for g in groups)


@pytest.mark.parametrize(
    ("against", "multi_ref"),
    [("reference", "pooled"), ("reference", "best"), ("query", "pooled"), ("document", "pooled")],
)
def test_optima_are_those_of_brute_force(against, multi_ref):
    for seed in range(3):
        document = random_document(Random(seed), size=5)
        options = {"against": against, "multi_ref": multi_ref}
        best = packsum.solve(document, "embedding", budget="5w", encoder=encode, **options)
        optimum = max(plain_score(document, each, **options) for each in fitting(document, 5))
        assert (best.status, best.score) == ("optimal", pytest.approx(float(optimum), abs=1e-12))
        assert f"against:{against}|encoder:own-encode" in best.signature


def test_fifty_utterances_stand_for_a_query():
    document = random_document(Random(0), size=70)
    metric = parse_metric("embedding", Scoring.parse(encoder=encode, against="query"))
    found = metric.scorer(TokenizedDocument(document)).score((3, 9))
    assert float(found) == pytest.approx(float(plain_score(document, (3, 9), "query", None)))


def test_a_meeting_is_encoded_once_for_all_its_queries_and_again_in_the_next_run(tmp_path):
    meeting, calls, shift = random_document(Random(1)), [], [0]
    documents = [replace(meeting, id=query, query=query) for query in "abc"]

    def encoder(texts):
        calls.append(texts)
        return encode(texts) + shift

    def label():
        options = {"encoder": encoder, "against": "query", "out": tmp_path / "out.jsonl"}
        return packsum.label(documents, "embedding", budget="2u", jobs=1, **options)

    label()
    assert sorted(calls) == sorted([meeting.texts, ["a"], ["b"], ["c"]])
    assert label().resumed == 3
    shift[0] = 0.5
    with pytest.raises(InputError, match="cannot go on"):
        label()


@pytest.mark.parametrize(
    ("changes", "against", "encoder", "cause"),
    [
        ({"query": None}, "query", encode, "no query"),
        ({"query": " "}, "query", encode, "no query"),
        ({"references": ()}, None, encode, "no reference"),
        ({"references": [[" "]]}, None, encode, "reference 1 has no words"),
        ({"utterances": ["a"] * 5001}, "document", lambda _: 1 / 0, "limit"),
        ({}, None, lambda _: 1 / 0, "encoder raised ZeroDivisionError"),
        ({}, None, lambda _: [[1.0]], r"shape \(1, 1\) for 3 texts"),
        ({}, None, lambda texts: np.eye(len(texts)), "vectors of 3 and then of 1"),
        ({}, None, lambda texts: np.full((len(texts), 2), np.nan), "NaN"),
        ({}, "query", lambda texts: np.zeros((len(texts), 2)), "no utterance has a cosine"),
    ],
)
def test_bad_input(changes, against, encoder, cause):
    with pytest.raises(InputError, match=f"^document 'm7': .*{cause}"):
        packsum.solve(
            replace(PETS, **changes), "embedding", budget="1u", against=against, encoder=encoder
        )


def test_a_missing_encoder(tmp_path, monkeypatch):
    for given, cause in (tmp_path / "no", "not a folder"), (3, "a name, a folder"), ("", "empty"):
        with pytest.raises(InputError, match=cause):
            packsum.solve(PETS, "embedding", budget="1u", encoder=given)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=r"'m7'.*the extra \[embedding\]"):
        packsum.solve(PETS, "embedding", budget="1u", encoder=tmp_path)
    with pytest.raises(InputError, match="the extra"):  # It is no fault of one record.
        packsum.label([PETS], "embedding", budget="1u", encoder=tmp_path, skip_bad=True)


def test_settings_are_hashable_and_travel():
    for encoder in None, "some/name", encode:
        scoring = Scoring.parse(encoder=encoder, against="query")
        assert len({scoring.encoder, pickle.loads(pickle.dumps(scoring)).encoder}) == 1
        assert len({scoring, Scoring.parse(encoder=encoder, against="query")}) == 1


@pytest.mark.slow
def test_a_real_model_by_name(capfd):
    chosen = [
        packsum.solve(PETS, "embedding", budget="1u", against=against, encoder=MODEL)
        for against in ("reference", "query")
    ]
    assert [(each.selection, each.status) for each in chosen] == [
        ((0,), "optimal"),
        ((1,), "optimal"),
    ]
    model = sentence_models.load(MODEL, sentence_models.stamp_of(MODEL)).model
    expected = cosines(PETS.references[0], PETS.texts[:1], model.encode).item()
    assert chosen[0].score == pytest.approx(expected, abs=1e-5)
    assert f"encoder:{MODEL}|weights:" in chosen[0].signature
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_a_model_is_known_by_its_weights_and_settings(tmp_path, monkeypatch):
    from sentence_transformers import SentenceTransformer

    model, folder = SentenceTransformer(MODEL, device="cpu"), tmp_path / "tuned"
    model.save(str(folder))

    def label(encoder, name, document=PETS):
        options = {"encoder": encoder, "against": "query", "out": tmp_path / name}
        return packsum.label([document], "embedding", budget="1u", jobs=1, **options)

    label(folder, "folder.jsonl"), label(model, "model.jsonl")
    assert Encoder(folder).fingerprint == Encoder(MODEL).fingerprint == Encoder(model).fingerprint
    with monkeypatch.context() as patch:
        patch.delattr(Encoder, "vectors")
        assert label(folder, "folder.jsonl").resumed == label(model, "model.jsonl").resumed == 1
    with pytest.raises(InputError, match="cannot go on"):
        label(folder, "folder.jsonl", replace(PETS, query="Will it rain?"))

    next(model.parameters()).data[5, 5] += 1
    model.save(str(folder))
    for encoder, name in (folder, "folder.jsonl"), (model, "model.jsonl"):
        with pytest.raises(InputError, match="cannot go on"):
            label(encoder, name)

    before, model.prompts = Encoder(model).fingerprint, {"query": "q: ", "document": "d: "}
    assert Encoder(model).fingerprint != before
    for is_query, prompted in (True, "q: cat"), (False, "d: cat"):
        found = Encoder(model).vectors(["cat"], is_query=is_query)
        assert found == pytest.approx(model.encode([prompted]), abs=1e-5)


@pytest.mark.slow
def test_no_code_in_a_folder_is_run(tmp_path):
    (tmp_path / "modules.json").write_text('[{"idx": 0, "name": "0", "path": "", "type": "m.M"}]')
    (tmp_path / "m.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass M: ...")
    with pytest.raises(InputError, match="code of its own"):
        packsum.solve(PETS, "embedding", budget="1u", encoder=tmp_path)
    assert not (tmp_path / "ran").exists()
