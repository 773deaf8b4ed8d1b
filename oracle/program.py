"""An integer program, in a form that belongs to no one solver."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from packsum.document import Selection
from packsum.problem import Answer, ModelSize

Terms = list[tuple[int, int]]
"""A linear form, as (variable, coefficient) pairs that name each variable at most once."""


class Variable(NamedTuple):
    name: str
    lower: int
    upper: int
    whole: bool
    """False where whole `choices` let it take a whole value for free, so none need branch on it."""


class Row(NamedTuple):
    """terms <= limit, or terms == limit."""

    terms: Terms
    limit: int
    equal: bool


@dataclass
class Program:
    """Maximize `constant + objective` subject to `rows`. Every number is an integer."""

    constant: int = 0
    variables: list[Variable] = field(default_factory=list)
    objective: Terms = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    choices: dict[int, int] = field(default_factory=dict)
    """For each utterance that may be selected, its binary variable."""

    def variable(
        self, name: str, *, lower: int = 0, upper: int = 1, worth: int = 0, whole: bool = False
    ) -> int:
        self.variables.append(Variable(name, lower, upper, whole))
        number = len(self.variables) - 1
        if worth:
            self.objective.append((number, worth))
        return number

    def size(self) -> ModelSize:
        return ModelSize(len(self.variables), len(self.rows))

    def at_most(self, terms: Terms, limit: int) -> None:
        if terms:
            self.rows.append(Row(terms, limit, equal=False))

    def exactly(self, terms: Terms, limit: int) -> None:
        self.rows.append(Row(terms, limit, equal=True))

    def balance(self, inflow: Iterable[int], outflow: Iterable[int]) -> None:
        terms = [(variable, 1) for variable in inflow] + [(variable, -1) for variable in outflow]
        self.exactly(terms, 0)


class Outcome(NamedTuple):
    """A library's best selection, and a number that the objective cannot pass. Either may lack."""

    selection: Selection | None = None
    bound: float | None = None


def whole_answer(program: Program, outcome: Outcome) -> Answer:
    """The answer to a program whose optimum is an integer, so that its bound rounds down."""
    bound = None if outcome.bound is None else math.floor(outcome.bound)
    return Answer(outcome.selection, bound, program.size())
