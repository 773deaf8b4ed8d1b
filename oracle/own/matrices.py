"""A problem's integer program, as the arrays that SciPy and other libraries take."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from packsum.document import Selection
from packsum.oracle.mip.assignment import step_of
from packsum.oracle.mip.solving import program_to_check
from packsum.oracle.objectives.capabilities import HasCoverage, HasFacility, offers
from packsum.oracle.objectives.terms import ratio_of
from packsum.oracle.own.answers import read_bound
from packsum.problem import Problem, Value
from packsum.runtime.kernel import Flags, Floats


@dataclass(frozen=True)
class IntegerProgram:
    """Maximize objective @ v, with row_lower <= matrix @ v <= row_upper and lower <= v <= upper.

    The arrays are the solver's to change. Every finite number in them is whole, as is the optimum.
    """

    objective: Floats
    matrix: Any
    """A `scipy.sparse.csr_array`."""
    row_lower: Floats
    row_upper: Floats
    lower: Floats
    upper: Floats
    integrality: Flags
    names: list[str]
    columns: dict[int, int]
    """For each utterance that may be selected, its binary variable."""
    constant: int
    """With it, the objective is the problem's value, or else what it has above `to_beat`."""
    _to_beat: Value | None
    _step: Fraction
    """The most that 1 in such a program is worth."""

    def selection(self, values: ArrayLike) -> Selection:
        """The extract that these values of the variables select."""
        chosen = np.asarray(values) > 0.5
        return tuple(j for j, column in self.columns.items() if chosen[column])

    def bound(self, most: float) -> Value | None:
        """The bound on the problem's value, if `objective @ v` cannot pass `most`."""
        if (whole := read_bound(most, is_whole=True)) is None:
            return None
        if self._to_beat is None:
            return self.constant + whole
        return self._to_beat + max(self.constant + whole, 0) * self._step


def integer_program(problem: Problem, to_beat: Selection) -> IntegerProgram:
    """Its objective `has_program`. Only that of a coverage does not depend on `to_beat`."""
    program, _ = program_to_check(problem, to_beat, None)
    variables, rows = program.variables, program.rows
    objective = np.zeros(len(variables))
    for column, worth in program.objective:
        objective[column] = worth
    columns, factors = np.array([each for row in rows for each in row.form]).T
    starts = np.cumsum([0, *(len(row.form) for row in rows)])
    value = None if offers(problem.objective, HasCoverage) else problem.objective.value(to_beat)
    return IntegerProgram(
        objective,
        sparse.csr_array(
            (factors.astype(float), columns.astype(np.int32), starts.astype(np.int32)),
            (len(rows), len(variables)),
        ).sorted_indices(),
        np.array([row.limit if row.equal else -np.inf for row in rows], float),
        np.array([row.limit for row in rows], float),
        np.array([each.lower for each in variables], float),
        np.array([each.upper for each in variables], float),
        np.array([each.whole for each in variables]),
        [each.name for each in variables],
        program.choices,
        int(program.constant),
        value,
        Fraction(1) if value is None else _step(problem, value),
    )


def _step(problem: Problem, to_beat: Value) -> Fraction:
    knapsack, objective = problem
    if offers(objective, HasFacility):
        return step_of(objective.as_facility())
    return Fraction(1, to_beat.denominator * ratio_of(objective).denominators(knapsack).start)
