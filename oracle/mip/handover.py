"""The library that `auto` turns to where its own methods do not reach."""

from packsum.oracle.params import Params, Settings
from packsum.problem import Problem, Solution
from packsum.runtime.deadline import Deadline


def hand_over(problem: Problem, deadline: Deadline, settings: Settings, params: Params) -> Solution:
    from packsum.oracle.mip import cbc  # It loads PuLP, which most runs do not need.

    return cbc.solve(problem, deadline, settings, params)
