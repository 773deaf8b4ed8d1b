"""Required and excluded utterances, and lengths in any unit, against brute force.

`PACKSUM_SEEDS=50` makes each test that many times as long.
"""

import os
from dataclasses import replace
from fractions import Fraction
from random import Random

import numpy as np
import pytest

import packsum
from packsum.errors import SolverError
from packsum.knapsack import Knapsack
from packsum.oracle.mip import cpsat
from packsum.oracle.mip.solving import program_to_check
from packsum.oracle.objectives.capabilities import Scaled
from packsum.oracle.objectives.composites import Maximum, Sum
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.optimize import optimize
from packsum.oracle.params import Params, Settings
from packsum.oracle.solvers import SOLVERS
from packsum.oracle.subsets.enumeration import are_few
from packsum.problem import Problem, Solution, Top
from packsum.runtime.deadline import Deadline
from tests import brute_force
from tests.cases import (
    WITHOUT_SUBSETS,
    Claiming,
    LookingDeadline,
    allowed_by,
    constrained_case,
    constrained_knapsack,
    document,
    task,
)
from tests.oracle.test_open_objectives import Pairs

BOTH_F = "rouge-1:f+rouge-2:f"
STATED = ["rouge-1:r", "rouge-2:r", "rouge-1:f", "rouge-2:f", "rouge-lsum:r", "rouge-lsum:f"]
STATED += ["rouge-1:r+rouge-2:r", "wp", "wr"]
LISTED = [
    BOTH_F,
    f"2*{BOTH_F}+rouge-lsum:f",
    "rouge-su4:r",
    "rouge-su4:f",
    "rouge-3:f",
    "rouge-4:r",
]
LCS = ["rouge-l:r", "rouge-l:f"]
EVERY = [*STATED, *LISTED, *LCS, "rouge-l:f+rouge-1:r", "wp+rouge-2:f"]
TOPS = [Top(), Top(3), Top(12), Top(1000, ties=True), Top(2, ties=True)]

BY_TABLE = WITHOUT_SUBSETS.tuned(lcs_few_extracts=0)
ROUTES = {
    "auto": (SOLVERS["auto"], EVERY),
    "subsets": (SOLVERS["subsets"], EVERY),
    "pausing subsets": (SOLVERS["subsets"].tuned(work_slice=1), [*STATED, BOTH_F]),
    "own methods": (BY_TABLE, EVERY),
    "branching": (
        WITHOUT_SUBSETS.tuned(listing_try=(1, 1), rounds=((1, 10**6),), uses_simplex=False),
        STATED + LISTED,
    ),
    "unfolding": (WITHOUT_SUBSETS.tuned(listing_try=(2, 1)), LISTED[2:]),
    "simplex": (
        WITHOUT_SUBSETS.tuned(first_try=(1, 0), lattice_gap=10**9, table_cells=0),
        STATED,
    ),
    "hand-over": (
        WITHOUT_SUBSETS.tuned(rounds=((1, 0),), uses_simplex=False, search_turn=0),
        STATED,
    ),
    "depth first": (BY_TABLE.tuned(lcs_nodes=2, work_slice=1, lcs_sweeps=1, lcs_core=1), LCS),
    "small tables": (BY_TABLE.tuned(lcs_cells=400, lcs_sweep_cells=0, lcs_core=2), LCS),
}
GENETIC = SOLVERS["genetic"].tuned(iterations=60, hypotheses=6)
QUICK_AND_SLOW = pytest.mark.parametrize("seeds", [0, pytest.param(1, marks=pytest.mark.slow)])


def some(count, part=0):
    """So many seeds. The second `part` has others, and four times as many."""
    count *= int(os.environ.get("PACKSUM_SEEDS", "1"))
    return range(count, 5 * count) if part else range(count)


def drawn(seeds, metrics, **shape):
    """For each seed a case, its problem under one of `metrics`, and every allowed value."""
    for seed in seeds:
        rng, metric = Random(seed), metrics[seed % len(metrics)]
        mode = "utterance" if metric in STATED[:4] and rng.random() < 0.2 else "text"
        case = constrained_case(seed, mode, **{"size": 9, "longest": 6, **shape})
        multi_ref = rng.choice(["pooled", "pooled", "best"])
        stated, scores = case.task(metric, multi_ref), case.exact_scores(metric, multi_ref)
        values = {selection: score / stated.factor for selection, score in scores.items()}
        yield (seed, metric, multi_ref, case), stated.problem, values


