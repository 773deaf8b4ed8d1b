"""Whether any extract passes a threshold r on a sum of ratios, by whole integer programs.

Let D > 0 be linear in the extract. Then sum_t w_t N_t / D_t > r just where

    sum_t w_t (D / D_t) N_t - r D > 0.

Each D_t is written as a multiple of D and a linear rest. On a box of values for D and the rests,
each D / D_t is at most a constant, so a linear objective bounds the left side. Its coefficients are
rounded outwards to small integers: a better extract is then worth at least 1, which no solver's
tolerance hides. If the optimum is 0, the box has no better extract.

An extract that is worth more than 0 but is no better is cut off, with all that have no more hits
and no lower denominator in any term. If the box's width was to blame, it is also split.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.mip.model import add_choices, add_problem
from packsum.oracle.mip.program import Form, Program, Run
from packsum.oracle.objectives.capabilities import Scaled
from packsum.oracle.objectives.terms import ratio_of
from packsum.problem import Problem, Reason, Solution, Value

Box = tuple[tuple[int, int], ...]
"""The lowest and highest D, and the same for each term's rest."""

_STEPS = 4096  # The most that a hit is worth in a program.
_SPAN = 10**8  # Of an objective. The libraries prove nothing at five times this.
_SLACK = Fraction(1, 4)  # In hits. A box that overrates an extract by less is not worth splitting.


class Linear(NamedTuple):
    """base + the sizes of the selected."""

    size: Sequence[int]
    base: int

    def at(self, selection: Selection) -> int:
        return self.base + sum(self.size[j] for j in selection)

    def form(self, program: Program, sign: int = 1) -> Form:
        return [(x, sign * self.size[j]) for j, x in program.choices.items() if self.size[j]]

    def extent(self, knapsack: Knapsack) -> tuple[int, int]:
        """No extract but the empty one is outside it."""
        sizes, most = (
            sorted(self.size[j] for j in knapsack.candidates()),
            knapsack.most_utterances(),
        )
        low = sizes[0] + sum(min(size, 0) for size in sizes[1:most])
        high = sizes[-1] + sum(max(size, 0) for size in sizes[::-1][1:most])
        return self.base + low, self.base + high


class Term(NamedTuple):
    """weight * hits / a denominator that is at least `least` and `denominator`.

    The true denominator depends on `denominator` alone, and never falls as that rises.
    """

    weight: Fraction
    hits: Callable[[Selection], int]
    add_hits: Callable[[Program], Form]
    """Adds rows, and gives a form of factors above 0 whose maximum for an extract is its hits."""
    denominator: Linear
    least: int = 1
    improvers: Callable[[Selection], set[int]] | None = None
    """For hits that are rounded up: an extract with more true hits has one of these utterances."""


def term_of(part: Scaled, knapsack: Knapsack) -> Term:
    """Of an objective that `is_stated`."""
    ratio = ratio_of(part.objective)

    def add_hits(program: Program) -> Form:
        own = Program(program.deadline, program.most_variables)
        add_problem(own, knapsack, ratio.numerator)
        new = {x: program.choices[j] for j, x in own.choices.items()}
        for v, each in enumerate(own.variables):
            if v not in new:
                name = f"{each.name}_{len(program.variables)}"
                new[v] = program.variable(
                    name, lower=each.lower, upper=each.upper, whole=each.whole
                )
        program.rows += [row._replace(form=[(new[v], a) for v, a in row.form]) for row in own.rows]
        one = program.variable(f"one_{len(program.variables)}", lower=1)
        return [(new[v], worth) for v, worth in own.objective] + [(one, own.constant)]

    denominator = Linear(ratio.size.tolist(), ratio.base)
    return Term(Fraction(part.factor), ratio.numerator.value, add_hits, denominator)


