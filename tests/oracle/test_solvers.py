"""The exact solvers against brute force and against each other."""

import pytest

import packsum
from packsum.oracle.lagrangian.relaxation import fits_in_integers
from packsum.oracle.optimize import optimize
from tests.cases import (
    FILLS,
    MODES,
    Case,
    LookingDeadline,
    document,
    hard_document,
    random_case,
    varied_case,
)
from tests.cases import WITHOUT_SUBSETS as AUTO
from tests.oracle.installed import INSTALLED

EXACT = [AUTO, *(each for each in INSTALLED.values() if each.exact and each.name != "auto")]
EVERY_EXACT_SOLVER = pytest.mark.parametrize("solver", EXACT, ids=lambda solver: solver.name)
TRIALS = {"auto": 400, "cbc": 40, "cpsat": 60, "subsets": 200, "exhaustive": 60}
TRIALS |= {"highs": 15, "scip": 15, "gurobi": 15}
WAYS = [(solver, None) for solver in EXACT]
WAYS += [(each, "charnes-cooper") for each in EXACT[1:] if "charnes-cooper" in each.methods]


def assert_best(case, best):
    if not case.all_scores:
        assert (best.status, best.score, best.bound, best.selection) == (
            "infeasible",
            None,
            None,
            (),
        )
        return
    most = max(case.all_scores.values())
    assert best.status == "optimal", case
    assert best.score == best.bound == case.all_scores[best.selection] == most, case
    for index in best.selection:
        assert case.all_scores.get(tuple(j for j in best.selection if j != index), -1) < most, case


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("order", [1, 2])
@EVERY_EXACT_SOLVER
def test_recall_equals_brute_force(solver, order, mode):
    for seed in range(TRIALS[solver.name]):
        case = random_case(seed, order, mode)
        assert_best(case, case.solve(solver=solver))


@pytest.mark.parametrize(("order", "mode"), [(1, "text"), (2, "text"), (2, "utterance")])
@EVERY_EXACT_SOLVER
def test_f_equals_brute_force(solver, order, mode):
    for seed in range(TRIALS[solver.name]):
        case = varied_case(seed, "f", order, mode, "none")
        budget = "none" if case.capacity == 99 else case.budget
        assert_best(case, case.solve(solver=solver, budget=budget))


@pytest.mark.parametrize("fill", FILLS)
@pytest.mark.parametrize(("solver", "method"), WAYS)
def test_wp_equals_brute_force(solver, method, fill):
    for seed in range(TRIALS[solver.name]):
        case = varied_case(seed, "wp", fill=fill)
        assert_best(case, case.solve(solver=solver, method=method))


@pytest.mark.parametrize("measure", ["r", "f", "wr"])
@EVERY_EXACT_SOLVER
def test_the_other_metrics_under_fill_rules(solver, measure):
    for seed in range(min(TRIALS[solver.name], 150)):
        case = varied_case(seed, measure)
        assert_best(case, case.solve(solver=solver))


@EVERY_EXACT_SOLVER
def test_f_where_references_are_too_short_for_a_bigram(solver):
    meeting = document(["a b c", "a", "b"], ["a b"], ["a"], ["b"], ["c"])
    best = packsum.solve(meeting, "rouge-2:f", budget="none", solver=solver)
    assert (best.selection, best.score, best.status) == ((1, 2), 2 / 5, "optimal")


@pytest.mark.parametrize("measure", ["wp", "f"])
def test_auto_is_exact_past_the_limits_of_its_compiled_methods(measure):
    solver = AUTO.tuned(table_cells=0, **{"sum_limit": -1} if measure == "f" else {})
    for seed in range(30):
        case = varied_case(seed, measure)
        assert_best(case, case.solve(solver=solver))


def test_weights_that_could_overflow_are_not_priced():
    coverage = random_case(0).problem().objective
    assert fits_in_integers(coverage)
    assert not fits_in_integers(coverage._replace(level_weight=coverage.level_weight * 2**40))


@pytest.mark.parametrize(("measure", "order"), [("wp", 1), ("f", 1), ("f", 2)])
def test_ratios_agree_beyond_the_reach_of_brute_force(measure, order):
    others = [{"solver": "cpsat"}] + [{"method": "charnes-cooper"}] * (measure == "wp")
    for seed in range(12):
        fill = None if measure == "wp" else "none"
        case = varied_case(seed, measure, order, fill=fill, size=36, words=(10, 25), longest=9)
        ours = case.solve(solver=AUTO)
        for theirs in (case.solve(**options) for options in others):
            assert (ours.status, ours.score) == (theirs.status, theirs.score), case


@pytest.mark.parametrize("mode", ["text", "utterance"])
def test_auto_is_exact_when_a_library_solves_the_remainder(mode):
    solver, handed_over = AUTO.tuned(rounds=((2, 0),), uses_simplex=False, search_turn=0), 0
    for seed in range(800):
        case = random_case(seed, 2, mode)
        assert_best(case, best := case.solve(solver=solver))
        handed_over += best.model is not None
    assert handed_over > 30