def solved(problem, solver, **settings):
    return optimize(problem, solver, Deadline(60), Settings(**settings))


def assert_allowed_and_unpadded(found, values, clue):
    assert (found.status == "infeasible") == (not values), clue
    if values:
        assert found.value == values[found.selection], clue
        for gone in found.selection:
            shorter = tuple(j for j in found.selection if j != gone)
            assert shorter not in values or values[shorter] < found.value, clue


def assert_optimal(found, values, clue):
    assert_allowed_and_unpadded(found, values, clue)
    assert found.value == found.bound == max(values.values(), default=None), clue


@QUICK_AND_SLOW
@pytest.mark.parametrize("route", ROUTES)
def test_every_route_gives_the_optimum_and_the_rankings(route, seeds):
    solver, metrics = ROUTES[route]
    for clue, problem, values in drawn(some(20, seeds), metrics):
        assert_optimal(solved(problem, solver), values, clue)
        ranked = brute_force.ranking(values, clue[-1].texts, problem.knapsack.required)
        for top in Random(clue[0]).sample(TOPS, 2) if values else ():
            wanted = [each for each in ranked if not top.ties or values[each] == values[ranked[0]]]
            found = solved(problem, solver, top=top)
            assert found.extracts() == [(s, values[s]) for s in wanted[: top.most]], (clue, top)
            assert found.ranking_proven, (clue, top)
            assert found.ranking_capped == (top.ties and len(wanted) > top.most), (clue, top)


@QUICK_AND_SLOW
@pytest.mark.parametrize("name", ["cbc", "cpsat", "highs", "scip", "exhaustive"])
def test_every_other_exact_solver_gives_the_optimum(name, seeds):
    for clue, problem, values in drawn(some(9, seeds), STATED):
        if clue[1:3] != ("rouge-1:r+rouge-2:r", "best"):  # No one program states that.
            assert_optimal(solved(problem, SOLVERS[name]), values, clue)


def test_a_library_cannot_stretch_the_fill_rule_by_its_tolerance():
    """A ten-millionth of one of these lengths would pass for the unit that was missing."""
    for clue, problem, values in drawn([146], STATED):
        assert problem.knapsack.full and problem.knapsack.capacity > 10**7
        assert_optimal(solved(problem, SOLVERS["cbc"]), values, clue)


def test_charnes_cooper_gives_the_optimum_or_refuses_huge_lengths():
    for clue, problem, values in drawn(some(20), ["wp"]):
        try:
            found = solved(problem, SOLVERS["cbc"], method="charnes-cooper")
        except packsum.InputError as refusal:
            assert "too long for charnes-cooper" in str(refusal)
            assert max(problem.knapsack.lengths) > 10**5
        else:
            assert_optimal(found, values, clue)


@pytest.mark.parametrize("solver", [SOLVERS["greedy"], GENETIC], ids=["greedy", "genetic"])
def test_the_heuristics_keep_to_the_constraints(solver):
    reached = []
    for clue, problem, values in drawn(some(57), EVERY):
        found = solved(problem, solver)
        assert_allowed_and_unpadded(found, values, clue)
        reached.append(found.value == max(values.values(), default=None))
    assert np.mean(reached) > 0.6


@QUICK_AND_SLOW
def test_a_search_that_is_cut_short_keeps_a_valid_bound(seeds):
    solver, unproven = BY_TABLE.tuned(listing_try=(1, 1), most_extracts=0, lcs_work=0), 0
    for clue, problem, values in drawn(some(38, seeds), EVERY):
        found = optimize(problem, solver, LookingDeadline(Random(clue[0]).randrange(40)))
        if values:
            assert found.value == values[found.selection], clue
            assert found.bound >= max(values.values()), clue
            unproven += found.status == "feasible"
    assert unproven


def test_the_program_to_check_has_the_optimum_that_it_claims():
    infeasible = 0
    for clue, problem, values in drawn(some(45), STATED):
        if clue[2] == "pooled":
            best = max(values, key=values.get, default=())
            program, optimum = program_to_check(problem, best, None)
            infeasible += not values
            if values:
                assert cpsat.run(program, Params()).bound == optimum, clue
                required = [program.choices[j] for j in problem.knapsack.required]
                assert all(program.variables[x].lower == 1 for x in required), clue
            else:
                with pytest.raises(SolverError, match="INFEASIBLE"):
                    cpsat.run(program, Params())
    assert infeasible


