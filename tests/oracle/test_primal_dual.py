"""The search with no seams against brute force: its multipliers, dominance and warm starts."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from packsum.knapsack import Knapsack
from packsum.oracle.lagrangian import simplex
from packsum.oracle.lagrangian.dominance import drop_dominated
from packsum.oracle.lagrangian.multipliers import initial_multipliers
from packsum.oracle.lagrangian.portfolio import prove
from packsum.oracle.lagrangian.presolve import FREE, OUT, root_core
from packsum.oracle.lagrangian.primal_dual import improve_both
from packsum.oracle.lagrangian.relaxation import SCALE
from packsum.oracle.lagrangian.search import Search
from packsum.oracle.lagrangian.warm_start import WarmStart
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.params import Params
from packsum.runtime.deadline import Deadline
from tests.cases import document, task

METRICS = pytest.mark.parametrize("metric", ["rouge-1:f", "rouge-lsum:f"])


def ratio_problem(seed, metric, size=9):
    """Short utterances over few words, so that many are alike."""
    rng = Random(seed)

    def sentence(longest):
        return " ".join(rng.choices("abcdefghx", k=rng.randint(1, longest)))

    texts, reference = [sentence(4) for _ in range(size)], [sentence(9) for _ in range(3)]
    knapsack, objective = task(document(texts, reference), metric, f"{size}w").problem
    return knapsack, objective.as_ratio()


def values_of(core):
    everyone = range(len(core.lengths))
    subsets = (each for size in range(len(everyone) + 1) for each in combinations(everyone, size))
    fitting = (each for each in subsets if core.lengths[list(each)].sum() <= core.capacity)
    return {each: core.coverage.value(each) for each in fitting}


@METRICS
def test_the_bound_holds_from_any_start_and_with_any_push(metric):
    for seed in range(60):
        (knapsack, ratio), rng = ratio_problem(seed, metric), np.random.default_rng(seed)
        core = root_core(ratio.excess_over(seed % 4, 9), knapsack)
        multipliers = rng.integers(9 * SCALE, size=len(core.coverage.level_start))
        fractions, best = rng.random(len(core.lengths)), max(values_of(core).values())
        for steps, push in (1, 0.0), (5, 3.0), (60, 0.4):
            assert improve_both(core, multipliers, fractions, -(10**9), steps, push) >= best, seed
            assert multipliers.min() >= 0, seed


@pytest.mark.slow
@METRICS
def test_the_bound_comes_near_that_of_the_linear_program(metric):
    for seed in range(20):
        knapsack, ratio = ratio_problem(seed, metric, size=14)
        core = root_core(ratio.excess_over(20, 100), knapsack)
        lp, fractions = simplex.relax(core, Deadline(60)), np.zeros(len(core.lengths))
        exact = improve_both(core, lp.multipliers, lp.fractions, -(10**9), 1, 0.0)
        bound = improve_both(core, initial_multipliers(core), fractions, -(10**9), 300, 0.0)
        assert exact - 1 <= bound <= exact + 10, seed  # A tenth of a hit.


@METRICS
def test_a_dominated_utterance_can_always_be_swapped(metric):
    dropped = 0
    for seed in range(40):
        knapsack, ratio = ratio_problem(seed, metric)
        core = root_core(ratio.excess_over(seed % 4, 9), knapsack)
        values = values_of(core)
        for j in range(len(core.lengths)):
            decision = np.where(np.arange(len(core.lengths)) == j, OUT, FREE)
            drop_dominated(core, decision, j)
            for other in set(np.flatnonzero(decision == OUT)) - {j}:
                dropped += 1
                for each in (each for each in values if other in each and j not in each):
                    assert values[tuple(sorted({*each, j} - {other}))] >= values[each], seed
    assert dropped > 20


def test_a_gram_that_is_held_in_two_places_counts_twice():
    coverage = Coverage.of_concepts(["a", "ab", "a"], {"a": [2, 1], "b": [1]})
    core = root_core(coverage, Knapsack(lengths=(1, 1, 1), capacity=2))
    twice = core._replace(coverage=coverage._replace(hold_gram=np.zeros(4, np.int64)))
    drop_dominated(twice, decision := np.array([OUT, FREE, FREE]), 0)
    assert decision.tolist() == [OUT, FREE, OUT]


@METRICS
def test_subproblems_that_start_from_each_other_are_proven(metric):
    params = Params(first_try=(1, 10**6))
    for seed in range(30):
        (knapsack, ratio), warm_start = ratio_problem(seed, metric), WarmStart()
        for p, q in (0, 1), (170, 1001), (1, 3):
            excess = ratio.excess_over(p, q)
            found = prove(Search(knapsack, excess, Deadline(60)), params, warm_start=warm_start)
            best = max(values_of(root_core(excess, knapsack, keeps_all=True)).values())
            assert excess.value(found.selection) == found.bound == best, seed
