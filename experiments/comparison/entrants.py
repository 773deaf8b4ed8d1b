"""The solvers of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cloudpickle

from packsum import defaults
from packsum.errors import InputError
from packsum.oracle.own.identity import identity
from packsum.oracle.solvers import GivenSolver, OwnSolver, find_solver
from packsum.pipeline import solvers_by_name


@dataclass(frozen=True)
class Entrant:
    name: str
    solver: GivenSolver
    """What a worker is sent. A user's solver that was given by name is loaded there anew."""
    state: str
    """It changes with its parameters, and with the code of a user's solver."""
    is_own: bool
    """Whether it is the user's. Then its bounds count against no other solver."""
    exact: bool
    """Whether it is built in and proves bounds."""
    method: str | None = None

    @classmethod
    def of(cls, given: GivenSolver, method: str | None = None) -> "Entrant":
        """It gets the `method` if it has it."""
        solver = find_solver(given, solvers_by_name())
        is_own = isinstance(solver, OwnSolver)
        sent = given if is_own and isinstance(given, str) else solver
        try:
            cloudpickle.dumps(sent)
        except Exception as error:
            cause = f"cannot be sent to a process ({error}); give it as module:name"
            raise InputError(f"the solver {solver.name} {cause}") from None
        state = identity(solver.given if isinstance(solver, OwnSolver) else solver)
        exact, own_method = (
            solver.exact and not is_own,
            method if method in solver.methods else None,
        )
        return cls(solver.name, sent, f"{solver.name} {state}", is_own, exact, own_method)


def entrants_of(solvers: Sequence[GivenSolver], method: str | None) -> list[Entrant]:
    """Each once, under a name of its own. `auto` joins them if none can give the optimum."""
    unique = {each.state: each for each in (Entrant.of(given, method) for given in solvers)}
    entrants = list(unique.values())
    if method and not any(each.method for each in entrants):
        raise InputError(f"none of these solvers has the method {method}")
    if not any(each.exact for each in entrants):
        entrants.insert(0, Entrant.of(defaults.SOLVER))
    named: dict[str, Entrant] = {}
    for place, entrant in enumerate(entrants, 1):
        name = entrant.name
        while name in named or (entrant.is_own and name in solvers_by_name()):
            name += f" ({place})"
        named[name] = replace(entrant, name=name)
    return list(named.values())
