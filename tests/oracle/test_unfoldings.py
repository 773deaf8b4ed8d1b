"""What wide grams need on meetings: idle utterances, wildcards and bounds, against brute force.

`PACKSUM_SEEDS=50` makes each test that many times as long.
"""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from packsum.metrics import wide
from packsum.metrics.wide.contexts import nodes_of
from packsum.oracle import auto, routing
from packsum.oracle.lagrangian import listing
from packsum.oracle.optimize import optimize
from packsum.oracle.solvers import SOLVERS
from packsum.oracle.subsets import ranking
from tests import brute_force
from tests.cases import (
    WITHOUT_SUBSETS,
    LookingDeadline,
    constrained_case,
    constrained_knapsack,
    document,
    task,
)
from tests.oracle.test_constraints import QUICK_AND_SLOW, TOPS, assert_optimal, solved, some
from tests.oracle.test_relaxations import NEVER, jumpy_case

METRICS = [f"rouge-{kind}:{measure}" for kind in ("3", "4", "su4") for measure in "rf"]
SU4 = METRICS[-2:]
LISTING = WITHOUT_SUBSETS.tuned(listing_try=(2, 1))


def scattered_case(seed):
    """Runs of the references, cut into short utterances, among repeats and foreign ones."""
    rng, texts = Random(f"{seed} scattered"), []
    words = [f"w{number}" for number in range(rng.choice([3, 6, 12]))]
    references = [rng.choices(words, k=rng.randint(7, 12)) for _ in range(rng.choice([1, 1, 2]))]
    while len(texts) < 9:
        run = rng.choice(references)[rng.randrange(6) :]
        for size in rng.choices([1, 1, 1, 2, 2, 3, 5], k=rng.randint(1, 4)):
            before, after = rng.choices([[], ["x"]], [5, 1], k=2)
            texts.append(" ".join(before + run[:size] + after) or "x")
            run = run[size:]
            if rng.random() < 0.4:
                texts.append(rng.choice(["x", "x x x", rng.choice(words), *texts[-2:]]))
    texts = texts[:9]
    knapsack = constrained_knapsack(rng, [len(text.split()) for text in texts], seed % 5 == 0)
    references = [[" ".join(each)] for each in references]
    case = constrained_case(seed)
    return replace(case, texts=texts, references=references, knapsack=knapsack, links=(1,) * 9)


def drawn(seeds, metrics):
    """For each seed a case, its problem under one of `metrics`, and every allowed value."""
    for seed in seeds:
        case, metric = scattered_case(seed), metrics[seed % len(metrics)]
        multi_ref = Random(seed).choice(["pooled", "best"])
        stated, scores = case.task(metric, multi_ref), case.exact_scores(metric, multi_ref)
        values = {selection: score / stated.factor for selection, score in scores.items()}
        yield (seed, metric, multi_ref, case), stated.problem, values


def assert_solved(problem, solver, values, clue):
    assert_optimal(solved(problem, solver), values, clue)
    top = Random(clue[0]).choice(TOPS)
    ranked = brute_force.ranking(values, clue[-1].texts, problem.knapsack.required)
    wanted = [each for each in ranked if not top.ties or values[each] == values[ranked[0]]]
    found = solved(problem, solver, top=top)
    assert found.extracts() == [(s, values[s]) for s in wanted[: top.most]], (clue, top)


@pytest.fixture
def as_if_large(monkeypatch):
    """Brute force could not take a whole meeting. Gives a function that limits SU4's memory."""
    for module in auto, routing:
        monkeypatch.setattr(module, "MEETING", 0)
    for name, value in {"_LARGE": 1, "_WIDE_GAP": 0, "_MANY_COPIES": 20}.items():
        monkeypatch.setattr(listing, name, value)

    def limit(most):
        def nodes(grams, copied, deadline, memory=None):
            fits = not len(copied) or (memory or 5) <= most
            return nodes_of(grams, copied, deadline, memory) if fits else None

        monkeypatch.setattr(wide, "nodes_of", nodes)

    return limit


@QUICK_AND_SLOW
def test_the_optimum_and_the_rankings_of_scattered_grams(seeds, as_if_large):
    sparse = 0
    for clue, problem, values in drawn(some(12, seeds), METRICS):
        sparse += routing.is_sparse(problem)
        for solver in SOLVERS["auto"], LISTING:
            assert_solved(problem, solver, values, clue)
    assert sparse


@QUICK_AND_SLOW
def test_wildcards_lose_no_optimum(seeds, as_if_large):
    for clue, problem, values in drawn(some(8, seeds), SU4):
        as_if_large(clue[0] // 2 % 3)
        assert_solved(problem, LISTING, values, clue)


@QUICK_AND_SLOW
def test_wildcards_give_each_extract_at_least_its_hits(seeds, as_if_large):
    higher = 0
    for seed in some(6, seeds):
        case = jumpy_case(seed)
        scores, stated = case.exact_scores(SU4[0]), task(case.document, SU4[0], case.budget)
        as_if_large(seed % 2 + 1)
        (coverage, factor), origin = stated.problem.objective.unfolded(stated.problem[0], NEVER)
        for selection in brute_force.ranking(scores, case.texts):
            choices = [np.flatnonzero(origin == j).tolist() for j in selection]
            if math.prod(map(len, choices)) < 200:
                most = factor * max(map(coverage.value, product(*choices)))
                assert most >= scores[selection], case
                higher += most > scores[selection] + factor * len(case.references)
    assert higher


@QUICK_AND_SLOW
def test_a_listing_that_is_cut_short_keeps_a_valid_bound(seeds, as_if_large):
    unproven = 0
    for clue, problem, values in drawn(some(10, seeds), [*SU4, "rouge-su4:f", "rouge-3:f"]):
        rng = Random(clue[0])
        as_if_large(rng.choice([1, 2, 5, 5]))
        for looks in rng.sample(range(120), 3) if values else ():
            found = optimize(problem, LISTING.tuned(most_extracts=0), LookingDeadline(looks))
            assert found.value == values[found.selection], clue
            assert found.bound >= max(values.values()), (clue, looks)
            unproven += found.status == "feasible"
    assert unproven


def test_the_time_limit_does_not_lose_the_bound_of_the_listing(monkeypatch):
    def cut_short(wanted, deadline, *_):
        while not deadline.passed():
            pass
        return Fraction(1, 3)

    monkeypatch.setattr(ranking, "list_extracts", cut_short)
    problem = task(document(["a", "b", "c x x x"], ["a b c d e f g"]), SU4[1], "9w").problem
    found = ranking.rank_by_listing(problem, None, LookingDeadline(200), LISTING.params, [(0,)])
    assert found.bound == Fraction(2, 3)


@pytest.mark.parametrize(("required", "kept"), [((), {0, 1, 3, 5}), ((4,), {0, 1, 3, 4, 5})])
def test_an_unfolding_leaves_out_what_can_be_part_of_no_hit(required, kept):
    texts = ["x", "x x a", "x x x", "b", "x c x", "c d x", "x"]
    knapsack, objective = task(document(texts, ["a b c d e"]), "rouge-4:r", "9w").problem
    _, origin = objective.unfolded(replace(knapsack, required=required), NEVER)
    assert set(origin.tolist()) == kept
