"""A problem's integer program, as the arrays that SciPy and other libraries take."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from packsum.document import Selection
from packsum.oracle.mip.solving import program_to_check
from packsum.oracle.objectives.capabilities import HasCoverage, offers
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
    """With it, the objective is the problem's value, or for a ratio q N - p D."""
    _to_beat: Value | None
    _least_denominator: int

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
        scale = self._to_beat.denominator * self._least_denominator
        return self._to_beat + Fraction(max(self.constant + whole, 0), scale)


def integer_program(problem: Problem, to_beat: Value) -> IntegerProgram:
    """Its objective `is_stated`. Only a ratio's program depends on the value `to_beat`."""
    program, _ = program_to_check(problem, to_beat, None)
    variables, rows = program.variables, program.rows
    objective = np.zeros(len(variables))
    for column, worth in program.objective:
        objective[column] = worth
    columns, factors = np.array([each for row in rows for each in row.form]).T
    starts = np.cumsum([0, *(len(row.form) for row in rows)])
    is_ratio = not offers(problem.objective, HasCoverage)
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
        to_beat if is_ratio else None,
        ratio_of(problem.objective).denominators(problem.knapsack).start if is_ratio else 1,
    )
