"""The Charnes-Cooper transformation: a ratio of two sums as one program.

With D the denominator and D_min its least value, put t = D_min / D and v' = t v for each variable v
of the numerator's program. Each row a v <= b becomes a v' <= b t, and then

    maximize    K * sum_j gain_j x'_j
    subject to  base t + sum_j size_j x'_j = D_min
                x'_j <= x_j      x'_j <= t      x'_j >= t - (1 - x_j)      so that x'_j = t x_j

The objective is K D_min times the ratio. K makes that factor at least D_max squared, so that two
different ratios differ by 1 or more in it, as the values of every other program do.
"""

import math
from fractions import Fraction
from itertools import pairwise

from packsum.errors import InputError
from packsum.knapsack import Knapsack
from packsum.oracle.mip.model import LONGEST_IN_A_ROW, add_problem
from packsum.oracle.mip.program import Program, Row, Run
from packsum.oracle.objectives.ratio import Ratio
from packsum.problem import Solution

_LARGEST_OBJECTIVE = 2 * 10**7  # Beyond it, a step of 1 would drown in a solver's tolerances.


def charnes_cooper(knapsack: Knapsack, ratio: Ratio, run: Run) -> Solution:
    """The best `ratio`."""
    found = run(lambda program: add_linearized(program, knapsack, ratio))
    if found.bound is None:
        return found
    denominators = ratio.denominators(knapsack)
    limit = Fraction(found.bound) / (_scale(denominators) * denominators.start)
    # Rounded down to a ratio that can occur.
    return found._replace(bound=max(Fraction(math.floor(limit * d), d) for d in denominators))


def add_linearized(program: Program, knapsack: Knapsack, ratio: Ratio) -> int:
    """Fill an empty `program`, and return the factor by which its objective exceeds the ratio."""
    if not ratio.numerator.is_linear():
        raise InputError("charnes-cooper takes only wp; use dinkelbach")
    denominators = ratio.denominators(knapsack)
    least, scale = denominators.start, _scale(denominators)
    if scale * least * ratio.numerator.gain.max() > _LARGEST_OBJECTIVE:
        raise InputError("too many utterances or links for charnes-cooper; use dinkelbach")
    add_problem(plain := Program(), knapsack, ratio.numerator)
    if any(each.upper > 1 for each in plain.variables):  # A carry has no scaled form.
        too_long = f"lengths above {LONGEST_IN_A_ROW:,} are too long"
        raise InputError(f"{too_long} for charnes-cooper; use dinkelbach")

    program.has_whole_optimum = False
    program.objective = [(number, scale * worth) for number, worth in plain.objective]
    for variable in plain.variables:  # They keep their numbers. Each lies between 0 and 1.
        program.variable(f"t_{variable.name}")
    t = program.variable("t")
    for scaled in range(t):
        program.at_most([(scaled, 1), (t, -1)], 0)
    program.rows += [Row([*form, (t, -limit)], 0, equal) for form, limit, equal in plain.rows]
    sizes = [(scaled, int(ratio.size[j])) for j, scaled in plain.choices.items()]
    program.rows.append(Row([*sizes, (t, ratio.base)], least, equal=True))
    for j, scaled in plain.choices.items():
        x = program.choices[j] = program.variable(
            f"x_{j}", lower=plain.variables[scaled].lower, whole=True
        )
        program.at_most([(scaled, 1), (x, -1)], 0)
        program.at_most([(t, 1), (x, 1), (scaled, -1)], 1)
    _steer(program, knapsack, ratio)
    return scale * least


def _scale(denominators: range) -> int:
    """K, from the range of D."""
    return math.ceil(max(denominators.stop - 1, 1) ** 2 / denominators.start)


def _steer(program: Program, knapsack: Knapsack, ratio: Ratio) -> None:
    """Rows that keep an optimum. Without them the x_j, tied only loosely to x'_j, wander.

    The budget holds for x too. And of optional ones alike in length and size, the better go first.
    """
    x = program.choices
    program.at_most([(x[j], knapsack.lengths[j]) for j in x], knapsack.capacity)
    kind = {j: (knapsack.lengths[j], ratio.size[j]) for j in x if j not in knapsack.required}
    for better, worse in pairwise(sorted(kind, key=lambda j: (kind[j], -ratio.numerator.gain[j]))):
        if kind[better] == kind[worse]:
            program.at_most([(x[worse], 1), (x[better], -1)], 0)
