"""The single ratios that bound an objective, whatever sums and maxima it is made of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from packsum.knapsack import Knapsack
from packsum.oracle.objectives import capabilities as can
from packsum.oracle.objectives.capabilities import Scaled, is_stated, offers
from packsum.oracle.objectives.composites import Maximum, Sum
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.objectives.denominators import base_by_ceilings, base_by_chain
from packsum.oracle.objectives.merging import merged
from packsum.oracle.objectives.ratio import Ratio
from packsum.oracle.objectives.terms import ratio_of
from packsum.problem import Objective, Problem, Value
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Ints

_FEW = 6  # Tokens. The bases of ROUGE-1 and ROUGE-4 differ by so many.
ROUNDING = 1e-12
"""Far more than the share of a floor or a bound that floating point can lose."""


class Copies(NamedTuple):
    """Those of an unfolding: the utterance of each, and the knapsack that they go into."""

    origin: Ints
    knapsack: Knapsack


class Listable(NamedTuple):
    """A `ratio` whose base is above 0, and which times `factor` bounds a score."""

    ratio: Ratio
    factor: Value
    copies: Copies | None = None
    """If the ratio is that of an unfolding."""


def relaxations(objective: Objective, factor: Value = 1) -> Iterator[list[Scaled]]:
    """Sums, the highest of which is never below the objective. Their parts are split no further."""
    if offers(objective, can.HasSummands):
        choices = (relaxations(part, factor * own) for part, own in objective.summands())
        yield from (list(chain(*choice)) for choice in product(*choices))
    elif offers(objective, can.HasAlternatives):
        for part, own in objective.alternatives():
            yield from relaxations(part, factor * own)
    elif offers(objective, can.HasRelaxation):
        part, own = objective.relaxed()
        yield from relaxations(part, factor * own)
    else:
        yield [Scaled(objective, factor)]


def listables(
    problem: Problem, floor: Callable[[], float], deadline: Deadline, factor: Value = 1
) -> Iterator[tuple[list[Scaled], Listable | None]]:
    """Each of the `relaxations` that could reach the `floor`, which never falls.

    With each comes the tightest single ratio that stands in for it from the floor upward.
    """
    knapsack, objective = problem
    if offers(objective, can.HasAlternatives):
        for part, own in objective.alternatives():
            yield from listables(Problem(knapsack, part), floor, deadline, factor * own)
        return
    has_uneven = False
    for uneven in False, True:  # The even ones are tighter, so they raise the floor at less cost.
        if uneven and not has_uneven:  # A look at the clock could lose the caller its bound.
            return
        for parts in relaxations(objective, factor):
            deadline.check()
            least = Fraction(floor() * (1 - ROUNDING))
            most = sum(own * ratio_of(part).ceiling() for part, own in parts)
            has_uneven |= (are_uneven := is_uneven(part for part, _ in parts))
            if are_uneven != uneven or most < least:
                continue
            if (found := _tightest(parts, least, knapsack)) and offers(objective, can.HasUnfolding):
                found = _unfolded(objective, knapsack, deadline, factor)
            yield parts, found


def _unfolded(
    objective: can.HasUnfolding, knapsack: Knapsack, deadline: Deadline, factor: Value
) -> Listable:
    """The search can require an utterance that has one copy. Any other is fined if left out."""
    (part, own), origin = objective.unfolded(knapsack, deadline)
    ratio, required = ratio_of(part), []
    for j in knapsack.required:
        if len(copies := np.flatnonzero(origin == j)) == 1:
            required += copies.tolist()
        else:
            ratio = ratio._replace(numerator=_fined_without(ratio.numerator, copies))
    lengths = tuple(np.array(knapsack.lengths)[origin].tolist())
    of_copies = Knapsack(lengths, knapsack.capacity, required=tuple(required))
    return Listable(ratio, factor * own, Copies(origin, of_copies))


def _fined_without(coverage: Coverage, copies: Ints) -> Coverage:
    """The same value where one of `copies` is selected, and elsewhere less by a copy's fee."""
    fine, gram = max(1, -int(coverage.gain.min())), len(coverage.level_start) - 1
    ends, rows = coverage.hold_start[copies + 1], np.arange(len(coverage.hold_start))
    return coverage._replace(
        constant=coverage.constant - fine,
        hold_start=coverage.hold_start + copies.searchsorted(rows),
        hold_gram=np.insert(coverage.hold_gram, ends, gram),
        hold_count=np.insert(coverage.hold_count, ends, 1),
        level_start=np.append(coverage.level_start, len(coverage.level_weight) + 1),
        level_weight=np.append(coverage.level_weight, fine),
    )


def is_uneven(parts: Iterable[Objective]) -> bool:
    """Whether the ratios' bases differ by more than a few tokens, as for different references."""
    ratios = [part for part in parts if isinstance(part, Ratio)]
    bases = [each.base for each in ratios]
    return len(bases) > 1 and max(bases) - min(bases) > _FEW * int(np.gcd.reduce(ratios[0].size))


def with_leaves(objective: Objective, change: Callable[[Objective], Objective]) -> Objective:
    """The same sums and maxima, after a `change` to each of their parts."""
    if isinstance(objective, Sum | Maximum):
        return type(objective)([Scaled(with_leaves(p, change), own) for p, own in objective.parts])
    return change(objective)


def is_listable(problem: Problem) -> bool:
    """Whether single ratios bound the objective closely, and there is no fill rule to ignore."""
    return is_tight(problem) and _one_ratio(next(relaxations(problem.objective))) is not None


def is_tight(problem: Problem) -> bool:
    """The quick part of `is_listable`: all but whether the ratios merge."""
    is_close = (
        is_stated(each) or offers(each, can.HasUnfolding) for each in leaves(problem.objective)
    )
    return all(is_close) and not problem.knapsack.needs_filling()


def leaves(objective: Objective) -> list[Objective]:
    """The parts of its sums and maxima."""
    if offers(objective, can.HasSummands):
        return [leaf for part, _ in objective.summands() for leaf in leaves(part)]
    if offers(objective, can.HasAlternatives):
        return [leaf for part, _ in objective.alternatives() for leaf in leaves(part)]
    return [objective]


def _one_ratio(parts: Sequence[Scaled]) -> Listable | None:
    """One that is never below this sum."""
    (objective, factor), *others = merged(parts)
    ratio = ratio_of(objective)
    is_plain = ratio.base > 0 and ratio.numerator.constant == 0 <= ratio.numerator.gain.min()
    return Listable(ratio, factor) if is_plain and not others else None


def _tightest(parts: Sequence[Scaled], floor: Fraction, knapsack: Knapsack) -> Listable | None:
    """One that is not below this sum for any extract that reaches the `floor`."""
    if not (plain := _one_ratio(parts)) or len(parts) == 1:
        return plain
    weighted = [(ratio_of(part), own) for part, own in parts]
    base, allowance = base_by_chain(weighted, plain.ratio.base)
    if floor and base == plain.ratio.base < max(each.base for each, _ in weighted):
        higher, factor, scales = base_by_ceilings(weighted, floor, knapsack)
        scaled = [Scaled(part, own * k) for (part, own), k in zip(parts, scales, strict=True)]
        if higher > 0 and (found := _one_ratio(scaled)):
            return Listable(found.ratio._replace(base=higher), factor * found.factor)
    return Listable(plain.ratio._replace(base=base), plain.factor * (1 + allowance))
