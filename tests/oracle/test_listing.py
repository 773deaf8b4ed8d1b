"""What the Lagrangian search proves beyond ROUGE-1 and ROUGE-2, against brute force."""

from dataclasses import replace

import pytest

import packsum
from packsum.oracle.lagrangian import listing
from packsum.oracle.optimize import optimize
from packsum.oracle.params import Settings
from packsum.problem import Top
from tests import brute_force
from tests.cases import BRIEF_GENETIC, WITHOUT_SUBSETS, LookingDeadline, task, varied_case
from tests.oracle.test_subsets import BOTH_F, assert_ranked

SEEDS = range(30)
# With so few steps and so little work at a time, it branches and starts again on small problems.
BRANCHING = WITHOUT_SUBSETS.tuned(listing_try=(1, 1), most_extracts=0)
LISTED = [
    BOTH_F,
    "0.25*rouge-1:f+1.5*rouge-2:f",
    "rouge-1:f+rouge-2:f+rouge-lsum:f",
    "rouge-1:r+rouge-lsum:r",
    "rouge-1:r",
    "rouge-2:r",
    "rouge-2:f",
    *(f"rouge-{kind}:{measure}" for kind in ("lsum", "su4", "3", "4") for measure in "rf"),
]


def case_of(seed, **shape):
    """Every other case has only utterances that no gram can jump over."""
    case = varied_case(seed, "f", fill="none", **{"size": 8, "longest": 7, **shape})
    if seed % 2:
        return case
    pairs = zip(case.texts, reversed(case.texts), strict=True)
    texts = [f"{text} w0 w1 w1 {other} w0".split()[: 5 + seed % 3] for text, other in pairs]
    texts = [" ".join(["w1"] * (5 - len(words)) + words) for words in texts]
    return replace(case, texts=texts, capacity=case.capacity * (2 if case.unit == "w" else 1))


@pytest.fixture
def listings(monkeypatch):
    started, start = [], listing._Listing.__init__
    monkeypatch.setattr(listing._Listing, "__init__", lambda *a: started.append(start(*a)))
    return started


@pytest.mark.parametrize("metric", LISTED)
def test_listed_rankings_equal_brute_force(metric, listings):
    for seed in SEEDS[:12]:
        assert_ranked(case_of(seed, size=7), metric, BRANCHING.tuned(most_extracts=10**6))
    assert listings


@pytest.mark.parametrize("metric", [BOTH_F, "rouge-lsum:f", "rouge-su4:r"])
def test_against_the_best_reference(metric):
    for seed in SEEDS[:8]:
        solver = BRANCHING.tuned(most_extracts=10**6)
        assert_ranked(case_of(seed, size=7), metric, solver, multi_ref="best")


@pytest.mark.parametrize("metric", [BOTH_F, "rouge-su4:f", "rouge-lsum:f"])
def test_a_listing_that_is_cut_short_keeps_a_valid_bound(metric):
    unproven = 0
    for seed in SEEDS:
        case = case_of(seed)
        scores, stated = case.exact_scores(metric), task(case.document, metric, case.budget)
        settings = Settings(top=Top(2) if seed % 3 == 0 else None)
        found = optimize(stated.problem, BRANCHING, LookingDeadline(seed), settings)
        assert stated.factor * found.value == scores[found.selection], case
        assert found.bound is None or stated.factor * found.bound >= max(scores.values()), case
        unproven += found.status != "optimal"
    assert unproven


@pytest.mark.parametrize("kind", ["lsum", "su4", "3", "4"])
def test_the_coverage_is_the_hits_or_bounds_them(kind):
    exact = 0
    for seed in SEEDS:
        case = replace(case_of(seed, size=7), capacity=99, unit="u")
        stated = task(case.document, f"rouge-{kind}:r", case.budget)
        objective, factor = stated.problem.objective, stated.factor
        relaxed = objective.relaxed() if hasattr(objective, "relaxed") else None
        exact += not relaxed
        for selection, score in case.exact_scores(f"rouge-{kind}:r").items():
            assert factor * objective.value(selection) == score, case
            assert not relaxed or relaxed.factor * relaxed.objective.value(selection) >= score, case
    assert {"lsum": exact == len(SEEDS), "su4": exact < len(SEEDS)}.get(kind, exact >= 15)


@pytest.mark.parametrize("measure", ["r", "f"])
@pytest.mark.parametrize(
    ("solver", "seeds"),
    [
        (WITHOUT_SUBSETS, 60),
        (WITHOUT_SUBSETS.tuned(uses_simplex=False), 60),
        ("subsets", 30),
        *((library, 6) for library in ("cbc", "cpsat", "highs", "scip")),
    ],
    ids=lambda value: getattr(value, "name", str(value)),
)
def test_every_exact_solver_proves_lsum(solver, seeds, measure):
    metric = f"rouge-lsum:{measure}"
    for seed in range(seeds):
        case = varied_case(seed, measure, size=9, longest=6, fill=None if seed % 3 else "none")
        scores, best = case.exact_scores(metric), case.solve(metric=metric, solver=solver)
        assert best.status == ("optimal" if scores else "infeasible"), case
        assert not scores or best.score == float(max(scores.values())), case


def test_a_word_counts_in_lsum_only_as_often_as_the_extract_has_it():
    """Both reference sentences match the first utterance's one `a`."""
    references = [["a b", "a c"]]
    case = replace(case_of(1), texts=["a", "b c", "a a"], references=references, capacity=1)
    assert brute_force.rouge("lsum", "r", ["a"], references) == 0.25
    best = case.solve(metric="rouge-lsum:r", budget="1w", solver=WITHOUT_SUBSETS)
    assert (best.score, best.status) == (0.25, "optimal")


@pytest.mark.parametrize("metric", ["rouge-lsum:r", "rouge-lsum:f", "rouge-3:r"])
def test_the_genetic_algorithm_finds_small_optima(metric):
    for seed in SEEDS[:6]:
        case = replace(case_of(seed, size=6), fill="full")
        found = case.solve(metric=metric, solver=BRIEF_GENETIC)
        assert found.score == float(max(case.exact_scores(metric).values())), case


def test_a_weighted_sum_names_its_weights():
    best = packsum.solve(packsum.load("sample")[0], " 0.50 * ROUGE-1:f + 1*rouge-2:f", budget="2u")
    assert best.signature.startswith("0.5*rouge-1:f+rouge-2:f|")


@pytest.mark.parametrize("weight", ["0", "-1", "", "x", "1e3", "0,5", "0.00001", "2*3"])
def test_a_bad_weight_is_refused(weight):
    with pytest.raises(packsum.InputError, match="weight"):
        packsum.solve(packsum.load("sample")[0], f"{weight}*rouge-1:f+rouge-2:f", budget="2u")
