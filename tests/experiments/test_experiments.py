import pandas as pd
import pytest

from packsum.experiments.bench.textbook import textbook_rouge_2
from tests.cases import random_case
from tests.commands import run

# An independent prototype's means for random, longest and eq4, under its own cleanup.
PROTOTYPE = {
    1: [0.041, 0.060, 0.199],
    2: [0.218, 0.311, 0.474],
    3: [0.269, 0.380, 0.573],
    4: [0.085, 0.409, 0.497],
    5: [0.194, 0.645, 0.794],
}


def experiment(name, folder, *arguments, **environment):
    module = f"packsum.experiments.{name}"
    result = run("--out", folder, *arguments, module=module, **environment)
    assert result.returncode == 0, result.stderr
    return result


def assert_all_proven(gaps, problems):
    assert list(gaps.query("system == 'oracle'")["status"]) == ["optimal"] * problems
    assert (gaps["score"] <= gaps["bound"]).all()
    assert (gaps["length"] <= gaps["budget"]).all()


def test_the_demo_needs_no_data(tmp_path):
    result = experiment("demo", tmp_path / "out", PACKSUM_DATA=tmp_path / "nothing")
    assert "Percent of optimum" in result.stdout
    assert_all_proven(pd.read_csv(tmp_path / "out" / "gaps.csv"), 15)


def test_table_2_on_the_sample_shows_no_paper_and_repeats(tmp_path):
    first, second = (experiment("table2", tmp_path, "--corpus", "sample").stdout for _ in range(2))
    assert first == second
    assert "Riedhammer" not in first
    assert "(" not in first
    assert_all_proven(pd.read_csv(tmp_path / "gaps.csv"), 15)


def test_table_2(real_data, tmp_path):
    real_data("meeting-export.zip")
    result = experiment("table2", tmp_path)
    assert "(0.16)" in result.stdout
    assert "30/30" in result.stderr
    assert_all_proven(pd.read_csv(tmp_path / "gaps.csv"), 30)
    means = pd.read_csv(tmp_path / "summary.csv").pivot(index="condition", columns="system")[
        "score"
    ]
    for condition, expected in PROTOTYPE.items():
        row = means.loc[condition]
        assert list(row[["random", "longest", "eq4"]]) == pytest.approx(expected, abs=0.02)
        assert row["oracle"] > row["eq4"]


def test_the_benchmark_runs(tmp_path):
    experiment("bench", tmp_path, "--corpus", "sample:kettle")
    rows = pd.read_csv(tmp_path / "bench.csv")
    assert {"textbook", "auto"} <= set(rows["solver"])
    assert set(rows["proven"]) == {"4/4"}


def test_the_textbook_model_is_exact(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(20):
        case = random_case(seed, 2, "utterance")
        best = max(case.all_hits, key=case.all_hits.get)
        assert textbook_rouge_2(case.document, case.budget) == case.recall(best)
