"""Facility location as a term of a sum: each target is assigned to one selected utterance.

The rows are those of `assignment.py`. Real worths are rounded up to integers, so the program never
underrates an extract. It takes plain fractions, and none of the objective that `auto` searches.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import itemgetter

from packsum.document import Selection
from packsum.oracle.mip.assignment import add_matches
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
            steps = [(j, math.ceil(worth / step)) for j, worth in target.items()]
            name = len(program.variables)  # A sum may have several such terms.
            matches = add_matches(program, name, sorted(steps, key=itemgetter(1)))
            # The bound on the hits then counts a target once, and not each of its matches.
            most = max((worth for _, worth in matches), default=0)
            served = program.variable(f"served_{name}", upper=most)
            program.at_most([(served, 1), *((match, -worth) for match, worth in matches)], 0)
            form.append((served, 1))
        return form

    return Term(step, hits, add_hits, Linear([0] * utterances, 1), improvers=improvers)
