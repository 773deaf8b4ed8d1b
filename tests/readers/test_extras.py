"""Queries, lengths, concepts and constraints, in each form that an input can give them."""

import json
import math

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import packsum
from packsum import Document, InputError, Utterance
from tests.commands import save

UTTERANCES = (
    Utterance("Red fox runs.", length=4, concepts=("fox", "red"), required=True),
    Utterance("Blue bird sings.", length=5, concepts=(), excluded=True),
    Utterance("Plain words."),
)
RECORD = {
    "id": "a",
    "question": "Who runs?",
    "utterances": [
        {"text": "Red fox runs.", "length": 4, "concepts": ["fox", "red"], "required": True},
        {"text": "Blue bird sings.", "length": 5, "concepts": [], "excluded": True},
        {"text": "Plain words."},
    ],
    "concept_weights": {"fox": 2.5},
}
OTHER = {**RECORD, "id": "b", "concept_weights": {"red": math.nan}}


def one(record, **options):
    [document] = packsum.load([record], **options)
    return document


def with_fields(**fields):
    return {"utterances": [{"text": "Uh the cat sat. It slept.", **fields}], "references": ["cat"]}


def parquet(path, weights_type=None):
    rows = pa.array(
        [{k: v for k, v in r.items() if k != "concept_weights"} for r in (RECORD, OTHER)]
    )
    weights = pa.array([RECORD["concept_weights"], OTHER["concept_weights"]], weights_type)
    table = pa.Table.from_struct_array(rows).append_column("concept_weights", weights)
    pyarrow.parquet.write_table(table, path / "in.parquet")
    return path / "in.parquet"


def json_list(path):
    (path / "in.json").write_text(json.dumps([RECORD, OTHER], indent=1))
    return path / "in.json"


def table(path):
    frame = pd.DataFrame([RECORD, OTHER])
    frame["concept_weights"] = frame["concept_weights"].map(json.dumps)
    frame.to_csv(path / "in.csv")
    return path / "in.csv"


MAP = pa.map_(pa.string(), pa.float64())
SOURCES = {
    "dicts": lambda path: [RECORD, OTHER],
    "frame": lambda path: pd.DataFrame([RECORD, OTHER]),
    "jsonl": lambda path: save(path / "in.jsonl", RECORD, OTHER),
    "json": json_list,
    "csv": table,
    "struct": parquet,
    "map": lambda path: parquet(path, MAP),
    "frame of arrays": lambda path: pd.read_parquet(parquet(path, MAP)),
}


@pytest.mark.parametrize("form", SOURCES)
def test_every_format_gives_the_same(form, tmp_path):
    first, second = packsum.load(SOURCES[form](tmp_path))
    assert first == Document("a", UTTERANCES, query="Who runs?", concept_weights={"fox": 2.5})
    assert not first.faults
    assert list(second.concept_weights) == ["red"]
    assert math.isnan(second.concept_weights["red"])


@pytest.mark.slow
def test_a_hugging_face_dataset_gives_the_same(tmp_path):
    import datasets

    data = datasets.Dataset.from_list([RECORD, OTHER])
    data.save_to_disk(tmp_path / "saved")
    for source in data, tmp_path / "saved":
        first, _ = packsum.load(source)
        assert first == Document("a", UTTERANCES, query="Who runs?", concept_weights={"fox": 2.5})


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *((each, True) for each in (True, 1, 1.0, "true", " Yes", "TRUE", "1", np.True_)),
        *((each, False) for each in (False, 0, "no", "False", "", None, math.nan, "NA")),
    ],
)
def test_flags(written, meant):
    assert one(with_fields(required=written)).utterances[0].required is meant
    assert bool(Utterance("a", excluded=written).excluded) is meant


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"required": "maybe"}, "must be true or false, not 'maybe'"),
        ({"excluded": 2}, "must be true or false, not 2"),
        ({"required": 1, "excluded": "yes"}, "both required and excluded"),
    ],
)
def test_a_doubtful_constraint_is_refused(fields, cause):
    with pytest.raises(InputError, match=f"document '1'.*utterance 0.*{cause}"):
        one(with_fields(**fields))
    with pytest.raises(InputError, match=cause):
        Utterance("a", **fields)


@pytest.mark.parametrize("length", ["long", 2.5, -1, True, [3], math.inf])
def test_a_bad_length_stops_only_a_run_that_needs_it(length):
    document = one(with_fields(length=length))
    assert packsum.solve(document, "rouge-1", budget="9w").score == 1
    with pytest.raises(InputError, match="'1': \"length\" of utterance 0 must be a whole number"):
        packsum.solve(document, "rouge-1", budget="9t")


