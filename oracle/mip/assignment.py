"""The integer program for a facility location, and its exact optimum through rounded weights.

    maximize    sum over targets t and their similarities k of worth_tk match_tk
    subject to  sum_k match_tk <= 1                                       for each t
                match_tk <= the sum of the x_j whose similarity to t is the k-th

Libraries need small whole numbers, so worth is counted in steps, from a known extract, the *base*.
What each match has above or below the base's match is rounded up. So the program's value is never
below what an extract has above the base, and it is 0 for the base. An optimum of 0 then proves
that the base is the best for the numbers as given.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from operator import itemgetter

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.mip.model import add_choices
from packsum.oracle.mip.program import Form, Program, Run
from packsum.oracle.objectives.facility import WHOLE_RANGE, Facility
from packsum.problem import Solution
from packsum.runtime.kernel import Ints

_FLOAT_ERROR = 1e-6  # In steps. Floating point loses under a hundredth of it.


def step_of(facility: Facility) -> Fraction:
    """The value of 1 in the program."""
    return max(facility.grain, Fraction(facility.whole, WHOLE_RANGE))


def add_matches(program: Program, name: int, worths: Iterable[tuple[int, int]]) -> Form:
    """Add one target's rows, and give a form whose maximum is its worth to an extract.

    `worths` has (utterance, worth) pairs, sorted by worth. Equal worths share a variable.
    """
    x, matches = program.choices, Form()
    for worth, equals in groupby((each for each in worths if each[0] in x), key=itemgetter(1)):
        holders = [j for j, _ in equals]
        matches.append((match := program.variable(f"match_{name}_{holders[0]}"), worth))
        program.at_most([(match, 1), *((x[j], -1) for j in holders)], 0)
    if len(matches) > 1:
        program.at_most([(match, 1) for match, _ in matches], 1)
    return matches


def add_assignment(
    program: Program,
    knapsack: Knapsack,
    facility: Facility,
    base: Selection,
    no_better: Sequence[Selection] = (),
) -> None:
    """Fill an empty `program`. Rounding may lift an extract that is `no_better` above the base.

    To beat such a one, an extract must hold an utterance that improves it. One that does not pays
    all that it could be worth, so the program always has a solution.
    """
    add_choices(program, knapsack)
    (start, member, *_), x = facility.rows, program.choices
    matched, unmatched = _steps_above(facility, base)
    program.constant = int(unmatched.sum())
    for t, lowest in enumerate(unmatched.tolist()):
        row = slice(start[t], start[t + 1])
        worths = zip(member[row].tolist(), (matched[row] - lowest).tolist(), strict=True)
        program.objective += [each for each in add_matches(program, t, worths) if each[1]]
    most = int(matched[start[:-1]].sum())
    for number, selection in enumerate(no_better):
        improvers = facility.improvers(selection)
        unimproved = program.variable(f"unimproved_{number}", worth=-most)
        program.at_most([(unimproved, -1), *((x[j], -1) for j in x if improvers[j])], -1)


def solve_assignment(
    knapsack: Knapsack, facility: Facility, start: Selection, run: Run
) -> Solution:
    """Make each better extract the base, until none is above it. Whole weights take one program."""
    best, value, bound, found = start, facility.value(start), facility.ceiling(), Solution()
    no_better: list[Selection] = []
    while value < bound and not found.reason:
        build = partial(add_assignment, knapsack=knapsack, facility=facility, no_better=no_better)
        found = run(partial(build, base=best))
        if found.bound is not None:
            bound = min(bound, value + max(found.bound, 0) * step_of(facility))
            if not found.reason and bound < facility.next_value(value):  # A cut-off proves nothing.
                bound = value
        if not found.selection or found.selection in (best, *no_better):
            break
        if (new_value := facility.value(found.selection)) > value:
            best, value = found.selection, new_value
        else:
            no_better.append(found.selection)
    return Solution(best, bound, found.reason, found.model)


def _steps_above(facility: Facility, base: Selection) -> tuple[Ints, Ints]:
    """For each entry of the rows, and for each target with no match."""
    rows, step, reach = facility.rows, step_of(facility), facility.reach(base)
    counts, per_similarity = np.diff(rows.start), rows.share * float(facility.whole / step)
    above = np.append(rows.similarity - reach.repeat(counts), -reach)
    steps = above * np.append(per_similarity.repeat(counts), per_similarity)
    if step == facility.grain:
        whole = np.rint(steps).astype(np.int64)
    else:
        whole = np.floor(steps + _FLOAT_ERROR).astype(np.int64) + 1
        whole[(above <= 0) & (whole > 0)] = 0
    return whole[: len(rows.member)], whole[len(rows.member) :]
