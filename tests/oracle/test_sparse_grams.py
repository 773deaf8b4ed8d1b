"""Wide grams on meetings, where most utterances can be part of no hit, against brute force.

`PACKSUM_SEEDS=50` makes each test that many times as long.
"""

from dataclasses import replace
from random import Random

import pytest

from packsum.oracle import auto
from packsum.oracle.solvers import SOLVERS
from tests import brute_force
from tests.cases import WITHOUT_SUBSETS, constrained_case, constrained_knapsack, document, task
from tests.oracle.test_constraints import QUICK_AND_SLOW, TOPS, assert_optimal, solved, some
from tests.oracle.test_relaxations import NEVER

METRICS = [f"rouge-{kind}:{measure}" for kind in ("3", "4", "su4") for measure in "rf"]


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


@QUICK_AND_SLOW
def test_the_optimum_and_the_rankings_of_scattered_grams(seeds, monkeypatch):
    monkeypatch.setattr(auto, "_MEETING", 0)  # Brute force could not take a whole meeting.
    sparse = 0
    for seed in some(12, seeds):
        rng, case, metric = Random(seed), scattered_case(seed), METRICS[seed % len(METRICS)]
        multi_ref = rng.choice(["pooled", "best"])
        stated, scores = case.task(metric, multi_ref), case.exact_scores(metric, multi_ref)
        values = {selection: score / stated.factor for selection, score in scores.items()}
        problem, clue = stated.problem, (seed, metric, multi_ref, case)
        sparse += auto._is_sparse(problem)
        ranked = brute_force.ranking(values, case.texts, problem.knapsack.required)
        for solver in SOLVERS["auto"], WITHOUT_SUBSETS.tuned(listing_try=(2, 1)):
            assert_optimal(solved(problem, solver), values, clue)
            top = rng.choice(TOPS)
            wanted = [each for each in ranked if not top.ties or values[each] == values[ranked[0]]]
            found = solved(problem, solver, top=top)
            assert found.extracts() == [(s, values[s]) for s in wanted[: top.most]], (clue, top)
    assert sparse


@pytest.mark.parametrize(("required", "kept"), [((), {0, 1, 3, 5}), ((4,), {0, 1, 3, 4, 5})])
def test_an_unfolding_leaves_out_what_can_be_part_of_no_hit(required, kept):
    texts = ["x", "x x a", "x x x", "b", "x c x", "c d x", "x"]
    knapsack, objective = task(document(texts, ["a b c d e"]), "rouge-4:r", "9w").problem
    _, origin = objective.unfolded(replace(knapsack, required=required), NEVER)
    assert set(origin.tolist()) == kept