@pytest.mark.parametrize("weights", ["x", 3, {"a": "high"}, [["a", 1], ["a", 2]], [1], {"a": True}])
def test_bad_weights_and_concepts_are_set_aside(weights):
    document = one({**with_fields(concepts="a, b"), "concept_weights": weights})
    assert set(document.faults) == {"concepts", "concept_weights"}
    assert packsum.solve(document, "rouge-1", budget="9w").score == 1


def test_numbers_name_concepts_as_json_keys_do():
    document = one({**with_fields(concepts=[7, "x"]), "concept_weights": {7: "0.5", "x": -1}})
    assert document.utterances[0].concepts == ("7", "x")
    assert document.concept_weights == {"7": 0.5, "x": -1}


def test_utterances_built_in_python():
    built = Utterance("a", length=np.int64(3), concepts=np.array(["x", "y"]), required=np.True_)
    assert {built} == {Utterance("a", length=3, concepts=("x", "y"), required=True)}
    assert (type(built.length), type(built.concepts[0])) == (int, str)
    with pytest.raises(InputError, match="list of names"):
        Utterance("a", concepts="xy")


@pytest.mark.parametrize("option", ["split", "clean"])
def test_a_changed_text_loses_its_length_and_keeps_its_constraints(option):
    document = one(with_fields(length=8, required=True), **{option: True})
    assert all(each.required and each.length is None for each in document.utterances)
    with pytest.raises(InputError, match=f"--{option} changed its utterances"):
        packsum.summarize(document, "lead", budget="9t")
    assert packsum.summarize(document, "lead", budget="99t", length_tokenizer=len).selection
    untouched = one({"utterances": [{"text": "One sentence.", "length": 3}]}, **{option: True})
    assert packsum.summarize(untouched, "lead", budget="9t").length == 3


def test_queries():
    text = "The cat sat. The dog ran. The cow ate."
    assert one({"text": text, "Question": "b", "query": "a"}).query == "a"
    assert one({"text": text, "query": " ", "question": "b"}).query == "b"
    assert one({"text": text, "meta": {"q": "c"}}, query_field="meta.q").query == "c"
    assert one({"text": text, "question": {"stem": "b"}}).query is None
    assert one({"question": text}, text_field="question").query is None
    assert one({"text": text, "question": "b c"}, reference_field="question").query is None
    for nothing in False, "none":
        assert one({"text": text, "query": "a"}, query_field=nothing).query is None
    asked = one({"input": "Who sat? Who ran? Say.", "context": text}, query_field="input")
    assert (len(asked.utterances), asked.query) == (3, "Who sat? Who ran? Say.")
    with pytest.raises(InputError, match="no field 'q'"):
        one({"text": text}, query_field="q")
    with pytest.raises(InputError, match="must be a string"):
        one({"text": text, "q": ["a", "b"]}, query_field="q")


def test_passages_are_the_text_only_where_nothing_else_is():
    passages = ["One thing. And another. And more.", "A second. Passage here. Yes."]
    document = one({"question": "What is there?", "passages": passages})
    assert (document.texts, document.references) == (passages, ())
    assert one({"text": "It is. The text.", "passages": passages}).texts == ["It is.", "The text."]


@pytest.mark.parametrize("clean", [False, True])
def test_qmsum_queries_share_the_whole_meeting(clean):
    specific = [
        {"query": f"Q{n}?", "answer": f"A{n}.", "relevant_text_span": [[n, n]]} for n in (1, 2)
    ]
    meeting = {
        "meeting_transcripts": [{"speaker": "A", "content": f"uh turn {n}"} for n in range(3)],
        "general_query_list": [{"query": "Sum up.", "answer": "All."}],
        "specific_query_list": specific,
    }
    first, second = packsum.load([meeting], whole_meeting=True, clean=clean)
    assert first.utterances is second.utterances
    assert (second.id, second.query, second.references) == ("1.2", "Q2?", (("A2.",),))
    assert len(first.utterances) == 3
    marked = packsum.load([meeting], reference_field="specific_query_list")
    assert [(d.texts, d.query) for d in marked] == [(["uh turn 1"], "Q1?"), (["uh turn 2"], "Q2?")]
    assert one(meeting).query == "Sum up."
    with pytest.raises(InputError, match="--whole-meeting is for QMSum"):
        one(RECORD, whole_meeting=True)


def test_concept_weights_may_be_json_text():
    (document,) = packsum.load([{"utterances": ["a"], "concept_weights": '{"x": 2.5}'}])
    assert document.concept_weights == {"x": 2.5}
