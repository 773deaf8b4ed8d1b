"""The single ratios that stand in for sums and for wide grams, against scores from text."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from packsum.oracle.objectives.relaxations import listables, with_leaves
from packsum.problem import Problem
from packsum.runtime.deadline import Deadline
from tests import brute_force
from tests.cases import WITHOUT_SUBSETS, task, varied_case
from tests.oracle.test_subsets import BOTH_F, assert_ranked

SUMS = [BOTH_F, "3*rouge-1:f+0.5*rouge-2:f", "rouge-1:f+rouge-3:f+rouge-lsum:f"]
NEVER = Deadline(math.inf)


def uneven_case(seed):
    """Its references have very different lengths, and all are long enough to have a base."""
    case, rng = varied_case(seed, "f", fill="none", size=7, longest=6), Random(seed)
    words = " ".join(case.texts).split()
    lengths = rng.sample([7, 9, 12, 18, 26], rng.randint(1, 3))
    return replace(case, references=[[" ".join(rng.choices(words, k=k))] for k in lengths])


def jumpy_case(seed):
    """Most utterances are short, and some have no word of the references."""
    case, rng = uneven_case(seed), Random(seed)
    texts = [
        " ".join(rng.choices(["w0", "w1", "w2", "other"], k=rng.choice([1, 1, 2, 2, 3, 4, 6])))
        for _ in range(6)
    ]
    return replace(case, texts=texts, capacity=case.capacity + 4)


def highest(found, selection):
    return max(each.factor * each.ratio.value(selection) for each in found)


@pytest.mark.parametrize("multi_ref", ["pooled", "best"])
@pytest.mark.parametrize("metric", SUMS)
def test_a_raised_base_bounds_every_extract_that_reaches_the_floor(metric, multi_ref):
    raised = 0
    for seed in range(40):
        case = uneven_case(seed)
        scores = case.exact_scores(metric, multi_ref)
        knapsack, objective = task(case.document, metric, case.budget, multi_ref=multi_ref).problem

        def with_optimum(part, scores=scores):
            optimum = max(map(part.value, scores))
            return part._replace(at_most=optimum) if hasattr(part, "_replace") else part

        problem = Problem(knapsack, with_leaves(objective, with_optimum))
        floor = max(scores.values()) * Fraction(seed % 5 + 6, 10)
        found = list(listables(problem, lambda floor=floor: float(floor), NEVER))
        if all(each for _, each in found):
            for selection, score in scores.items():
                assert score < floor or highest([e for _, e in found], selection) >= score, case
            raised += any(
                each.ratio.base > min(part.base for part, _ in parts) for parts, each in found
            )
    assert raised >= 3


def test_bigrams_may_outscore_unigrams_and_the_sum_is_still_bounded():
    case = replace(uneven_case(0), texts=["a b a"], references=[["b a b"]], capacity=3, unit="w")
    assert case.exact_scores(BOTH_F)[(0,)] == Fraction(2, 3) + 1
    problem = task(case.document, BOTH_F, case.budget).problem
    assert highest([e for _, e in listables(problem, lambda: 0, NEVER)], (0,)) >= Fraction(5, 3)


@pytest.mark.parametrize("metric", SUMS)
def test_sums_against_the_best_of_uneven_references(metric):
    for seed in range(6):
        assert_ranked(uneven_case(seed), metric, WITHOUT_SUBSETS, multi_ref="best")


@pytest.mark.parametrize("kind", ["su4", "3", "4"])
def test_copies_give_each_extract_that_is_not_padded_its_hits(kind):
    metric, copied = f"rouge-{kind}:r", 0
    for seed in range(40):
        case = jumpy_case(seed)
        scores, stated = case.exact_scores(metric), task(case.document, metric, case.budget)
        if not hasattr(objective := stated.problem.objective, "unfolded"):
            continue
        (coverage, factor), origin = objective.unfolded(stated.problem.knapsack, NEVER)
        copied += coverage.gain.min() < 0  # A copy pays a fee.
        last_unigram = factor * len(case.references) * (kind == "su4")
        for selection in brute_force.ranking(scores, case.texts):
            choices = [np.flatnonzero(origin == j).tolist() for j in selection]
            if math.prod(map(len, choices)) < 200:
                most = factor * max(map(coverage.value, product(*choices)))
                assert scores[selection] <= most <= scores[selection] + last_unigram, case
    assert copied >= 10


@pytest.mark.parametrize("metric", [f"rouge-{k}:{m}" for k in ("su4", "3", "4") for m in "rf"])
def test_rankings_with_copies_equal_brute_force(metric):
    for seed in range(8):
        assert_ranked(jumpy_case(seed), metric, WITHOUT_SUBSETS.tuned(listing_try=(2, 1)))


def test_too_many_copies_leave_the_credit_in_place(monkeypatch):
    monkeypatch.setattr("packsum.metrics.wide._MEMORIES", ())
    rng, words = Random(0), [f"w{number}" for number in range(60)]
    case = replace(jumpy_case(0), texts=words, references=[[" ".join(rng.sample(words, 60))]])
    knapsack, objective = task(case.document, "rouge-su4:r", "9w").problem
    (coverage, factor), origin = objective.unfolded(knapsack, NEVER)
    assert origin.tolist() == list(range(60))
    for _ in range(50):
        selection = tuple(sorted(rng.sample(range(60), 9)))
        score = brute_force.exact_rouge("su4", "r", case.sentences(selection), case.references)
        assert factor * coverage.value(selection) >= score


@pytest.mark.parametrize("metric", ["rouge-su4:r", "rouge-su4:f", "rouge-3:f"])
def test_the_second_relaxation_is_one_and_tightens_a_bound(metric):
    tighter = 0
    for seed in range(20):
        case = jumpy_case(seed)
        scores, problem = (
            case.exact_scores(metric),
            task(case.document, metric, case.budget).problem,
        )
        if hasattr(problem.objective, "stand_ins"):
            second, factor = problem.objective.stand_ins()[1]
            assert all(factor * second.value(each) >= scores[each] for each in scores), case
            first, weight = problem.objective.relaxed()
            optima = factor * max(map(second.value, scores)), weight * max(map(first.value, scores))
            found = case.solve(metric=metric, solver=WITHOUT_SUBSETS.tuned(search_only=True))
            assert float(max(scores.values())) <= found.bound <= float(min(optima)), case
            tighter += optima[0] < optima[1]
    assert tighter or "su4" not in metric


def test_references_too_short_for_a_base():
    """ROUGE-2 F then needs an extract of at least one word, which its search must not trim."""
    texts = [f"{['a', 'b', 'c'][j % 3]} x{j}" for j in range(60)]
    case = replace(jumpy_case(0), texts=texts, references=[["a"], ["b c"]], capacity=99)
    best = case.solve(metric="rouge-1:f+rouge-2:f+rouge-lsum:f", time_limit=5)
    assert 0 < best.score <= best.bound
