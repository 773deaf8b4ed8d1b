import gzip
import re
import subprocess
from fractions import Fraction

import pandas as pd
import pytest
from click.testing import CliRunner

import packsum
from packsum.experiments.comparison.running import Runner
from packsum.experiments.comparison.runs import Run
from packsum.experiments.instances import instances
from packsum.oracle.mip.cbc import find_cbc
from tests.commands import assert_refused, run

KETTLE = "--suite", "tiny", "--corpus", "sample:kettle", "--jobs", "1"


def least(path):
    """By CBC's own reader, with nothing of packsum's."""
    (plain := path.with_name("plain.mps")).write_bytes(gzip.decompress(path.read_bytes()))
    command = [find_cbc(), plain, "-ratioGap", "0", "-solve"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows, columns, entries = re.search(r"(\d+) rows, (\d+) columns and (\d+) elem", log).groups()
    optimum = re.search(r"Optimal solution found\s+Objective value:\s+(\S+)", log)[1]
    return float(optimum), [int(columns), int(rows), int(entries)]


@pytest.mark.slow
def test_the_files_repeat_hold_no_text_and_have_the_tables_optima(tmp_path):
    for seed in "12":
        options = *KETTLE, "--out", tmp_path / seed
        assert run(*options, module="packsum.experiments.instances", PYTHONHASHSEED=seed).stdout
    files = [{p.name: p.read_bytes() for p in (tmp_path / seed).iterdir()} for seed in "12"]
    assert files[0] == files[1]
    rows = pd.read_csv(tmp_path / "1" / "instances.csv").to_dict("records")
    assert [row["status"] for row in rows] == ["optimal"] * 3
    words = set(re.findall("[a-z]{4,}", " ".join(packsum.load("sample:kettle")[0].texts)))
    for row in rows:
        sizes = [row[name] for name in ("variables", "constraints", "nonzeros")]
        assert least(tmp_path / "1" / row["file"]) == (row["best"], sizes)
        text = gzip.decompress(files[0][row["file"]]).decode()
        assert words & set(re.findall("[a-z]+", text)) <= {"kettle", "level", "left", "passing"}


def test_an_open_problems_row_brackets_its_files_optimum(tmp_path, monkeypatch):
    def hurried(job):
        found = packsum.solve(
            job.case.document, job.case.goal.metric.name, budget="40w", solver="greedy"
        )
        return Run("feasible", "", found.score, 2 * found.score, selection=found.selection)

    monkeypatch.setattr(Runner, "run", lambda _, jobs: [(job, hurried(job)) for job in jobs])
    CliRunner().invoke(instances, [*KETTLE, "--out", str(tmp_path)], catch_exceptions=False)
    linear, *ratios = pd.read_csv(tmp_path / "instances.csv").to_dict("records")
    assert 2 * linear["best"] == linear["bound"] <= least(tmp_path / linear["file"])[0]
    for row in ratios:
        best = packsum.solve(
            packsum.load("sample:kettle")[0], row["condition"].replace("-f", ":f"), budget="40w"
        )
        assert (least(tmp_path / row["file"])[0] < 0) == (best.score > row["score"])
        assert (row["best"], pd.isna(row["bound"]), Fraction(row["ratio"]) > 0) == (0, True, True)


@pytest.mark.slow
def test_a_suite_with_no_program_is_refused(tmp_path):
    options = "--suite", "rouge-l-easy", "--corpus", "sample", "--out", tmp_path
    assert_refused(run(*options, module="packsum.experiments.instances"), "no one integer program")
