"""Facility location as a term of a sum: each target is assigned to one selected utterance.

    maximize sum_tj worth_tj y_tj      sum_j y_tj <= 1      y_tj <= x_j

Real worths are rounded up to integers, so the program never underrates an extract.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from packsum.document import Selection
from packsum.oracle.mip.program import Form, Program
from packsum.oracle.mip.ratio_sums import Linear, Term

_STEPS = 10**6  # In the highest score that there could be.


def assignment_term(targets: Sequence[Mapping[int, Fraction]], utterances: int) -> Term:
    """The sum of each target's best worth. `targets` has their worths above 0, by utterance."""
    step = Fraction(sum(max(each.values(), default=0) for each in targets) or 1, _STEPS)

    def best(target: Mapping[int, Fraction], selection: Selection) -> Fraction:
        return max((target[j] for j in selection if j in target), default=Fraction())

    def hits(selection: Selection) -> int:
        return sum(math.ceil(best(target, selection) / step) for target in targets)

    def improvers(selection: Selection) -> set[int]:
        reached = [(target, best(target, selection)) for target in targets]
        return {j for target, level in reached for j, worth in target.items() if worth > level}

    def add_hits(program: Program) -> Form:
        form: Form = []
        for target in targets:
            worths: Form = []
            for j in filter(program.choices.__contains__, target):
                y = program.variable(f"assigned_{len(program.variables)}")
                program.at_most([(y, 1), (program.choices[j], -1)], 0)
                worths.append((y, math.ceil(target[j] / step)))
            program.at_most([(y, 1) for y, _ in worths], 1)
            most = max((worth for _, worth in worths), default=0)
            served = program.variable(f"served_{len(program.variables)}", upper=most)
            program.at_most([(served, 1), *((y, -worth) for y, worth in worths)], 0)
            form.append((served, 1))
        return form

    return Term(step, hits, add_hits, Linear([0] * utterances, 1), improvers=improvers)
