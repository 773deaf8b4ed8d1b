"""The tuned path: a compiled bound, exact reductions, a search, then a solver on what is left."""

import numpy as np

from packsum.oracle.coverage import Coverage
from packsum.oracle.deadline import Deadline
from packsum.oracle.model import coverage_program
from packsum.oracle.search.core import root_core
from packsum.oracle.search.tree import Search
from packsum.problem import Answer, Problem

ACCEPTS = (Coverage,)

# Each round starts again from better prices and a better incumbent: (pricing steps, nodes).
_ROUNDS = ((80, 60), (320, 240), (1280, 960))
_SEAM_NODES = 4000


def solve(problem: Problem, deadline: Deadline) -> Answer:
    assert isinstance(problem.objective, Coverage)
    root = root_core(problem.objective, problem.knapsack)
    search = Search(root, deadline)
    for steps, nodes in _ROUNDS:
        search.price_root(steps)
        search.branch(nodes)
        if search.finished:
            return Answer(search.selection, search.bound)

    if len(root.coverage.seam_gram):
        # Flow programs are slow in CBC and CP-SAT: more search does better than either.
        nodes = _SEAM_NODES
        while not search.finished:
            search.branch(nodes)
            nodes *= 4
    else:
        _finish_with_cbc(search, deadline)
    return Answer(search.selection, search.bound)


def _finish_with_cbc(search: Search, deadline: Deadline) -> None:
    """Where many utterances are near equals, as in ROUGE-1, it takes cutting planes."""
    from packsum.oracle.solvers import cbc  # Most runs never pay for importing PuLP.

    core = search.remainder()
    if core.capacity < 0:
        search.rule_out(search.value + 1)
        return
    required = set(np.flatnonzero(core.required).tolist())
    lengths = dict(enumerate(core.lengths.tolist()))
    answer = cbc.run(coverage_program(core.coverage, lengths, core.capacity, required), deadline)
    chosen = core.coverage.flags(answer.selection) | core.required
    search.offer(core, core.coverage.value(tuple(np.flatnonzero(chosen))), chosen)
    if answer.bound is not None:
        # That bound speaks for the core alone: the incumbent may lie outside it, and above it.
        search.rule_out(answer.bound + 1)
