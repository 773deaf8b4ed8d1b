"""The tuned path: a compiled bound, exact reductions, a search, then a solver on what is left."""

from collections.abc import Callable
from functools import partial

import numpy as np

from packsum.errors import SolverError
from packsum.oracle.coverage import Coverage
from packsum.oracle.deadline import Deadline
from packsum.oracle.model import coverage_program
from packsum.oracle.program import Program
from packsum.oracle.search.core import root_core
from packsum.oracle.search.tree import Search
from packsum.problem import Answer, Problem

ACCEPTS = (Coverage,)

# (pricing steps, nodes). Each round starts again, from better prices and a better incumbent.
ROUNDS = ((80, 60), (320, 240), (1280, 960))
# What the search and CP-SAT may each spend when they first take turns: about a second.
_TURN_NODES, _TURN_WORK = 4000, 0.5


def solve(problem: Problem, deadline: Deadline) -> Answer:
    assert isinstance(problem.objective, Coverage)
    root = root_core(problem.objective, problem.knapsack)
    search = Search(root, deadline)
    for steps, nodes in ROUNDS:
        search.price_root(steps)
        search.branch(nodes)
        if search.finished:
            break
    else:
        # The libraries are imported late, because most runs never come this far.
        if len(root.coverage.seam_gram):
            _take_turns_with_cpsat(search, deadline)
        else:
            _finish_with_cbc(search, deadline)
    return Answer(search.selection, search.bound)


def _finish_with_cbc(search: Search, deadline: Deadline) -> None:
    """Where many utterances are near equals, as in ROUGE-1, it takes cutting planes."""
    from packsum.oracle.solvers import cbc

    _solve_remainder(search, partial(cbc.run, deadline=deadline))


def _take_turns_with_cpsat(search: Search, deadline: Deadline) -> None:
    """With seams, each of the two proves in a second some problems that stall the other."""
    from packsum.oracle.solvers import cpsat

    effort = 1
    while not search.finished:
        _solve_remainder(search, partial(cpsat.run, deadline=deadline, work=_TURN_WORK * effort))
        search.branch(_TURN_NODES * effort)
        effort *= 4


def _solve_remainder(search: Search, run: Callable[[Program], Answer]) -> None:
    core = search.remainder()
    if core is None:
        return
    lengths = dict(enumerate(core.lengths.tolist()))
    required = set(np.flatnonzero(core.required).tolist())
    answer = run(coverage_program(core.coverage, lengths, core.capacity, required))
    selection = tuple(required.union(answer.selection))
    value = core.coverage.value(selection)
    search.offer(core, value, core.coverage.flags(selection))
    if answer.bound is not None:
        if value > answer.bound:
            raise SolverError("a solver's bound is below the value of its own extract")
        # It speaks for the core alone: the incumbent may lie outside the core, and above it.
        search.rule_out(answer.bound + 1)
