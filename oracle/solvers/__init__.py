"""The solvers, a module each. A module is imported when it is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from packsum.problem import Answer, Problem
from packsum.registry import look_up

if TYPE_CHECKING:
    from packsum.oracle.deadline import Deadline


class Solver(Protocol):
    ACCEPTS: tuple[type, ...]
    """The kinds of objective that it can solve."""

    def solve(self, problem: Problem, deadline: "Deadline") -> Answer:
        """The best extract found by the deadline, for a problem in which some utterance fits."""


SOLVERS = {
    "auto": "packsum.oracle.solvers.auto",
    "cbc": "packsum.oracle.solvers.cbc",
    "cpsat": "packsum.oracle.solvers.cpsat",
    "exhaustive": "packsum.oracle.solvers.exhaustive",
}


def load_solver(name: str) -> Solver:
    return cast(Solver, import_module(look_up(SOLVERS, name, "solver")))
