"""What a solver is, and the built-in ones. Their code and libraries load when first used."""

import functools
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, Self

from packsum.oracle.objectives.capabilities import HasAlternatives, is_stated, offers
from packsum.oracle.params import DINKELBACH, RATIO_METHODS, Params, Settings
from packsum.oracle.parts import best_alternative
from packsum.oracle.subsets.enumeration import are_few
from packsum.problem import Problem, Solution
from packsum.registry import look_up
from packsum.runtime.deadline import Deadline


class Solver(ABC):
    """A way to solve a problem. Run it through `optimize`, which checks what it says."""

    name: str
    exact: bool = False
    """Whether it proves bounds. Those of any other solver are ignored."""
    ranks: bool = False
    """Whether it lists the extracts that `Settings.top` asks for."""
    methods: tuple[str, ...] = ()
    """The values of `Settings.method` that it takes."""

    def load(self) -> None:  # noqa: B027
        """Import what it needs, so that no problem's time limit pays for that."""

    def refusal(self, problem: Problem) -> str | None:
        """Why it cannot take `problem`, as a message for the user, or None if it can."""
        return None

    @abstractmethod
    def solve(self, problem: Problem, deadline: Deadline, settings: Settings) -> Solution:
        """The best extract that it finds by `deadline`. `problem` allows some extract."""


GivenSolver = str | Solver
"""What users may pass as a solver."""


@dataclass(frozen=True)
class BuiltIn(Solver):
    """Runs `solve(problem, deadline, settings, params)` in a `module` of this package."""

    name: str
    module: str
    exact: bool = True
    ranks: bool = False
    methods: tuple[str, ...] = ()
    splits: bool = False
    """Whether it solves an objective's alternatives one by one."""
    params: Params = field(default_factory=Params)
    function: str = "solve"
    """Its name, in a module that serves several solvers."""

    def tuned(self, **changes: Any) -> Self:
        """The same solver, with these `changes` to its `Params`."""
        return replace(self, params=replace(self.params, **changes))

    def load(self) -> None:
        _imported(self.module)

    def solve(self, problem: Problem, deadline: Deadline, settings: Settings) -> Solution:
        if self.splits and offers(problem.objective, HasAlternatives):
            solve = functools.partial(self.solve, settings=settings)
            return best_alternative(problem, problem.objective.alternatives(), deadline, solve)
        run = getattr(_imported(self.module), self.function)
        found: Solution = run(problem, deadline, settings, self.params)
        return found


class _WholeProgram(BuiltIn):
    def refusal(self, problem: Problem) -> str | None:
        whole = problem.objective
        parts = whole.alternatives() if offers(whole, HasAlternatives) else [(whole, 1)]
        if all(is_stated(part) for part, _ in parts):
            return None
        return f"the solver {self.name} cannot take this metric; auto and greedy can"


class _Exhaustive(BuiltIn):
    def refusal(self, problem: Problem) -> str | None:
        if are_few(problem.knapsack, most := self.params.most_extracts):
            return None
        return (
            f"over {most:,} extracts fit the budget, too many for the solver {self.name!r}; "
            "use 'auto'"
        )


SOLVERS = {
    solver.name: solver
    for solver in (
        BuiltIn("auto", "auto", ranks=True, methods=RATIO_METHODS),
        _WholeProgram("cbc", "mip.cbc", methods=RATIO_METHODS, splits=True),
        _WholeProgram("cpsat", "mip.cpsat", methods=(DINKELBACH,), splits=True),
        *(
            _WholeProgram(
                name, "mip.mathopt", methods=(DINKELBACH,), splits=True, function=f"solve_on_{name}"
            )
            for name in ("highs", "scip")
        ),
        BuiltIn("subsets", "subsets.ranking", ranks=True),
        _Exhaustive("exhaustive", "subsets.enumeration"),
        BuiltIn("genetic", "heuristics.genetic", exact=False, splits=True),
        BuiltIn("greedy", "heuristics.greedy", exact=False, splits=True),
    )
}


def find_solver(solver: str | Solver) -> Solver:
    """The built-in solver of that name, or the object itself. Raises `InputError` for any other."""
    return solver if isinstance(solver, Solver) else look_up(SOLVERS, solver, "solver")


@functools.cache
def _imported(module: str) -> Any:
    return import_module(f"{__package__}.{module}")
