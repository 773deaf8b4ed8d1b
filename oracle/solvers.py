"""What a solver is, and the built-in ones. Their code and libraries load when first used."""

import functools
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, Protocol, Self

from packsum.errors import InputError
from packsum.oracle.mip.backends import backend_of
from packsum.oracle.objectives.capabilities import (
    HasAlternatives,
    HasSummands,
    alternatives_of,
    has_program,
    is_stated,
    offers,
)
from packsum.oracle.own import loading
from packsum.oracle.own.answers import Attempt, Progress
from packsum.oracle.own.identity import identity
from packsum.oracle.own.view import ProblemView
from packsum.oracle.params import DINKELBACH, RATIO_METHODS, Params, Settings
from packsum.oracle.parts import best_alternative
from packsum.oracle.subsets.enumeration import are_few
from packsum.problem import Problem, Solution
from packsum.registry import name_in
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
    is_built_in = False
    """Only packsum's own set it. Any other runs as an `OwnSolver`, whose bounds need confirming."""

    def require(self) -> None:  # noqa: B027
        """Raises `InputError` if what it needs is not installed."""

    def load(self) -> None:  # noqa: B027
        """Import what it needs, so that no problem's time limit pays for that."""

    def refusal(self, problem: Problem) -> str | None:
        """Why it cannot take `problem`, as a message for the user, or None if it can."""
        return None

    @abstractmethod
    def solve(self, problem: Problem, deadline: Deadline, settings: Settings) -> Solution:
        """The best extract that it finds by `deadline`. `problem` allows some extract."""


class _Solves(Protocol):
    def solve(self, problem: ProblemView, /) -> object: ...


GivenSolver = str | Solver | Callable[[ProblemView], object] | _Solves | type[_Solves]
"""What users may pass as a solver."""


class OwnSolver(Solver):
    """The user's function, object or class. Through `solve` it has no bound, whatever it claims."""

    def __init__(self, given: Any, name: str | None = None) -> None:
        named = given.func if isinstance(given, functools.partial) else given
        own_name = getattr(named, "name", None) or getattr(named, "__name__", type(named).__name__)
        self.name = name or str(own_name)
        with loading.loading(self.name):
            self.given = given() if isinstance(given, type) else given
        if not callable(getattr(self.given, "solve", self.given)):
            raise InputError(
                "a solver is a name, a function or an object with a method solve, "
                f"but {self.name} is of the type {type(self.given).__name__}"
            )
        self.exact = bool(getattr(self.given, "exact", True))
        self.identity = identity(self.given)  # Now, before a run changes what it holds.
        self._is_subclass = isinstance(self.given, Solver)
        self.methods = self.given.methods if self._is_subclass else ()

    def __getstate__(self) -> bytes:
        return loading.packed(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def load(self) -> None:
        _imported("own.running")
        if self._is_subclass:
            self.given.load()

    def refusal(self, problem: Problem) -> str | None:
        return self.given.refusal(problem) if self._is_subclass else None

    def attempt(
        self,
        problem: Problem,
        deadline: Deadline,
        settings: Settings,
        watch: Callable[[Progress], object] | None = None,
    ) -> Attempt:
        """Its extract, its unconfirmed bound and its time. Nothing stops it at the `deadline`.

        `watch` hears of each better extract or bound at once. Call it within
        `interrupts.held_back()`. Raises `InputError` if it refuses the problem, and `SolverError`
        if it fails, its extract is not allowed, or its bound is below its own extract.
        """
        from packsum.oracle.own.running import attempt

        if refusal := self.refusal(problem):
            raise InputError(refusal)
        run = self.name, self.given, problem, deadline, settings, watch
        return attempt(*run, takes_view=not self._is_subclass)

    def solve(self, problem: Problem, deadline: Deadline, settings: Settings) -> Solution:
        return Solution(self.attempt(problem, deadline, settings).selection)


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
    finder: str | None = None
    """The name of a function there that raises `InputError` if its library is missing."""
    is_built_in = True

    def tuned(self, **changes: Any) -> Self:
        """The same solver, with these `changes` to its `Params`."""
        return replace(self, params=replace(self.params, **changes))

    def require(self) -> None:
        if self.finder and not self.params.cbc_path:
            getattr(_imported(self.module), self.finder)()

    def load(self) -> None:
        _imported(self.module)

    def solve(self, problem: Problem, deadline: Deadline, settings: Settings) -> Solution:
        if self.splits and offers(problem.objective, HasAlternatives):
            solve = functools.partial(self.solve, settings=settings)
            return best_alternative(problem, problem.objective.alternatives(), deadline, solve)
        return self._function()(problem, deadline, settings, self.params)

    def _function(self) -> Callable[..., Solution]:
        solve: Callable[..., Solution] = _imported(self.module).solve
        return solve


class _WholeProgram(BuiltIn):
    """The general solver of its name, on programs with no reduction."""

    def load(self) -> None:
        self._function()

    def _function(self) -> Callable[..., Solution]:
        return functools.partial(_imported("mip.solving").solve_on, backend_of(self.name))

    def refusal(self, problem: Problem) -> str | None:
        whole = problem.objective
        if offers(whole, HasSummands) and all(is_stated(part) for part, _ in whole.summands()):
            return None
        if all(has_program(part) for part, _ in alternatives_of(whole)):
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
        _WholeProgram("cbc", "mip.cbc", methods=RATIO_METHODS, splits=True, finder="find_cbc"),
        _WholeProgram("cpsat", "mip.cpsat", methods=(DINKELBACH,), splits=True),
        *(
            _WholeProgram(name, "mip.mathopt", methods=RATIO_METHODS, splits=True, finder=finder)
            for name, finder in [("highs", None), ("scip", None), ("gurobi", "require_gurobi")]
        ),
        BuiltIn("subsets", "subsets.ranking", ranks=True),
        _Exhaustive("exhaustive", "subsets.enumeration"),
        BuiltIn("genetic", "heuristics.genetic", exact=False, splits=True),
        BuiltIn("greedy", "heuristics.greedy", exact=False, splits=True),
    )
}


def find_solver(solver: GivenSolver, built_in: Mapping[str, Solver] = SOLVERS) -> Solver:
    """A built-in solver, or the user's own: an object, `module:name`, or an entry point's name.

    Raises `InputError` for anything else, and for one that cannot be loaded.
    """
    if isinstance(solver, OwnSolver) or (isinstance(solver, Solver) and solver.is_built_in):
        return solver
    if not isinstance(solver, str):
        return OwnSolver(solver)
    if (name := solver.strip()).casefold() in built_in:
        return built_in[name.casefold()]
    if ":" in name:
        return OwnSolver(loading.imported(name, name), name)
    installed = loading.installed()
    name = name_in({**built_in, **installed}, solver, "solver")
    return OwnSolver(loading.imported(installed[name], name), name)


@functools.cache
def _imported(module: str) -> Any:
    return import_module(f"{__package__}.{module}")
