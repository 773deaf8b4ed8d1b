"""Where floating point can be trusted to order the values of a sum of ratios."""

from packsum.oracle.objectives.terms import Terms
from packsum.runtime.kernel import Ints, inner_kernel, lean_kernel


@inner_kernel
def rounding(terms: Terms) -> float:
    """How far apart, as a share of their size, two computations of one value can fall.

    Each rounds three times in a term and once in each addition, by at most 2^-53.
    """
    return (len(terms) + 4) * 2.0**-52


@lean_kernel
def least_step(terms: Terms, grain: float, lengths: Ints, capacity: int) -> float:
    """A distance that any two different values keep, or 0 if rounding could hide it.

    Every factor is a multiple of `grain`. So a difference is a multiple of the grain over the
    product of both extracts' denominators.
    """
    step, highest = grain, 0.0
    for part, sizes, base, factor in terms:
        densest, whole, most = 0.0, 0, part.constant
        for j, size in enumerate(sizes):
            if lengths[j]:
                densest, whole = max(densest, size / lengths[j]), whole + size
                most += part.gain[j]
        for weight in part.level_weight:
            most += weight
        step /= max(1.0, base + min(whole, capacity * densest)) ** 2 if factor else 1.0
        highest += factor * most / max(1, base)
    return step / 2 if step > 4 * rounding(terms) * highest else 0.0
