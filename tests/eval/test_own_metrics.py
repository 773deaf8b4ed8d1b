"""Users' own metrics in reports and on workers, and `embedding` as a summarizer."""

from dataclasses import replace
from functools import partial
from random import Random

import pytest

import packsum
from packsum import Concepts, FacilityLocation, InputError
from packsum.eval.report.plots import draw_ranges
from packsum.eval.report.table import table_of
from packsum.runtime import workers
from tests.commands import json_lines, record, run, save
from tests.metrics.own_cases import encode, random_document
from tests.runtime.test_cluster import dask  # noqa: F401

DOCUMENTS = [replace(random_document(Random(n), f"d{n}", 6), references=()) for n in range(4)]
evaluate = partial(packsum.evaluate, DOCUMENTS, budget="2u", baselines="lead", jobs=1)


def test_a_function_is_called_once_for_a_document():
    calls = []

    def words(document):
        calls.append(document.id)
        return [text.split() for text in document.texts]

    evaluate(Concepts(words), budget=["1u", "2u"], systems=["greedy"])
    assert calls == [each.id for each in DOCUMENTS]


def test_two_lambdas_are_two_metrics_and_neither_is_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("PACKSUM_CACHE", str(tmp_path))
    report = evaluate([lambda _, s: sum(s), lambda _, s: -1 - len(s)])
    lead = report.summary[report.summary["system"] == "lead"]
    assert lead["condition"].tolist() == ["lambda 2u", "lambda-2 2u"]
    assert (lead["score"].tolist(), lead["optimum"].tolist()) == ([1, -3], [9, -1])
    assert lead["percent_of_optimum"].isna().tolist() == [False, True]
    assert "The optimum is below 0" in report.to_text()
    assert "chosen with the metric" in report.to_text()
    assert draw_ranges(table_of(report).blocks).axes[1].get_xlim()[0] < -3
    assert not list(tmp_path.iterdir())


def test_a_metric_of_extracts_gets_them_in_document_order():
    metrics = ["concepts", lambda _, selection: sum(selection[:1])]
    report = evaluate(metrics, systems={"back": lambda _: [1, 0]})
    rows = report.gaps[report.gaps["system"] == "back"]
    assert "reordered" not in set(rows["status"])
    assert rows["score"].tolist()[4:] == [0] * 4
    with pytest.raises(InputError, match="concepts cannot score text"):
        evaluate("concepts", systems={"new": lambda _: "other words"})


@pytest.mark.parametrize("against", ["query", "document"])
def test_embedding_as_a_summarizer(against):
    options, system = {"budget": "2u", "encoder": encode}, f"embedding-{against}"
    for document in DOCUMENTS:
        best = packsum.solve(document, "embedding", against=against, **options)
        plain = document if against == "query" else replace(document, query=None)
        assert (
            packsum.summarize(document, system, **options).selection
            == packsum.summarize(document, "embedding", against=against, **options).selection
            == packsum.summarize(plain, "embedding", **options).selection
            == best.selection
        )
    report = evaluate("embedding", against=against, systems=[system], **options)
    assert report.summary.set_index("system")["percent_of_optimum"][system] == 100


def test_a_summarizer_encodes_no_reference():
    seen, document = [], replace(DOCUMENTS[0], references="secret")
    options = {"budget": "2u", "encoder": lambda t: seen.extend(t) or encode(t)}
    systems = ["embedding", "embedding-document"]
    packsum.evaluate([document], systems=systems, against="reference", **options)
    assert sorted(seen) == sorted([document.query, *document.texts])
    with pytest.raises(InputError, match="sees no reference"):
        packsum.summarize(document, "embedding", against="reference", **options)
    with pytest.raises(InputError, match="not for lead"):
        packsum.summarize(document, "lead", **options)


@pytest.mark.slow
def test_workers_and_dask_take_closures(dask, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setattr(workers, "Workers", partial(workers.Workers, many_bytes=-1))
    scale = 7
    metrics = [
        Concepts(lambda d: [text.split() for text in d.texts]),
        FacilityLocation(lambda d: [[len(text) / scale for text in d.texts]]),
        lambda _, selection: sum(selection) % scale - 2,
        "embedding",
    ]
    options = {"against": "query", "encoder": lambda ts: [[len(t), scale, ord(t[0])] for t in ts]}

    def results(**where):
        report = evaluate(metrics, systems=["embedding"], cache=False, **options, **where)
        labels = [packsum.label(DOCUMENTS, m, budget="2u", **options, **where) for m in metrics[1:]]
        lines = [line | {"digest": None} for each in labels for line in each]
        return report.gaps.drop(columns="seconds").to_csv(), lines

    assert results(jobs=1) == results(jobs=2) == results(jobs=None, scheduler=dask.address)


@pytest.mark.slow
def test_the_command_summarizes_with_the_default_encoder(tmp_path):
    document = packsum.Document("d", ["A cat sleeps.", "Shares fell.", "The kitten naps."], "x")
    path = save(tmp_path / "in.jsonl", record(document))
    result = run("summarize", path, "--system", "embedding", "--budget", "2u", "--json")
    assert 1 in json_lines(result)[0]["selection"]
    mmr = packsum.MMR(packsum.Embeddings(), lambda_=0.3)
    assert 1 in packsum.summarize(document, mmr, budget="2u").selection


def test_a_weight_that_could_not_be_read_does_not_count_as_one(tmp_path):
    utterances = [{"text": "a", "concepts": ["x"]}, {"text": "b", "concepts": ["y"]}]
    good = {"id": "m7", "utterances": utterances, "concept_weights": {"y": 3}}
    path = save(tmp_path / "in.jsonl", good, good | {"id": "m8", "concept_weights": {"y": "high"}})
    first, second = packsum.label(path, "concepts", budget="1u", skip_bad=True, jobs=1)
    assert (first["selection"], first["score"]) == ([1], 0.75)
    assert "concept_weights" in second["error"]