@pytest.mark.parametrize("name", ["auto", "subsets", "exhaustive", "greedy", "genetic"])
def test_value_alone_may_be_negative_and_not_monotone(name):
    solver = GENETIC if name == "genetic" else SOLVERS[name]
    for seed in some(40):
        rng, gains = Random(seed), Scaled(Coverage.of_gains(np.arange(7)), Fraction(1, 2))
        knapsack, pairs = constrained_knapsack(rng, [2] * 7), Pairs(7, rng)
        objective = rng.choice(
            [pairs, *(each([gains, Scaled(pairs, 2)]) for each in (Sum, Maximum))]
        )
        values = {each: objective.value(each) for each in allowed_by(knapsack)}
        check = assert_optimal if solver.exact else assert_allowed_and_unpadded
        check(solved(Problem(knapsack, objective), solver), values, seed)


def test_a_skip_bigram_jumps_over_a_required_utterance_of_foreign_words():
    """Were it optional, it would be padding, and the unfolding could leave such jumps out."""
    texts = ["p p p p p a", "x", "b q q q q q", "p p p p b", "c c c c c"]
    objective = task(document(texts, ["a b c"]), "rouge-su4:r", "3u").problem.objective
    problem = Problem(Knapsack((1,) * 5, 3, required=(0, 1)), objective)
    values = {each: objective.value(each) for each in allowed_by(problem.knapsack)}
    assert_optimal(solved(problem, WITHOUT_SUBSETS), values, texts)


def test_a_required_utterance_that_grams_jump_over_keeps_its_seams():
    solver, metrics = ROUTES["unfolding"]
    for clue, problem, values in drawn([82], metrics):
        assert clue[-1].sentences(problem.knapsack.required) == ["w1"]
        assert_optimal(solved(problem, solver), values, clue)


def test_a_required_twin_is_kept_however_late_in_its_run():
    objective = task(document(["a b"] * 12, ["a b a b"]), BOTH_F, "2u").problem.objective
    problem = Problem(Knapsack((1,) * 12, 2, required=(10,)), objective)
    assert solved(problem, SOLVERS["subsets"].tuned(work_slice=1)).selection == (0, 10)


def test_a_knapsack_knows_its_extracts():
    for seed in some(300):
        knapsack = constrained_knapsack(Random(seed), [2, 0, 1, 3, 1, 4, 2])
        knapsack = Problem(knapsack, None).tightened().knapsack
        extracts, start = list(allowed_by(knapsack)), knapsack.some_extract()
        assert start in extracts if extracts else start is None, knapsack
        if fitting := list(allowed_by(replace(knapsack, least=0, full=False))):
            assert knapsack.most_utterances() == max(map(len, fitting)), knapsack
            assert are_few(knapsack, len(fitting)), knapsack
            assert not are_few(knapsack, len(fitting) - 1), knapsack


def test_a_budget_of_a_million_is_filled_exactly_or_shown_not_to_be():
    lengths = tuple(2 * Random(j).randint(400, 900) for j in range(1500))
    knapsack = Knapsack(lengths, 10**6, least=10**6, required=(7,))
    assert knapsack.allows(knapsack.some_extract())
    assert replace(knapsack, capacity=10**6 + 1, least=10**6 + 1).some_extract() is None
    with pytest.raises(packsum.InputError, match="too large to fill"):
        Knapsack((10**12, 10**12), 10**12 + 1, least=10**12 + 1).some_extract()


TINY = Problem(
    Knapsack((2, 0, 3, 4), 6, words=(1, 1, 1, 1), required=(2,)), Coverage.of_gains(np.arange(4))
)


@pytest.mark.parametrize(
    ("selection", "fault"),
    [((0,), "lacks the required utterance 2"), ((1, 2), "holds the excluded utterance 1")],
)
def test_an_extract_that_breaks_a_constraint_is_refused(selection, fault):
    with pytest.raises(SolverError, match=fault):
        solved(TINY, Claiming(Solution(selection)))
    with pytest.raises(packsum.InputError, match=fault):
        solved(TINY, SOLVERS["auto"], start=selection)