@pytest.mark.parametrize(("order", "mode"), [(1, "text"), (2, "text"), (2, "utterance")])
def test_auto_equals_cbc_beyond_the_reach_of_brute_force(order, mode):
    for seed in range(25):
        case = random_case(seed, order, mode, size=45, words=(6, 10, 25), longest=9)
        ours, theirs = case.solve(solver=AUTO), case.solve(solver="cbc")
        assert (ours.status, ours.score) == (theirs.status, theirs.score), case
        assert ours.status == "optimal"


def test_auto_proves_a_knapsack_of_equal_utterances():
    texts = [" ".join(f"w{j}x{k}" for k in range(10)) for j in range(60)]
    best = packsum.solve(document(texts, texts), budget="155w", solver=AUTO)
    assert (best.status, best.score) == ("optimal", 149 / 599)


@EVERY_EXACT_SOLVER
class TestEverySolver:
    def test_a_seam_counts_only_between_neighbours_in_the_extract(self, solver):
        meeting = document(["a b", "x y", "c d"], ["a b c d"], ["x y"])
        best = packsum.solve(meeting, budget="3u", solver=solver)
        assert best.score == 3 / 4  # All three would break the seam "b c".
        assert packsum.solve(meeting, budget="3u", solver=solver, ngrams="utterance").score == 3 / 4

    def test_one_word_utterances_chain(self, solver):
        best = packsum.solve(
            document(["a", "?", "z", "b", "c"], ["a b c"]), budget="9w", solver=solver
        )
        assert (best.selection, best.score, best.text) == ((0, 3, 4), 1, "a\nb\nc")

    @pytest.mark.parametrize(
        ("texts", "reference"), [(["a b c"], "a b"), (["x y"], "a b"), (["a b"], "a")]
    )
    def test_an_optimum_of_zero_is_the_empty_extract(self, solver, texts, reference):
        best = packsum.solve(document(texts, [reference]), budget="2w", solver=solver)
        assert (best.selection, best.score, best.bound, best.status) == ((), 0, 0, "optimal")

    def test_a_budget_beyond_the_document(self, solver):
        meeting = document(["a b", "z", "c"], ["a b c"])
        assert packsum.solve(meeting, budget="999999999999999w", solver=solver).selection == (0, 2)


@pytest.mark.parametrize("solver", [AUTO, "cbc", "cpsat", "highs", "scip"])
@pytest.mark.parametrize("time_limit", [1e-6, 0.03, 0.1, 0.3])
def test_a_bound_holds_at_any_time_limit(solver, time_limit):
    meetings = packsum.load("sample", refs="extract")
    for meeting, metric in zip(meetings, ["rouge-2", "rouge-2:f", "wp"], strict=True):
        optimum = packsum.solve(meeting, metric, budget="15%w")
        options = {"budget": "15%w", "solver": solver, "time_limit": time_limit}
        cut_short = packsum.solve(meeting, metric, **options)
        assert optimum.status == "optimal"
        assert cut_short.score <= optimum.score <= cut_short.bound
        assert (cut_short.status == "optimal") == (cut_short.score == cut_short.bound)
        assert cut_short.length <= cut_short.capacity


@pytest.mark.parametrize("solver", [AUTO, "cbc", "cpsat", "highs", "scip"])
def test_a_time_limit_is_reported(solver, caplog):
    best = packsum.solve(hard_document(), budget="700w", solver=solver, time_limit=0.3)
    assert best.status == "feasible"
    assert best.score < best.bound
    assert "hard: not proven within the time limit of 0.3 s" in caplog.text


def test_exhaustive_proves_nothing_when_cut_short():
    meeting = document([f"w{j} w{j + 1}" for j in range(18)], ["w1 w2 w3"])
    best = packsum.solve(meeting, budget="18u", solver="exhaustive", time_limit=1e-6)
    assert (best.status, best.bound) == ("feasible", 1)


def test_exhaustive_refuses_a_large_document():
    with pytest.raises(packsum.InputError, match=r"'birdsong'.*too many.*'auto'"):
        packsum.solve(packsum.load("sample")[0], budget="100w", solver="exhaustive")


@pytest.mark.parametrize("measure", ["r", "f"])
def test_wherever_the_clock_stops_auto_its_bound_holds_and_a_proof_is_the_same(measure):
    for seed in range(120):
        case = varied_case(seed, measure, fill="none", size=30, words=(4, 8))
        whole = optimize(case.problem(), AUTO, LookingDeadline(10**5))
        for allowed in (1, 2, 3, 5, 8, 13, 21):
            stopped = optimize(case.problem(), AUTO, LookingDeadline(allowed))
            assert stopped.value <= whole.value <= stopped.bound, case
            assert stopped.status == "feasible" or stopped.selection == whole.selection, case


def test_charnes_cooper_refuses_numbers_that_cbc_cannot_tell_apart():
    case = Case(["a"] * 150, [["a"]], 1, "text", 150, "w", "wp", "none", (9999, 10000) * 75)
    assert case.solve(solver=AUTO).score == 5000
    with pytest.raises(packsum.InputError, match="too many utterances or links"):
        case.solve(method="charnes-cooper")


def test_a_start_that_is_already_the_best_does_not_depend_on_the_clock():
    case = Case(["a a", "a a", "a"], [["a"]], 1, "text", 5, "w", "wp", "20%", (2, 1, 2))
    assert case.solve(solver=AUTO).selection == case.solve(solver=AUTO, time_limit=1e-9).selection