def find_better(
    problem: Problem, terms: Sequence[Term], known: Selection, threshold: Value, run: Run
) -> Solution:
    """An extract worth more than `threshold`, or that as the `bound`, or the `reason` for neither.

    `known` is allowed, and worth no more than `threshold`. The sum of `terms` is, before any
    rounding, nowhere above the problem's objective, and the bound is for that sum.
    """
    knapsack, objective = problem
    if not knapsack.candidates():
        return Solution(bound=threshold)
    ratios = _Ratios.of(knapsack, terms, Fraction(threshold))
    seen = [start := ratios.profile(known)]
    boxes, model = ratios.split(ratios.whole, start), None
    while boxes:
        found = run(partial(ratios.fill, box=(box := boxes.pop()), known=known, seen=seen))
        selection, model = found.selection, found.model or model
        if knapsack.allows(selection) and objective.value(selection) > threshold:
            return Solution(selection, model=model)
        if found.bound == 0:  # Not below: `known` is worth 0, so that would be the solver's error.
            continue
        profile = ratios.profile(selection)
        if found.reason or profile in seen or not knapsack.allows(selection):
            return Solution(reason=found.reason or Reason.NO_PROOF, model=model)
        seen.append(profile)
        boxes += ratios.split(box, profile)
    return Solution(bound=threshold, model=model)


def maximize_sum(problem: Problem, parts: Sequence[Scaled], run: Run) -> Solution:
    """The best extract under the sum of these `parts`, each of which `is_stated`."""
    terms, best = [term_of(part, problem.knapsack) for part in parts], problem.start()
    while (
        found := find_better(problem, terms, best, problem.objective.value(best), run)
    ).selection:
        best = found.selection
    return found._replace(selection=best)


class _Profile(NamedTuple):
    """All of an extract that its sum depends on."""

    hits: list[int]
    improvers: list[set[int] | None]
    denominators: list[int]
    place: list[int]
    """On each axis of a box."""

    def is_in(self, box: Box) -> bool:
        return all(low <= at <= high for at, (low, high) in zip(self.place, box, strict=True))


