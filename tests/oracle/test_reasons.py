"""No solver gives up early, and the reason that an unproven answer states is the true one."""

from dataclasses import replace

import pytest

import packsum
from packsum.oracle.mip import cbc, handover
from packsum.oracle.solvers import SOLVERS
from tests import brute_force
from tests.cases import WITHOUT_SUBSETS, Case, hard_document, varied_case
from tests.oracle.test_solvers import assert_best

TEXTS = ["e b", "e", "d g", "i g", "d", "i g", "g i", "f", "h", "g"]
ONE_EXTRACT = Case(
    TEXTS, [["f g"], ["a a e", "b g", "f", "h g d"]], 1, "text", 15, "w", "f", "full"
)


@pytest.mark.parametrize("solver", ["auto", "cbc", "cpsat", "highs", "scip"])
def test_the_only_allowed_extract_is_proven(solver):
    """CBC's preprocessing calls one of its programs infeasible."""
    assert len(ONE_EXTRACT.all_scores) == 1
    assert_best(ONE_EXTRACT, ONE_EXTRACT.solve(solver=solver))


@pytest.mark.parametrize("solver", [WITHOUT_SUBSETS, "cbc"])
def test_a_fill_rule_that_leaves_few_extracts(solver):
    for seed in range(60):
        case = varied_case(seed, "f", 1, fill=("full", "100%")[seed % 2], size=10, longest=2)
        capacity = max(1, brute_force.length(case.texts, "w") - seed % 3)
        case = replace(case, unit="w", capacity=capacity)
        assert_best(case, case.solve(solver=solver))


@pytest.mark.parametrize("solver", ["auto", "cbc"])
def test_a_library_that_gives_no_proof_is_not_blamed_on_the_clock(
    tmp_path, caplog, monkeypatch, solver
):
    monkeypatch.setattr(handover, "run", cbc.run)
    (stub := tmp_path / "cbc").write_text("#!/bin/sh\necho 'Infeasible - value 0' > solution.txt")
    stub.chmod(0o755)
    assert ONE_EXTRACT.solve(solver=SOLVERS[solver].tuned(cbc_path=str(stub))).status == "feasible"
    assert f"not proven by {solver}, as the solver ended without a proof" in caplog.text


def test_a_metric_that_only_enumeration_proves_blames_the_number_of_extracts(caplog):
    solver = SOLVERS["auto"].tuned(lcs_cells=0)
    packsum.solve(packsum.load("sample:kettle")[0], "rouge-l", budget="60w", solver=solver)
    assert "as there are too many extracts to try" in caplog.text


@pytest.mark.parametrize("metric", ["rouge-2", "rouge-2:f", "rouge-1:f+rouge-2:f"])
@pytest.mark.parametrize("multi_ref", ["pooled", "best"])
def test_a_search_that_the_clock_stops_blames_the_time_limit(caplog, metric, multi_ref):
    packsum.solve(hard_document(), metric, budget="700w", multi_ref=multi_ref, time_limit=0.05)
    assert "not proven within the time limit" in caplog.text
