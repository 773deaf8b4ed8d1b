import csv
from collections import Counter

import numpy as np
import pytest

import packsum
from packsum.eval.harness import measure
from packsum.eval.report.csv_files import write_csv
from packsum.eval.results import Condition
from packsum.eval.statistics import bootstrap_interval
from packsum.eval.systems.named import systems_of
from packsum.eval.systems.own import Calling
from packsum.eval.systems.solving import Solving
from packsum.eval.systems.summarizing import BASELINES, built_ins
from packsum.oracle.solvers import Solver
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal
from packsum.problem import Solution
from packsum.results_folder import ResultsFolder
from packsum.runtime.workers import Workers
from tests.cases import document

HALF = document(["x y", "a b", "c d"], ["a b c d"], name="half")
NOTHING = document(["x y"], ["a b"], name="=1+1")


def report_on(*documents, systems=None, oracle=None, fill=None):
    goal = Goal.parse("rouge-1", "2w", fill=fill)
    condition = Condition("c", list(map(goal.tokenize, documents)), goal)
    systems = built_ins(BASELINES) if systems is None else systems
    return measure([condition], {**systems, "oracle": Solving(oracle or Pipeline.parse())})


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write(report, folder):
    ResultsFolder(folder).save(report.csv_writers())


def test_the_gap_report(tmp_path):
    write(report_on(HALF, NOTHING), tmp_path)
    rows = read(tmp_path / "gaps.csv")
    assert ", ".join(rows[0]) == (
        "condition, document, system, score, optimum, bound, status, gap, percent_of_optimum, "
        "length, budget, seconds, signature"
    )
    half = {row["system"]: row for row in rows if row["document"] == "half"}
    figures = ["score", "optimum", "bound", "gap", "percent_of_optimum", "length", "budget"]
    assert [float(half["lead"][name]) for name in figures] == [0, 0.5, 0.5, 0.5, 0, 2, 2]
    assert [row["status"] for row in half.values()] == ["feasible"] * 3 + ["optimal"]
    assert float(half["oracle"]["percent_of_optimum"]) == 100
    thirtieths = float(half["random"]["score"]) * 2 * 30
    assert thirtieths == pytest.approx(round(thirtieths))
    assert 10 < thirtieths < 30
    # A bound of 0 has no percentages, and an id is never a formula.
    assert {(row["document"], row["percent_of_optimum"]) for row in rows[4:]} == {("'=1+1", "")}


def test_a_mean_percentage_is_a_ratio_of_means():
    whole = document(["a b"], ["a b"], name="whole")
    lead = report_on(HALF, whole).summary.set_index("system").loc["lead"]
    assert lead["percent_of_optimum"] == pytest.approx(100 * 0.5 / 0.75)
    assert list(lead[["score", "documents", "proven", "optimal", "feasible"]]) == [0.5, 2, 2, 1, 1]
    assert lead["score_low"] < lead["score"] < lead["score_high"]


def test_an_unproven_optimum_flatters_no_system():
    systems = {"mine": Calling("mine", lambda _: [1])}
    report = report_on(HALF, systems=systems, oracle=Pipeline.parse("exhaustive", 1e-9))
    mine = report.gaps.set_index("system").loc["mine"]
    assert list(mine[["optimum", "bound", "percent_of_optimum"]]) == [0.5, 1, 50]
    assert set(report.gaps["status"]) == {"feasible"}
    assert set(report.summary["proven"]) == {0}
    assert list(report.summary["cut_short"]) == [0, 1]


def test_the_oracle_alone_starts_from_the_best_allowed_extract_of_the_others():
    hurried = Pipeline.parse("exhaustive", 1e-9)
    choices = {"poor": [0], "good": [2], "too long": [1, 2]}
    systems = {"oracle": None, "rival": Solving(hurried)}
    systems |= {name: Calling(name, lambda _, c=each: c) for name, each in choices.items()}
    scores = report_on(HALF, systems=systems, oracle=hurried).gaps.set_index("system")["score"]
    assert list(scores.items())[:2] == [("oracle", 0.5), ("rival", 0)]


def test_a_fill_rule_that_cannot_be_met_is_no_score_of_zero():
    report = report_on(HALF, document(["a"], ["a"]), systems={}, fill="100%")
    assert list(report.gaps["status"]) == ["optimal", "infeasible"]
    assert list(report.gaps["score"].isna()) == [False, True]
    assert report.summary["score"].isna().all()


def test_a_score_above_the_bound_stops_the_run():
    class Modest(Solver):
        name, exact = "modest", True
        is_built_in = True

        def solve(self, problem, deadline, settings):
            return Solution((), 0)

    with pytest.raises(packsum.SolverError, match="disagree"):
        report_on(HALF, oracle=Pipeline.parse(Modest()))


def test_workers_give_the_same_rows():
    goals = [Goal.parse("rouge-2", budget) for budget in ("50w", "3u")]
    texts = list(map(goals[0].tokenize, packsum.load("sample")))
    conditions = [Condition(str(goal.budget), texts, goal) for goal in goals]
    systems = systems_of([("mine", lambda _: [5])], [], Pipeline.parse())
    one, two = (measure(conditions, systems, workers=Workers(n, alone_seconds=-1)) for n in (1, 2))
    assert one.gaps.drop(columns="seconds").equals(two.gaps.drop(columns="seconds"))


def test_a_text_is_tokenized_once_and_a_system_runs_once_for_each_budget():
    seen, runs = Counter(), []

    def tokenizer(text):
        seen[text] += 1
        return text.split()

    metrics, systems = (
        ["rouge-1:f", "rouge-2", "rouge-lsum:f"],
        {"own": lambda _: runs.append(1) or [1]},
    )
    report = packsum.evaluate(
        HALF, metrics, budget=["1u", "4w"], systems=systems, tokenizer=tokenizer
    )
    report.to_html()
    assert (seen, len(runs)) == (Counter([*HALF.texts, "a b c d"]), 2)
    packsum.label(HALF, budget="1u", top=2, tokenizer=tokenizer)
    assert set(seen.values()) == {2}


def test_an_interrupted_write_keeps_the_old_report(tmp_path, monkeypatch):
    write(report_on(HALF), tmp_path)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    def interrupted(frame, path):
        write_csv(frame, path)
        if path.name == "summary.csv":
            raise KeyboardInterrupt

    monkeypatch.setattr("packsum.eval.report.write_csv", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(report_on(NOTHING), tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_interval_is_seeded_and_as_wide_as_theory_says():
    values = np.random.default_rng(1).normal(size=400)
    low, high = bootstrap_interval(values)
    assert (low, high) == bootstrap_interval(values)
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)
