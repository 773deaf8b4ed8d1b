"""What every solver promises, heuristics included."""

import pytest

from packsum.oracle.solvers import HEURISTICS, SOLVERS
from tests.cases import varied_case


@pytest.mark.parametrize("measure", ["r", "f", "wp", "wr"])
@pytest.mark.parametrize("solver", SOLVERS)
def test_contract(brief_evolution, solver, measure):
    for seed in range(1000, 1100 if solver in HEURISTICS else 1010):
        case = varied_case(seed, measure)
        answer = case.solve(solver=solver, seed=seed)
        assert (answer.status == "infeasible") == (not case.all_scores), case
        if case.all_scores:
            assert answer.score == case.all_scores[answer.selection], case
            assert answer.selection == case.solve(solver=solver, seed=seed).selection, case
            if solver in HEURISTICS:
                assert (answer.bound, answer.status) == (None, "feasible"), case
            else:
                assert answer.bound >= max(case.all_scores.values()), case
