"""The genetic algorithm of Riedhammer et al., Figure 1, with their N, H and k.

    start from H greedy hypotheses
    N times: copy a random one, remove k utterances, add random ones until none fits,
             put it in, and take the worst out

It is here to be measured, so it stays the paper's. The paper does not say how its H hypotheses
differ. Here the first is `greedy`'s extract, filled up. Each other one takes utterances by their
own score over their length to a random power from 0 to 1, with some noise on each.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from packsum.document import Selection
from packsum.oracle.heuristics.greedy import extend, gains_of, greedy_extract
from packsum.oracle.heuristics.population import Space, breed, empty_population, settle
from packsum.oracle.lagrangian.presolve import root_core
from packsum.oracle.objectives.capabilities import is_stated
from packsum.oracle.objectives.coverage import counters
from packsum.oracle.objectives.terms import ratio_of
from packsum.oracle.params import Params, Settings
from packsum.problem import Problem, Solution
from packsum.runtime.deadline import Deadline
from packsum.runtime.kernel import Floats, Ints, interpreted

_BATCH, _PLAIN_BATCH = 25_000, 10  # Children between looks at the clock: compiled, and not.
_LONG = 3_000  # With more utterances than this, a batch is smaller.
_MOST_ROOMS = 2**20  # In the table of what fits.


def solve(problem: Problem, deadline: Deadline, settings: Settings, params: Params) -> Solution:
    """It runs compiled where the objective `is_stated`, and as plain Python for any other."""
    knapsack, objective = problem
    rng = np.random.default_rng([abs(settings.seed), settings.seed < 0])
    origin, is_compiled = np.array(knapsack.candidates()), is_stated(objective)
    scorer, space = search_space(problem, origin)
    fill, evolve = (settle, breed) if is_compiled else (interpreted(settle), interpreted(breed))
    population = empty_population(space, params.hypotheses, counters(scorer) if is_compiled else 0)

    full = Problem(replace(knapsack, full=True), objective)
    first = extend(full, greedy_extract(problem, deadline), deadline, per_length=True)
    optional = np.sort(space.by_length)
    alone = gains_of(objective, knapsack.required, origin[optional], deadline)
    orders = _greedy_orders(
        space, np.setdiff1d(origin.searchsorted(first), space.required), alone, rng
    )
    for row in range(params.hypotheses):
        fill(scorer, space, population, row, next(orders))
        if deadline.passed():
            break
    population.heap[:] = np.argsort(population.score, kind="stable")

    def fittest() -> Selection:
        return tuple(origin[population.chosen[population.score.argmax()]].tolist())

    done, trace = 0, [(0, objective.value(fittest()))]
    batch = 1 + (_BATCH - 1) // (1 + len(origin) // _LONG) ** 2 if is_compiled else _PLAIN_BATCH
    while done < params.iterations and not deadline.passed():
        children = min(batch, params.iterations - done)
        evolve(scorer, space, population, children, params.removed, rng)
        done += children
        if is_compiled or done % _BATCH == 0 or done == params.iterations or deadline.passed():
            trace.append((done, objective.value(fittest())))
    return Solution(fittest() if knapsack.allows(fittest()) else (), trace=tuple(trace))


def search_space(problem: Problem, origin: Ints) -> tuple[Any, Space]:
    """The `scorer` and the `Space` of the utterances that fit, whose indices are `origin`."""
    knapsack, objective = problem
    rest, required = knapsack.optional(), origin.searchsorted(knapsack.required).astype(np.int32)
    lengths, unknown = np.array(rest.lengths)[origin], np.full(len(origin), np.inf)
    by_length = np.argsort(lengths, kind="stable")[len(required) :]
    rooms = np.arange(min(lengths.max(), _MOST_ROOMS))
    fitting = np.append(lengths[by_length].searchsorted(rooms, "right"), len(by_length))
    rules = lengths, rest.capacity, rest.least, required, by_length, fitting
    if not is_stated(objective):
        space = Space(*rules, np.zeros_like(origin), 1, unknown, unknown)
        return lambda chosen: objective.value(tuple(origin[chosen].tolist())), space
    numerator, size, base = ratio_of(objective)[:3]
    # Presolve makes scoring quicker. It drops what gains nothing, so each utterance is lent a gain.
    loan = 1 - numerator.gain.min(initial=0)
    lent = numerator._replace(gain=numerator.gain + loan)
    coverage = root_core(lent, replace(knapsack, required=())).coverage
    base += sum(map(size.item, knapsack.required))
    coverage = coverage._replace(gain=coverage.gain - loan)
    # The most that the seams between two utterances are worth.
    right = np.arange(len(origin)).repeat(np.diff(coverage.seam_start))
    _, pair = np.unique(right * (len(origin) + 1) + coverage.seam_tail, return_inverse=True)
    seam = np.bincount(
        pair, coverage.level_weight[coverage.level_start[coverage.seam_gram]], 1
    ).max()
    if_added = coverage.marginal_gains((), np.arange(len(origin))) + 2.0 * seam
    if len(coverage.parent):  # Then an utterance may add more to an extract than it is worth alone.
        if_added = unknown
    return coverage, Space(*rules, size[origin], base, if_added, seam - coverage.gain.astype(float))


def _greedy_orders(
    space: Space, first: Ints, alone: Floats, rng: np.random.Generator
) -> Iterator[Ints]:
    """Orders of the optional utterances. `alone` has their gains, by rising index."""
    yield np.concatenate([first, space.by_length[~np.isin(space.by_length, first)]])
    optional = np.sort(space.by_length)
    useful, idle = optional[alone > 0], optional[alone <= 0]
    worth, cost = np.log(alone[alone > 0]), np.log(space.lengths[useful])
    while True:
        power, noise = rng.random(2)
        merit = worth - power * cost + noise / 2 * rng.random(len(useful))
        ranked = useful[np.argsort(-merit)]
        yield np.concatenate([ranked, np.roll(idle, rng.integers(len(idle) + 1))])
