import pandas as pd
import pytest

import packsum
from packsum.experiments import instances
from packsum.experiments.bench import objectives
from packsum.experiments.context_gap import context_gap
from packsum.experiments.own_objectives import counted_bigrams, word_cosines
from tests.commands import save
from tests.experiments.test_experiments import invoke
from tests.experiments.test_instances import least


def test_concepts_and_cosines_come_from_the_words():
    document = packsum.Document("d", ["red kettle boils", "the red kettle", "...", "blue cup"])
    held, weights = counted_bigrams(document)
    assert [sum(weights[concept] for concept in own) for own in held] == [2, 2, 0, 0]
    cosines = word_cosines(document)
    assert cosines[0, 0] == cosines[1, 1] == cosines[2, 3] == 1
    assert 0 < cosines[0, 1] < 1
    assert not cosines[:, 2].any()


@pytest.mark.slow
def test_a_facility_locations_file_has_the_tables_optimum(tmp_path):
    options = "--suite", "facility-easy", "--corpus", "sample:kettle", "--jobs", "1"
    invoke(instances.instances, tmp_path, *options)
    (row,) = pd.read_csv(tmp_path / "instances.csv").to_dict("records")
    assert least(tmp_path / row["file"])[0] == row["best"] == row["bound"]
    assert row["score"] == pytest.approx(-row["best"] / 50_000)


@pytest.mark.slow
def test_the_benchmark_of_objectives_runs():
    rows = [dict(zip(objectives.COLUMNS, r, strict=True)) for r in objectives.rows("sample:kettle")]
    assert [(row["it finished"], row["auto proved"]) for row in rows] == [("1", "1")] * 3


@pytest.mark.slow
def test_the_context_gap_is_zero_for_the_exact_selection_alone(tmp_path):
    records = [
        {"id": d.id, "passages": d.texts, "query": "What was decided?", "summary": d.references[0]}
        for d in packsum.load("sample")
    ]
    options = "--corpus", str(save(tmp_path / "in.jsonl", *records)), "--budget", "64t"
    printed = invoke(context_gap, tmp_path / "out", *options).stdout
    assert "3 queries; 12 of 12 optima are proven" in printed
    rows = {line.split()[1]: line.split() for line in printed.splitlines() if line[:3] == "64t"}
    gaps = pd.read_csv(tmp_path / "out" / "gaps.csv").query("condition == 'embedding 64t'")
    top_k = gaps.query("system == 'top-k'")
    mean_gap = (1 - top_k["score"] / top_k["optimum"]).mean()
    assert mean_gap > 0
    assert (rows["top-k"][5], rows["exact"][5]) == (f"{mean_gap:.1%}", "0.0%")
