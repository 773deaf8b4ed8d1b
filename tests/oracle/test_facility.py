"""Facility location and weighted concepts, against brute force in exact arithmetic.

`PACKSUM_SEEDS=50` makes each test that many times as long.
"""

import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from packsum.knapsack import Knapsack
from packsum.oracle.mip.assignment import solve_assignment
from packsum.oracle.objectives.capabilities import Scaled
from packsum.oracle.objectives.composites import Maximum, Sum
from packsum.oracle.objectives.real_weights import concept_coverage, facility_location
from packsum.oracle.optimize import optimize
from packsum.oracle.solvers import SOLVERS
from packsum.problem import Problem, Reason, Solution
from tests import brute_force
from tests.cases import LookingDeadline, allowed_by, constrained_knapsack
from tests.oracle.test_constraints import (
    GENETIC,
    QUICK_AND_SLOW,
    TOPS,
    assert_allowed_and_unpadded,
    assert_optimal,
    solved,
    some,
)

RESTARTING = SOLVERS["auto"].tuned(facility_nodes=0, facility_held=0)
NUMBERS = [
    lambda rng: rng.random(),
    lambda rng: rng.randint(0, 10) / 10,
    lambda rng: rng.choice([0, 1 / 3, 2 / 3, 1]),
    lambda rng: rng.choice([0.2, 0.7]) + rng.randint(0, 3) * 1e-9,  # Closer than a program's step.
    lambda rng: rng.choice([0.3, math.nextafter(0.3, 1), 0.1 + 0.2, 0.15]),
    lambda rng: 10 ** -rng.choice([0, 3, 12, 40, 200, 310]),
]


def drawn_part(rng, size):
    """An objective, and its score by the definition."""
    targets, similarity, weight = rng.randint(1, 12), rng.choice(NUMBERS), rng.choice(NUMBERS)
    is_concepts, density = rng.random() < 0.5, rng.choice([0.2, 0.4, 1])
    if is_concepts:
        similarity, density = lambda _: 1, min(density, 0.3)
    columns = []
    for _ in range(size):
        fresh = [similarity(rng) * (rng.random() < density) for _ in range(targets)]
        columns.append(rng.choice(columns) if columns and rng.random() < 0.15 else fresh)
    weights = [weight(rng) or float(t == 0) for t in range(targets)]
    exact = [Fraction(repr(float(each))) for each in weights]
    given = [[Fraction(repr(float(each))) for each in column] for column in columns]

    def score(selection):
        best = [max((given[j][t] for j in selection), default=0) for t in range(targets)]
        return sum(w * b for w, b in zip(exact, best, strict=True)) / sum(exact)

    if is_concepts:
        scale = math.lcm(*(each.denominator for each in exact))
        held = [np.flatnonzero(column).tolist() for column in columns]
        return concept_coverage(held, [int(each * scale) for each in exact]), score
    return facility_location(np.array(columns, float).T, np.array(weights, float)), score


