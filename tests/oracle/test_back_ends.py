"""Which library runs, what is said if it is missing, and how far its bounds can be trusted."""

import subprocess
import sys

import pytest

import packsum
from packsum.oracle.mip import cbc, cpsat, handover, mathopt
from packsum.oracle.mip.program import run_program
from packsum.oracle.params import Params
from packsum.runtime.deadline import Deadline
from tests.cases import WITHOUT_SUBSETS, random_case, varied_case
from tests.commands import assert_refused, run
from tests.oracle.installed import INSTALLED
from tests.oracle.near_ties import NearTies

BACKENDS = {"cbc": cbc.run, "cpsat": cpsat.run, "highs": mathopt.highs, "scip": mathopt.scip}
BACKENDS |= {"gurobi": mathopt.gurobi} if "gurobi" in INSTALLED else {}


@pytest.mark.parametrize("name", BACKENDS)
@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 16), marks=pytest.mark.slow)])
def test_a_bound_is_valid_to_the_unit_or_too_wide_to_prove(name, seeds):
    for seed in seeds:
        for total in 10**7, 10**8, 10**12:
            case = NearTies(seed, total)
            found = run_program(case.build, BACKENDS[name], Deadline(60), Params())
            assert found.bound >= case.optimum(), (seed, total)
            is_proven = found.bound == case.value(found.selection)
            assert is_proven == (total < 10**12 or name == "cpsat"), (seed, total)


@pytest.mark.parametrize(("measure", "method"), [("f", None), ("wp", "charnes-cooper")])
def test_what_auto_hands_over_equals_brute_force(monkeypatch, measure, method):
    def counted(*arguments):
        programs.append(True)
        return mathopt.highs(*arguments)

    programs = []
    monkeypatch.setattr(handover, "run", counted)
    for seed in range(25):
        case = varied_case(seed, measure, fill="full")
        best = case.solve(solver=WITHOUT_SUBSETS, method=method)
        assert (best.score, best.status) == (max(case.all_scores.values()), "optimal"), case
    assert programs


@pytest.mark.slow
def test_auto_needs_no_pulp():
    code = """
import sys; sys.modules["pulp"] = None
from tests.cases import WITHOUT_SUBSETS, varied_case
no_search = WITHOUT_SUBSETS.tuned(first_try=(1, 0), simplex_rounds=())
for solver, measure, fill, method in [
    (WITHOUT_SUBSETS, "f", "full", None),
    (WITHOUT_SUBSETS, "wp", "full", "charnes-cooper"),
    (WITHOUT_SUBSETS.tuned(sum_limit=0), "r", "none", None),
    (no_search, "r", "none", None),
]:
    cases = [varied_case(s, measure, 1, fill=fill, size=24, words=(20,)) for s in range(30)]
    answers = [case.solve(solver=solver, method=method) for case in cases]
    assert {best.status for best in answers} == {"optimal"}
    assert any(best.model for best in answers), measure
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.fixture
def foreign_cbc(tmp_path, monkeypatch):
    """PuLP's is for another processor, and the path is one empty folder. Gives the real one."""
    (foreign := tmp_path / "foreign").write_bytes(b"\xcf\xfa\xed\xfe")
    foreign.chmod(0o755)
    real = cbc.find_cbc()
    monkeypatch.setattr(cbc, "EXECUTABLE", str(foreign))
    monkeypatch.setenv("PATH", str(tmp_path))
    cbc.find_cbc.cache_clear()
    yield real
    cbc.find_cbc.cache_clear()


def test_the_cbc_on_the_path_stands_in_for_one_that_does_not_run(tmp_path, foreign_cbc):
    (tmp_path / "cbc").symlink_to(foreign_cbc)
    assert random_case(1).solve(solver="cbc").status == "optimal"


@pytest.mark.parametrize("greeting", [None, "Version: devel"])
def test_with_no_cbc_to_trust_the_message_says_what_to_do(tmp_path, foreign_cbc, greeting):
    if greeting:
        (tmp_path / "cbc").write_text(f"#!/bin/sh\necho {greeting}")
        (tmp_path / "cbc").chmod(0o755)
    with pytest.raises(packsum.InputError, match=r"does not run on this machine.*highs"):
        random_case(1).solve(solver="cbc")


@pytest.mark.slow
def test_a_gurobi_with_no_licence_is_refused_before_the_input_is_read(tmp_path):
    (tmp_path / "gurobipy.py").write_text("raise OSError('No licence\\nfound')")
    arguments = "oracle", "absent.jsonl", "--budget", "3u", "--solver", "gurobi"
    assert_refused(run(*arguments, cwd=tmp_path, PYTHONPATH=":".join([".", *sys.path])), "found;")
