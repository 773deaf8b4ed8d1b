"""Runs a user's solver on one problem, and checks all that needs no search."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from packsum.document import Selection
from packsum.errors import SolverError
from packsum.oracle.objectives.capabilities import HasCoverage, has_program, offers
from packsum.oracle.own.answers import (
    Attempt,
    BadAnswer,
    Progress,
    meets,
    read_answer,
    read_bound,
    read_selection,
)
from packsum.oracle.own.signals import Gate
from packsum.oracle.own.view import ProblemView
from packsum.oracle.params import Settings
from packsum.oracle.parts import trivial_solution
from packsum.problem import Problem, Value
from packsum.runtime import clock
from packsum.runtime.deadline import Deadline
from packsum.terminal import cause_of

if TYPE_CHECKING:
    from packsum.oracle.own.matrices import IntegerProgram

Watcher = Callable[[Progress], object]


def attempt(
    name: str,
    solver: Any,
    problem: Problem,
    deadline: Deadline,
    settings: Settings,
    watch: Watcher | None,
    *,
    takes_view: bool,
) -> Attempt:
    """See `OwnSolver.attempt`. A `solver` that takes no view is a subclass of `Solver`."""
    problem = problem.tightened()
    if problem.knapsack.some_extract() is None:
        return Attempt((), None, None, 0.0)
    if trivial := trivial_solution(problem):
        return Attempt(trivial.selection, trivial.bound, trivial.bound, 0.0)
    run, gate = _Run(problem, deadline, watch), Gate()
    try:
        with contextlib.redirect_stdout(sys.stderr):  # Results go to standard output.
            if takes_view:
                view = run.view(gate, settings.seed)
                with gate.open(), _blamed():
                    selection, bound = read_answer(getattr(solver, "solve", solver)(view))
                    if selection is not None or run.value is None:
                        selection = read_selection(selection, view.size)
            else:
                with _blamed(), _unchanged(problem):
                    found = solver.solve(problem, deadline, settings)
                    selection = found.selection or problem.start()
                    bound = found.bound if solver.exact else None
        run.report(selection, bound)
    except BadAnswer as fault:
        raise SolverError(f"the solver {name} {fault}") from fault.__cause__
    return Attempt(run.selection, run.value, run.bound, run.seconds(), tuple(run.progress))


class _Run:
    """The best that a solver has reported so far."""

    def __init__(self, problem: Problem, deadline: Deadline, watch: Watcher | None) -> None:
        self._problem, self._deadline, self._watch = problem, deadline, watch
        self._size, self._began = problem.size, deadline.elapsed()
        self.selection: Selection = ()
        self.value: Value | None = None
        self.bound: Value | None = None
        self.progress: list[Progress] = []

    def seconds(self) -> float:
        return self._deadline.elapsed() - self._began

    def view(self, gate: Gate, seed: int) -> ProblemView:
        (knapsack, objective), size = self._problem, self._size
        return ProblemView(
            size,
            knapsack.lengths,
            knapsack.capacity,
            knapsack.required,
            self._problem.start(),
            seed,
            has_program=has_program(objective),
            is_relative=has_program(objective) and not offers(objective, HasCoverage),
            allows=lambda selection: knapsack.allows(read_selection(selection, size)),
            value=gate.shielded(lambda selection: objective.value(read_selection(selection, size))),
            time_left=gate.shielded(self._deadline.remaining),
            program=gate.shielded(self.program),
            report=gate.shielded(self.report),
        )

    def program(self, to_beat: Any = None) -> "IntegerProgram":
        if not has_program(self._problem.objective):
            raise BadAnswer("asked for the program, but no one integer program states this metric")
        with clock.paused():  # It loads SciPy.
            from packsum.oracle.own.matrices import integer_program
        selection = self._problem.start() if to_beat is None else self._allowed(to_beat)
        return integer_program(self._problem, selection)

    def report(self, selection: Any = None, bound: Any = None) -> None:
        objective, before = self._problem.objective, (self.value, self.bound)
        if selection is not None:
            value = objective.value(selection := self._allowed(selection))
            if self.value is None or value >= self.value:
                self.selection, self.value = selection, value
        bound = read_bound(bound, is_whole=offers(objective, HasCoverage))
        if bound is not None and (self.bound is None or bound < self.bound):
            self.bound = bound
        if self.bound is not None and self.value is not None:
            if self.bound < self.value:
                numbers = f"{float(self.bound):.10g} is below the value {float(self.value):.10g}"
                raise BadAnswer(f"gave a false bound: {numbers} of its own extract")
            if meets(self.bound, self.value):
                self.bound = self.value
        if (self.value, self.bound) != before:
            self.progress.append(Progress(self.seconds(), self.value, self.bound))
            if self._watch:
                self._watch(self.progress[-1])

    def _allowed(self, given: Any) -> Selection:
        knapsack, selection = self._problem.knapsack, read_selection(given, self._size)
        if knapsack.allows(selection):
            return selection
        if (length := knapsack.length(selection)) > knapsack.capacity:
            fault = f"breaks the budget: its length is {length}, and {knapsack.capacity} fit"
        elif barred := [j for j in selection if not knapsack.lengths[j]]:
            fault = f"holds utterance {barred[0]}, which is empty or excluded"
        elif missing := sorted(set(knapsack.required).difference(selection)):
            fault = f"lacks the required utterance {missing[0]}"
        else:
            fault = "breaks the fill rule"
        raise BadAnswer(f"gave an extract that {fault}")


@contextlib.contextmanager
def _blamed() -> Iterator[None]:
    """A command shows no traceback, so the message names the last line of the solver's own file."""
    try:
        yield
    except BadAnswer:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [each for each in frames if each.filename not in (__file__, contextlib.__file__)]
        own = [each for each in theirs if each.filename == theirs[0].filename]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        raise BadAnswer(f"raised {cause_of(error)}{where}") from error


@contextlib.contextmanager
def _unchanged(problem: Problem) -> Iterator[None]:
    """A bound that is confirmed on a changed problem would prove nothing."""
    before = [(array, array.tobytes()) for array in _arrays(problem.objective)]
    yield
    if any(array.tobytes() != content for array, content in before):
        raise BadAnswer("changed the problem")


def _arrays(part: Any) -> Iterator[Any]:
    if isinstance(part, np.ndarray):
        yield part
    elif is_dataclass(part):
        yield from _arrays([getattr(part, each.name, None) for each in fields(part)])
    elif isinstance(part, tuple | list):
        for each in part:
            yield from _arrays(each)
