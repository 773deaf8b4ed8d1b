"""What every solver promises, heuristics included."""

import pytest

from packsum.oracle.solvers import SOLVERS
from tests.cases import BRIEF_GENETIC, varied_case
from tests.oracle.installed import INSTALLED


@pytest.mark.parametrize("measure", ["r", "f", "wp", "wr"])
@pytest.mark.parametrize("name", INSTALLED)
def test_contract(name, measure):
    solver = BRIEF_GENETIC if name == "genetic" else SOLVERS[name]
    for seed in range(1000, 1010 if solver.exact else 1100):
        case = varied_case(seed, measure)
        answer = case.solve(solver=solver, seed=seed)
        assert (answer.status == "infeasible") == (not case.all_scores), case
        if case.all_scores:
            assert answer.score == case.all_scores[answer.selection], case
            assert answer.selection == case.solve(solver=solver, seed=seed).selection, case
            if not solver.exact:
                assert (answer.bound, answer.status) == (None, "feasible"), case
            else:
                assert answer.bound >= max(case.all_scores.values()), case
