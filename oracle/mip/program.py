"""An integer program, in a form that belongs to no one library."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from packsum.oracle.params import Params
from packsum.problem import ModelSize, Reason, Solution
from packsum.runtime.deadline import Deadline, OutOfTime

Form = list[tuple[int, int]]
"""A linear form, as (variable, coefficient) pairs that name each variable at most once."""

_TOLERANCE = 1e-9


class Variable(NamedTuple):
    name: str
    lower: int
    upper: int
    whole: bool
    """False where whole `choices` let it take a whole value for free, so none need branch on it."""


class Row(NamedTuple):
    """form <= limit, or form == limit."""

    form: Form
    limit: int
    equal: bool


class _TooLarge(Exception):
    """A program would pass its `most_variables`."""


@dataclass
class Program:
    """Maximize `constant + objective` subject to `rows`. Every number is an integer."""

    deadline: Deadline = field(default_factory=lambda: Deadline(math.inf))
    most_variables: float = math.inf
    constant: int = 0
    variables: list[Variable] = field(default_factory=list)
    objective: Form = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    choices: dict[int, int] = field(default_factory=dict)
    """For each utterance that may be selected, its binary variable."""
    has_whole_optimum: bool = True

    def variable(
        self, name: str, *, lower: int = 0, upper: int = 1, worth: int = 0, whole: bool = False
    ) -> int:
        """Add one, with `worth` as its coefficient in the objective, and return its number."""
        self.check_time(number := len(self.variables))
        if number > self.most_variables:
            raise _TooLarge
        self.variables.append(Variable(name, lower, upper, whole))
        if worth:
            self.objective.append((number, worth))
        return number

    def check_time(self, done: int) -> None:
        """For loops over its variables or rows."""
        if done % 256 == 255:
            self.deadline.check()

    def at_most(self, form: Form, limit: int) -> None:
        if form:
            self.rows.append(Row(form, limit, equal=False))

    def balance(self, inflow: Iterable[int], outflow: Iterable[int]) -> None:
        form = [(variable, 1) for variable in inflow] + [(variable, -1) for variable in outflow]
        self.rows.append(Row(form, 0, equal=True))


def safe_bound(program: Program, bound: float, values: Sequence[float]) -> Fraction:
    """A library's `bound` in floating point, raised past its errors, and with the constant.

    It gains half a step, and a share of the numbers that the library added up for its solution
    `values`. So where a step of 1 would drown in its tolerances, it proves nothing.
    """
    terms = sum(abs(worth * values[number]) for number, worth in program.objective)
    largest = max((abs(worth) for _, worth in program.objective), default=0)
    return program.constant + Fraction(bound + 0.5 + _TOLERANCE * max(abs(bound), terms, largest))


Backend = Callable[[Program, Params], Solution]
"""Runs a library on a program that has a solution, until the program's deadline."""

Run = Callable[[Callable[[Program], object]], Solution]
"""`run_program`, with all but its first argument."""


def run_program(
    build: Callable[[Program], object], backend: Backend, deadline: Deadline, params: Params
) -> Solution:
    """What `backend` finds, once `build` has filled an empty program, if time and memory allow."""
    try:
        build(program := Program(deadline, params.most_variables))
        found = backend(program, params)
    except OutOfTime:
        return Solution(reason=Reason.TIME_LIMIT)
    except _TooLarge:
        return Solution(reason=Reason.TOO_LARGE)
    bound = math.floor(found.bound) if found.bound and program.has_whole_optimum else found.bound
    return found._replace(bound=bound, model=ModelSize(len(program.variables), len(program.rows)))
