"""The contract of every exact solver."""

import pytest

import packsum
from packsum.oracle.solvers import SOLVERS, auto
from tests.cases import MODES, document, hard_document, random_case

TRIALS = {"auto": 400, "cbc": 40, "cpsat": 60, "exhaustive": 60}


def assert_best(case, best):
    most = max(case.all_hits.values())
    assert best.status == "optimal", case
    assert case.all_hits[best.selection] == most, case
    assert best.score == best.bound == case.recall(best.selection), case
    for index in best.selection:
        assert case.hits([j for j in best.selection if j != index]) < most, case


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("solver", SOLVERS)
def test_equals_brute_force(solver, order, mode):
    for seed in range(TRIALS[solver]):
        case = random_case(seed, order, mode)
        assert_best(case, case.solve(solver=solver))


@pytest.mark.parametrize("mode", ["text", "utterance"])
def test_auto_is_exact_when_a_library_solves_the_remainder(monkeypatch, mode):
    handed_over = []
    hand_over = auto._hand_over
    monkeypatch.setattr(auto, "ROUNDS", [(3, 0)])
    monkeypatch.setattr(auto, "_hand_over", lambda *a: handed_over.append(hand_over(*a)))
    for seed in range(500):
        case = random_case(seed, 2, mode)
        assert_best(case, case.solve())
    assert len(handed_over) > 30


@pytest.mark.parametrize(("order", "mode"), [(1, "text"), (2, "text"), (2, "utterance")])
def test_auto_equals_cbc_beyond_the_reach_of_brute_force(order, mode):
    for seed in range(25):
        case = random_case(seed, order, mode, size=45, words=(6, 10, 25), longest=9)
        ours, theirs = case.solve(), case.solve(solver="cbc")
        assert (ours.status, ours.score) == (theirs.status, theirs.score), case
        assert ours.status == "optimal"


def test_auto_proves_a_knapsack_of_equal_utterances():
    texts = [" ".join(f"w{j}x{k}" for k in range(10)) for j in range(60)]
    best = packsum.solve(document(texts, texts), budget="155w")
    assert (best.status, best.score) == ("optimal", 149 / 599)


@pytest.mark.parametrize("solver", SOLVERS)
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


@pytest.mark.parametrize("solver", ["auto", "cbc", "cpsat"])
@pytest.mark.parametrize("time_limit", [1e-6, 0.03, 0.1, 0.3])
def test_a_bound_holds_at_any_time_limit(solver, time_limit):
    for meeting in packsum.load("sample", refs="extract"):
        optimum = packsum.solve(meeting, budget="15%w")
        cut_short = packsum.solve(meeting, budget="15%w", solver=solver, time_limit=time_limit)
        assert optimum.status == "optimal"
        assert cut_short.score <= optimum.score <= cut_short.bound <= 1
        assert (cut_short.status == "optimal") == (cut_short.score == cut_short.bound)
        assert cut_short.length <= cut_short.capacity


@pytest.mark.parametrize("solver", ["auto", "cbc", "cpsat"])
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
