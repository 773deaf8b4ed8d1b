import pandas as pd
import pytest
from click.testing import CliRunner

import packsum
from packsum import SolverError
from packsum.corpora import CORPORA
from packsum.experiments import cross_check
from packsum.experiments.bench import labelling, long, reporting
from packsum.experiments.bench.greedy_script import greedy_selection
from packsum.experiments.bench.textbook import textbook_rouge_2
from packsum.experiments.bench.workloads import FIRST_SET, SECOND_SET
from packsum.experiments.greedy_gap import greedy_gap
from packsum.experiments.table2 import TABLE_2
from packsum.experiments.table3 import TABLE_3
from packsum.oracle.solvers import SOLVERS
from packsum.problem import Solution
from tests.cases import Claiming, random_case
from tests.commands import assert_refused, record, run, save

# An independent prototype's means for random, longest, and eq4 or oracle, under its own cleanup.
PROTOTYPE = {
    1: [0.041, 0.060, 0.199],
    2: [0.218, 0.311, 0.474],
    3: [0.269, 0.380, 0.573],
    4: [0.085, 0.409, 0.497],
    5: [0.194, 0.645, 0.794],
    6: [0.09, 0.53, 1.29],
    7: [0.09, 0.47, 1.08],
    8: [0.23, 0.71, 1.66],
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


def invoke(command, folder, *arguments):
    """In this process, where `brief_evolution` applies."""
    result = CliRunner().invoke(command, ["--out", str(folder), *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def means(folder):
    return pd.read_csv(folder / "summary.csv").pivot(index="condition", columns="system")["score"]


@pytest.mark.parametrize(("table", "problems"), [(TABLE_2, 15), (TABLE_3, 9)])
def test_the_sample_shows_no_paper_and_repeats(brief_evolution, tmp_path, table, problems):
    first, second = (
        invoke(table.command(), tmp_path, "--corpus", "sample", "--jobs", "1") for _ in range(2)
    )
    assert first.stdout == second.stdout
    assert "genetic" in first.stdout
    assert "(" not in first.stdout
    assert_all_proven(pd.read_csv(tmp_path / "gaps.csv"), problems)


def test_table_2(brief_evolution, real_data, tmp_path):
    real_data("meeting-export.zip")
    result = invoke(TABLE_2.command(), tmp_path, "--jobs", "1")
    assert "(0.16)" in result.stdout
    assert "30/30" in result.stderr
    assert_all_proven(pd.read_csv(tmp_path / "gaps.csv"), 30)
    for condition, row in means(tmp_path).iterrows():
        expected = pytest.approx(PROTOTYPE[condition], abs=0.02)
        assert list(row[["random", "longest", "eq4"]]) == expected
        assert row["oracle"] > row["eq4"]


def test_table_3(brief_evolution, real_data, tmp_path):
    real_data("meeting-export.zip")
    assert "(1.42)" in invoke(TABLE_3.command(), tmp_path, "--jobs", "1").stdout
    assert_all_proven(pd.read_csv(tmp_path / "gaps.csv"), 32)
    for condition, row in means(tmp_path).iterrows():
        expected = pytest.approx(PROTOTYPE[condition], abs=0.05)
        assert list(row[["random", "longest", "oracle"]]) == expected


def test_a_folder_that_cannot_be_written_is_refused_first(tmp_path):
    (tmp_path / "file").touch()
    result = run("--out", tmp_path / "file" / "out", module="packsum.experiments.demo")
    assert_refused(result, "cannot write")


@pytest.mark.slow
def test_the_benchmark_runs(tmp_path):
    parts = "--part", "first-set", "--part", "scoring", "--part", "interfaces"
    experiment("bench", tmp_path, "--corpus", "sample:kettle", *parts)
    rows = pd.read_csv(tmp_path / "first-set.csv")
    assert {"textbook", "auto"} == set(rows["solver"])
    assert set(rows[rows["solver"] == "auto"]["proven"]) == {"4/4"}
    assert len(pd.read_csv(tmp_path / "scoring.csv")) == 10
    assert "label" in set(pd.read_csv(tmp_path / "interfaces.csv")["command"])


@pytest.mark.slow
def test_the_labelling_benchmark_runs():
    counts = [row[1:4] for row in labelling.rows("sample", documents=3)]
    assert counts[:2] + counts[-1:] == [["3", "1", "0"], ["3", "1", "3"], ["30", "2", "30"]]


@pytest.mark.slow
def test_the_reporting_benchmark_runs():
    counts = [row[1:3] for row in reporting.rows("sample", documents=3)]
    assert counts == [["3", ""], ["3", "9/9"], ["30", "90/90"]]


def test_the_textbook_model_is_exact(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(20):
        case = random_case(seed, 2, "utterance")
        best = max(case.all_hits, key=case.all_hits.get)
        assert textbook_rouge_2(case.document, case.budget) == case.recall(best)


@pytest.mark.slow
def test_the_solvers_agree_on_mid_sized_problems():
    result = CliRunner().invoke(cross_check.cross_check, ["--problems", "12", "--jobs", "1"])
    assert (result.exit_code, "No solver contradicts" in result.stdout) == (0, True)


def test_a_problem_on_which_cbcs_preprocessing_cuts_off_the_optimum():
    document, settings = cross_check.random_problem(1560)
    best = packsum.solve(document, solver="cbc", **settings)
    assert (best.score, best.status) == (15 / 49, "optimal")  # With it, 45 / 148.


def test_the_cross_check_leaves_out_a_solver_that_refuses(monkeypatch):
    refusing = Claiming(Solution((), 0), "scip")
    refusing.refusal = lambda problem: "no"
    monkeypatch.setitem(SOLVERS, "scip", refusing)
    seed = next(n for n in range(99) if cross_check.random_problem(n)[1]["metric"] == "wr")
    assert cross_check.check(seed)[1] == ["auto", "cbc", "cpsat", "highs"]


def test_the_cross_check_catches_a_wrong_optimum(monkeypatch):
    monkeypatch.setitem(SOLVERS, "auto", Claiming(Solution((), 0), "auto"))
    with pytest.raises(SolverError, match="auto proved at most 0"):
        for seed in range(20):
            if cross_check.random_problem(seed)[1]["metric"] in ("rouge-1", "rouge-2", "wr"):
                cross_check.check(seed)


def test_the_greedy_script_and_its_gap(tmp_path):
    sentences = ["a b c x", "a b", "c d", "z"]
    assert greedy_selection(sentences, "a b c d") == [0, 2]
    path = save(tmp_path / "in.jsonl", {"utterances": sentences, "references": ["a b c d"]})
    result = invoke(greedy_gap, tmp_path, "--corpus", str(path))
    assert result.stdout.splitlines()[-2].split()[-7:-3] == ["1", "1", "2.000", "100.0%"]
    *_, mean_gap, _, understated = result.stdout.splitlines()[-2].split()
    assert mean_gap == understated != "0.0%"


@pytest.mark.parametrize(
    ("budget", "selection"),
    [("2u", [0, 1]), ("none", [0, 1, 2, 3]), ("5w", [0, 1]), ("4w", [0, 3]), ("2w", [1])],
)
def test_the_greedy_script_keeps_its_budget(budget, selection):
    sentences = ["a b , c", "d e", "f g", "h", "z"]
    assert greedy_selection(sentences, "a b c d e f g h", budget) == selection


@pytest.mark.slow
def test_the_long_benchmark_takes_one_half(tmp_path):
    records = [record(random_case(seed).document) | {"id": str(seed)} for seed in range(3)]
    path = str(save(tmp_path / "in.jsonl", *records))
    for half, count in ("first", "1"), ("second", "2"):
        rows = list(long.rows(path, half))
        assert {len(row) for row in rows} == {len(long.COLUMNS)}
        assert [row[3:5] for row in rows if row[2] == "auto"] == [[count, "100%"]] * 4


def test_the_benchmark_meetings_exist_apart_and_outside_the_papers_tables():
    seen = []
    for workload in FIRST_SET + SECOND_SET:
        name, meetings = workload.corpus.split(":")
        splits = CORPORA[name].splits()
        assert set(meetings.split(",")) <= set(splits["all"]) - set(splits["test"])
        seen += meetings.split(",")
    assert len(seen) == len(set(seen))
