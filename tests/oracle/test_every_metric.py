"""The oracle for the metrics that no one program states, and for the best reference."""

import pytest

import packsum
from tests import brute_force
from tests.cases import WITHOUT_SUBSETS, document, task, varied_case

BOUNDED = ["3", "4", "su4", "l", "lsum"]
AS_IF_LARGE = WITHOUT_SUBSETS.tuned(most_extracts=0, lcs_cells=0)


def scores_of(case, kind, measure, mode="text", multi_ref="pooled"):
    return {
        each: brute_force.rouge(
            kind, measure, case.sentences(each), case.references, mode, multi_ref
        )
        for each in case.all_scores
    }


@pytest.mark.parametrize("multi_ref", ["pooled", "best"])
@pytest.mark.parametrize("measure", ["r", "f"])
@pytest.mark.parametrize("kind", ["1", "2", *BOUNDED])
def test_a_small_search_is_exact(kind, measure, multi_ref):
    for seed in range(24):
        case = varied_case(seed, measure, size=7, fill=None if seed % 4 == 0 else "none")
        mode = "utterance" if kind.isdigit() and seed % 3 == 0 else "text"
        scores = scores_of(case, kind, measure, mode, multi_ref)
        settings = {"metric": f"rouge-{kind}:{measure}", "ngrams": mode, "multi_ref": multi_ref}
        best, greedy = case.solve(**settings), case.solve(**settings, solver="greedy")
        if not scores:
            assert best.status == greedy.status == "infeasible"
            continue
        assert best.status == "optimal", case
        assert best.score == scores[best.selection] == max(scores.values()), case
        assert (greedy.score, greedy.bound) == (scores[greedy.selection], None), case
        for index in best.selection:
            assert scores.get(tuple(j for j in best.selection if j != index), -1) < best.score


@pytest.mark.parametrize("measure", ["r", "f"])
@pytest.mark.parametrize("kind", BOUNDED)
def test_the_relaxation_bounds_every_extract_and_a_large_search_is_honest(kind, measure):
    metric, unproven = f"rouge-{kind}:{measure}", 0
    for seed in range(30):
        case = varied_case(seed, measure, size=7, fill="none")
        scores = scores_of(case, kind, measure)
        objective = task(case.document, metric, case.budget).problem.objective
        if relaxation := getattr(objective, "relaxation", None):
            for selection, score in scores.items():
                assert float(relaxation.factor * relaxation.objective.value(selection)) >= score, (
                    case
                )
        found = case.solve(metric=metric, solver=AS_IF_LARGE)
        assert found.score == scores[found.selection], case
        assert max(scores.values()) <= found.bound <= 1, case
        assert (found.status == "optimal") == (found.score == found.bound)
        unproven += found.status == "feasible"
    assert unproven or kind != "l"


def test_a_small_search_that_is_cut_short_keeps_a_valid_bound():
    meeting = packsum.load("sample")[0]
    whole = packsum.solve(meeting, "rouge-l", budget="2u")
    stopped = packsum.solve(meeting, "rouge-l", budget="2u", time_limit=1e-6)
    assert (whole.status, stopped.status) == ("optimal", "feasible")
    assert stopped.score < whole.score <= stopped.bound


def test_stemming_reaches_the_oracle():
    meeting = document(["documents implementing", "the document"], ["document implements"])
    assert packsum.solve(meeting, budget="2w").score == 0
    best = packsum.solve(meeting, budget="2w", stemmer="porter")
    assert (best.selection, best.score) == ((0,), 1)
    assert "stem:porter" in best.signature


def test_an_utterance_with_no_ascii_token_is_never_selected_under_that_tokenizer():
    meeting = document(["a", "会议", "b"], ["a b"])
    assert packsum.solve(meeting, budget="9w", tokenizer="ascii", fill="full").selection == (0, 2)


@pytest.mark.parametrize("solver", ["cbc", "cpsat"])
def test_a_solver_that_cannot_take_the_metric_says_so(solver):
    with pytest.raises(packsum.InputError, match="cannot take this metric"):
        packsum.solve(packsum.load("sample")[0], "rouge-l", budget="2u", solver=solver)


@pytest.mark.parametrize("solver", ["highs", "scip", "cpsat", "cbc"])
def test_a_general_solver_takes_a_sum_of_f(solver):
    for seed in range(3):
        case, metric = varied_case(seed, "f"), "rouge-1:f+rouge-2:f"
        best, scores = case.solve(metric=metric, solver=solver), case.exact_scores(metric)
        assert best.score == best.bound == (float(max(scores.values())) if scores else None), case


def test_a_large_search_is_no_worse_than_greedy():
    meeting = packsum.load("sample:kettle")[0]
    found, greedy = (
        packsum.solve(meeting, "rouge-l", budget="60w", solver=solver)
        for solver in (AS_IF_LARGE, "greedy")
    )
    assert greedy.score <= found.score < found.bound


@pytest.mark.parametrize("measure", ["r", "f"])
def test_a_relaxation_that_could_overflow_is_not_searched(measure):
    solver = AS_IF_LARGE.tuned(sum_limit=-1, rounds=None)  # A search would fail on these rounds.
    for seed in range(10):
        case = varied_case(seed, measure, size=7, fill="none")
        found = case.solve(metric=f"rouge-l:{measure}", solver=solver)
        assert found.score <= max(scores_of(case, "l", measure).values()) <= found.bound, case
