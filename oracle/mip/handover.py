"""The library that `auto` turns to where its own methods do not reach.

Of those that OR-Tools brings, HiGHS proves most of what is handed over. It is imported late,
because most runs never come this far.
"""

from packsum.oracle.mip.backends import backend_of
from packsum.oracle.mip.program import Program
from packsum.oracle.params import Params, Settings
from packsum.problem import Problem, Solution
from packsum.runtime.deadline import Deadline


def run(program: Program, params: Params) -> Solution:
    """That library as a `Backend`."""
    return backend_of("highs")(program, params)


def hand_over(problem: Problem, deadline: Deadline, settings: Settings, params: Params) -> Solution:
    from packsum.oracle.mip.solving import solve_on

    return solve_on(run, problem, deadline, settings, params)