@dataclass(frozen=True)
class _Ratios:
    knapsack: Knapsack
    terms: Sequence[Term]
    threshold: Fraction
    multiples: list[int]
    axes: list[Linear]
    """D, and each term's denominator less its multiple of D."""
    whole: Box

    @classmethod
    def of(cls, knapsack: Knapsack, terms: Sequence[Term], threshold: Fraction) -> "_Ratios":
        denominators = [term.denominator for term in terms]
        lead = min(denominators, key=lambda each: (sum(each.size) or math.inf, -each.base))
        lead = Linear(lead.size, lead.base + max(0, 1 - lead.extent(knapsack)[0]))
        multiples = [round(sum(each.size) / (sum(lead.size) or 1)) for each in denominators]
        axes = [lead] + [
            Linear([a - k * b for a, b in zip(size, lead.size, strict=True)], base - k * lead.base)
            for (size, base), k in zip(denominators, multiples, strict=True)
        ]
        whole = tuple(axis.extent(knapsack) for axis in axes)
        return cls(knapsack, terms, threshold, multiples, axes, whole)

    def profile(self, selection: Selection) -> _Profile:
        return _Profile(
            [term.hits(selection) for term in self.terms],
            [term.improvers(selection) if term.improvers else None for term in self.terms],
            [term.denominator.at(selection) for term in self.terms],
            [axis.at(selection) for axis in self.axes],
        )

    def worths(self, box: Box) -> list[Fraction]:
        """The highest w_t D / D_t in `box`. It is monotone in D on each side of D_t = least."""
        (low, high), worths = box[0], []
        for term, multiple, (rest, _) in zip(self.terms, self.multiples, box[1:], strict=True):
            bend = Fraction(term.least - rest, multiple or 1)
            turns: list[Value] = [low, high, *[bend] * (low < bend < high)]
            shares = (Fraction(d, max(multiple * d + rest, term.least)) for d in turns)
            worths.append(term.weight * max(shares))
        return worths

    def split(self, box: Box, profile: _Profile) -> list[Box]:
        """Two halves, if the one with this extract would overrate it much less. Or else `box`."""

        def rating(each: Box) -> Value:
            return sum(w * hits for w, hits in zip(self.worths(each), profile.hits, strict=True))

        if profile.is_in(box) and (pairs := list(_halves(box, profile.place))):
            near, far = min(pairs, key=lambda pair: rating(pair[0]))
            if rating(box) - rating(near) > _SLACK * max(self.worths(near)):
                return [far, near]
        return [box]

    def fill(self, program: Program, box: Box, known: Selection, seen: list[_Profile]) -> None:
        """The program of `box`. Its optimum is 0 unless some extract in it may be better.

        `stay` selects `known`, at the worth 0 and free of the box and the cuts. So there is always
        a solution, and no proof rests on a library's "infeasible".
        """
        add_choices(program, self.knapsack)
        hits = [_counted(program, term, t) for t, term in enumerate(self.terms)]
        stay, start = program.variable("stay", whole=True), seen[0]
        for j, x in program.choices.items():
            program.at_most([(stay, 1), (x, -1 if j in known else 1)], int(j not in known))
        for axis, (low, high), at in zip(self.axes, box, start.place, strict=True):
            if any(axis.size):
                _add_row(program, [*axis.form(program), (stay, high - at)], high - axis.base)
                _add_row(program, [*axis.form(program, -1), (stay, at - low)], axis.base - low)

        worths, lead = self.worths(box), self.axes[0]
        scale = self._scale(program, worths, hits)
        gains, rate = [math.ceil(scale * worth) for worth in worths], scale * self.threshold
        cost = Linear([math.floor(rate * size) for size in lead.size], math.floor(rate * lead.base))

        def gain(profile: _Profile) -> int:
            return sum(each * count for each, count in zip(gains, profile.hits, strict=True))

        excess = gain(start) - cost.at(known)
        objective = [*zip(hits, gains, strict=True), *cost.form(program, -1), (stay, -excess)]
        program.objective, program.constant = [each for each in objective if each[1]], -cost.base
        for profile in seen if excess > 0 else seen[1:]:
            if profile.is_in(box):
                self._cut_off(program, profile, hits, stay)

    def _scale(self, program: Program, worths: list[Fraction], hits: list[int]) -> Fraction:
        """The least that makes every coefficient whole, unless they would be too large."""
        sizes = sum(self.axes[0].size)
        numbers = [*worths, self.threshold] if sizes else worths
        whole = Fraction(
            math.lcm(*(each.denominator for each in numbers)),
            math.gcd(*(each.numerator for each in numbers)),
        )
        span = sum(w * program.variables[v].upper for w, v in zip(worths, hits, strict=True))
        cost = self.threshold * (sizes + abs(self.axes[0].base))
        return min(whole, _STEPS / max(worths), Fraction(_SPAN, 1 + span + cost))

    def _cut_off(self, program: Program, profile: _Profile, hits: list[int], stay: int) -> None:
        """A better extract has more hits in some term, or a lower denominator."""
        ways, name = [stay], len(program.variables)
        for t, (v, count) in enumerate(zip(hits, profile.hits, strict=True)):
            ways.append(program.variable(f"more_{name}_{t}", whole=True))
            if (improvers := profile.improvers[t]) is None:
                program.at_most([(ways[-1], count + 1), (v, -1)], 0)
            else:
                chosen = [(x, -1) for j, x in program.choices.items() if j in improvers]
                program.at_most([(ways[-1], 1), *chosen], 0)
        sizes = {
            tuple(term.denominator.size): at - term.denominator.base
            for term, at in zip(self.terms, profile.denominators, strict=True)
        }
        for t, (size, at) in enumerate(sizes.items()):
            if form := (total := Linear(size, 0)).form(program):
                ways.append(program.variable(f"less_{name}_{t}", whole=True))
                most = total.extent(self.knapsack)[1]
                program.at_most([*form, (ways[-1], most - at + 1)], most)
        program.at_most([(way, -1) for way in ways], -1)


def _counted(program: Program, term: Term, number: int) -> int:
    """A variable that is at most the term's hits."""
    form = term.add_hits(program)
    most = sum(factor * program.variables[v].upper for v, factor in form)
    hits = program.variable(f"hits_{number}", upper=most, whole=True)
    _add_row(program, [(hits, 1), *((v, -factor) for v, factor in form)], 0)
    return hits


def _add_row(program: Program, form: Form, limit: int) -> None:
    program.at_most([each for each in form if each[1]], limit)


def _halves(box: Box, place: list[int]) -> Iterator[tuple[Box, Box]]:
    """For each face of `box`: the box with it four times as near to `place`, and the rest."""
    for axis, ((low, high), at) in enumerate(zip(box, place, strict=True)):
        lower, upper = at - (at - low) // 4, at + (high - at) // 4
        for near, far in ((lower, high), (low, lower - 1)), ((low, upper), (upper + 1, high)):
            if far[0] <= far[1]:
                yield (*box[:axis], near, *box[axis + 1 :]), (*box[:axis], far, *box[axis + 1 :])