def drawn(seeds, most=9, combine=None):
    """For each seed a problem, every allowed value, and texts with the knapsack's words."""
    for seed in seeds:
        rng = Random(seed)
        words = [rng.randint(1, 6) for _ in range(rng.randint(1, most))]
        knapsack = Knapsack(tuple(words), rng.randint(1, max(1, sum(words) * 2 // 3)))
        knapsack = constrained_knapsack(rng, words) if seed % 2 else knapsack
        (objective, factor), score = drawn_part(rng, len(words))
        values = {selection: score(selection) / factor for selection in allowed_by(knapsack)}
        if combine:
            other, other_score = drawn_part(rng, len(words))
            objective = combine([Scaled(objective, factor), other])
            join = max if combine is Maximum else sum
            values = {each: join([score(each), other_score(each)]) for each in values}
        yield seed, Problem(knapsack, objective), values, ["w " * count for count in words]


@QUICK_AND_SLOW
@pytest.mark.parametrize("combine", [None, Maximum, Sum])
def test_auto_gives_the_optimum_and_the_rankings(combine, seeds):
    for seed, problem, values, texts in drawn(some(30 if combine else 90, seeds), 9, combine):
        for solver in SOLVERS["auto"], RESTARTING:
            assert_optimal(solved(problem, solver), values, seed)
        ranked = brute_force.ranking(values, texts, problem.knapsack.required)
        for top in Random(seed).sample(TOPS, 2) if values else ():
            wanted = [each for each in ranked if not top.ties or values[each] == values[ranked[0]]]
            found = solved(problem, RESTARTING if seed % 3 else SOLVERS["auto"], top=top)
            assert found.extracts() == [(s, values[s]) for s in wanted[: top.most]], (seed, top)
            assert found.ranking_proven, (seed, top)


@QUICK_AND_SLOW
@pytest.mark.parametrize("name", ["cbc", "cpsat", "highs", "scip", "subsets", "exhaustive"])
def test_every_other_exact_solver_gives_the_optimum(name, seeds):
    for seed, problem, values, _ in drawn(some(12, seeds), 7):
        assert_optimal(solved(problem, SOLVERS[name]), values, seed)


@pytest.mark.parametrize("solver", [SOLVERS["greedy"], GENETIC], ids=["greedy", "genetic"])
def test_the_heuristics_give_allowed_extracts(solver):
    for seed, problem, values, _ in drawn(some(20)):
        assert_allowed_and_unpadded(solved(problem, solver), values, seed)


def larger(seed):
    """Too large for brute force, and hard enough to need a tree."""
    rng, size = np.random.default_rng(seed), 40
    lengths = tuple(rng.integers(3, 30, size).tolist())
    if seed % 2:
        held = [np.flatnonzero(rng.random(60) < length / 150).tolist() for length in lengths]
        weights = rng.integers(1, rng.choice([4, 10**12]), 60).tolist()
        return Problem(Knapsack(lengths, 90), concept_coverage(held, weights).objective)
    similarities = rng.random((12, size)) ** 3
    return Problem(Knapsack(lengths, 50), facility_location(similarities, rng.random(12)).objective)


@pytest.mark.slow
def test_the_search_agrees_with_a_library_where_it_must_branch():
    for seed in some(16):
        problem = larger(seed)
        found = [solved(problem, each) for each in (SOLVERS["auto"], RESTARTING, SOLVERS["scip"])]
        assert len({each.value for each in found} | {each.bound for each in found}) == 1, seed


def test_a_search_that_is_cut_short_keeps_a_valid_bound():
    unproven = 0
    for seed in some(40):
        problem, solver = larger(seed), SOLVERS["auto"].tuned(facility_nodes=seed % 5)
        found = optimize(problem, solver, LookingDeadline(seed % 20))
        assert found.value <= solved(problem, solver).value <= found.bound, seed
        unproven += found.status == "feasible"
    assert unproven > 10


def test_ties_of_real_weights_are_not_tried_one_by_one():
    """Each of 30 concepts has 20 holders, so 20 ** 30 extracts tie."""
    weights = np.random.default_rng(0).integers(10**15, 10**16, 30).tolist()
    objective = concept_coverage([[j % 30] for j in range(600)], weights).objective
    for capacity in 25, 30, 90:
        problem = Problem(Knapsack((1,) * 600, capacity), objective)
        found = optimize(problem, SOLVERS["auto"], LookingDeadline(2000))
        best = Fraction(sum(sorted(weights)[-capacity:]), sum(weights))
        assert found.value == found.bound == best


@pytest.mark.parametrize("name", ["auto", "highs"])
def test_nor_are_those_of_different_concepts_with_one_real_weight(name):
    weights = [14142135623730951] * 30 + [51961524227066320]
    objective = concept_coverage([[j] for j in range(31)], weights).objective
    problem = Problem(Knapsack((1,) * 31, 8), objective)
    found = optimize(problem, SOLVERS[name], LookingDeadline(100))
    assert found.value == found.bound == Fraction(sum(weights[-8:]), sum(weights))


def test_the_gap_to_the_next_sum_makes_no_proof_of_a_library_that_was_cut_off():
    facility = concept_coverage([[0], [1]], [14142135623730951, 51961524227066320]).objective
    for reason in None, Reason.TIME_LIMIT:
        answer = Solution((1,), 1, reason)
        found = solve_assignment(Knapsack((1, 1), 1), facility, (1,), lambda _, a=answer: a)
        assert (found.bound == facility.value((1,))) == (reason is None)
