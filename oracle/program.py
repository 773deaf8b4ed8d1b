"""An integer program, in a form that belongs to no one solver."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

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

    def at_most(self, terms: Terms, limit: int) -> None:
        if terms:
            self.rows.append(Row(terms, limit, equal=False))

    def balance(self, inflow: Iterable[int], outflow: Iterable[int]) -> None:
        terms = [(variable, 1) for variable in inflow] + [(variable, -1) for variable in outflow]
        self.rows.append(Row(terms, 0, equal=True))
