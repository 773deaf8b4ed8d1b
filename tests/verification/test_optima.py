"""It confirms exactly the optima that brute force finds."""

from fractions import Fraction
from functools import partial
from random import Random

import pytest

import packsum
from packsum.api import verify
from packsum.knapsack import Knapsack
from packsum.oracle.mip.backends import backend_of
from packsum.oracle.mip.program import run_program
from packsum.oracle.mip.ratio_sums import maximize_sum
from packsum.oracle.params import Params
from packsum.pipeline.goal import Goal
from packsum.problem import Reason, Solution
from packsum.runtime import interrupts
from packsum.runtime.deadline import Deadline
from packsum.verification import proving
from packsum.verification.proving import Prover
from tests.cases import document, hard_document, varied_case

DEFAULT = "rouge-1:f+rouge-2:f"
N_GRAMS = [DEFAULT, "rouge-2:r", "rouge-2:f", "rouge-3:f", "rouge-4:r", "rouge-1:f+rouge-2:r"]
N_GRAMS += ["0.3*rouge-2:f+1.0007*rouge-3:f+rouge-4:f", "wp+rouge-1:f", "wr", "wp"]
OTHERS = ["rouge-l:f", "rouge-l:r", "rouge-lsum:f", "rouge-su4:f", "rouge-su4:r"]
OTHERS += [f"{DEFAULT}+rouge-l:f", "rouge-su4:f+rouge-lsum:f", "0.0001*rouge-1:r+rouge-lsum:r"]


def line_of(text, goal, selection, score, bound=None, status="optimal"):
    bound = score if status == "optimal" else bound
    numbers = {"score": score, "bound": bound}
    return {
        "id": text.id,
        "selection": list(selection),
        "status": status,
        "signature": str(goal.signature(text)),
        **{name: None if value is None else float(value) for name, value in numbers.items()},
    }


def checks_of(text, lines, **options):
    checks = []
    verify(text, lines, each=checks.append, jobs=1, progress=False, **options)
    return checks


def hold_to_brute_force(metric, seed, solver, method=None):
    rng = Random(f"{metric} {seed}")
    mode = rng.choice(["text", "text", "utterance"]) if metric in N_GRAMS else "text"
    case = varied_case(seed, "wp" if "w" in metric else "f", mode=mode)
    multi_ref = rng.choice(["pooled", "pooled", "best"])
    if method == "table":
        case, multi_ref = varied_case(seed, "f", fill=rng.choice(["none", "60%", "100%"])), "best"
    goal = Goal.parse(metric, case.budget, fill=case.fill, ngrams=mode, multi_ref=multi_ref)
    line, scores = partial(line_of, case.document, goal), case.exact_scores(metric, multi_ref)
    claims = [(line((), None, status="infeasible"), not scores)]
    if scores:
        best, *lower = sorted(set(scores.values()), reverse=True)
        for value in best, *lower[:1]:
            chosen = rng.choice([each for each in scores if scores[each] == value])
            claims.append((line(chosen, value), value == best))
        worst = min(scores, key=scores.get)
        claims.append((line(worst, scores[worst], best, "feasible"), True))
        if lower:
            claims.append(
                (line(worst, scores[worst], best - Fraction(1, 10**8), "feasible"), False)
            )
    checks = checks_of(case.document, [each for each, _ in claims], solver=solver)
    for (claim, is_true), check in zip(claims, checks, strict=True):
        assert check.verdict == ("confirmed" if is_true else "refuted"), (seed, claim, check)
        if claim["status"] != "infeasible":
            assert check.method == (method or solver), (seed, claim)
        if not is_true:
            assert check.better_score == float(scores[check.better])
            assert claim["bound"] is None or check.better_score > claim["bound"]


@pytest.mark.parametrize("metric", N_GRAMS + OTHERS)
def test_confirms_exactly_the_true_claims(metric):
    hold_to_brute_force(metric, 0, "highs")


@pytest.mark.slow
@pytest.mark.parametrize("metric", N_GRAMS + OTHERS)
def test_every_solver_confirms_exactly_the_true_claims(metric):
    for seed, solver in enumerate(["highs", "scip", "cpsat"] * 3 + ["cbc"], 1):
        hold_to_brute_force(metric, seed, solver)


@pytest.mark.parametrize("metric", ["rouge-l:f", "rouge-l:r"])
def test_the_lcs_table_confirms_exactly_the_true_claims(metric, monkeypatch):
    monkeypatch.setattr(proving, "find_better", lambda *_: Solution(reason=Reason.TOO_LARGE))
    for seed in range(15):
        hold_to_brute_force(metric, seed, "highs", "table")


@pytest.mark.parametrize("metric", [DEFAULT, "rouge-lsum:f+0.5*rouge-2:r"])
def test_general_solvers_maximize_a_sum(metric):
    for seed in range(4):
        case = varied_case(seed, "f", fill="none")
        problem = case.problem()._replace(objective=_objective(case, metric))
        run = partial(run_program, backend=backend_of("highs"), params=Params())
        with interrupts.held_back():
            parts = problem.objective.summands()
            found = maximize_sum(problem.tightened(), parts, partial(run, deadline=Deadline(60)))
        scores = case.exact_scores(metric)
        assert scores[found.selection] == found.bound == max(scores.values())


def _objective(case, metric):
    goal = Goal.parse(metric, case.budget)
    return goal.state(goal.tokenize(case.document)).problem.objective


def test_thousands_of_ties_are_cut_off_at_once():
    text = document(["a b c x", "d e y"] * 40, ["a b c d e f g"])
    goal = Goal.parse(DEFAULT, "none")
    [check] = checks_of(text, [line_of(text, goal, (0, 1), Fraction(5, 7) + Fraction(1, 2))])
    assert (check.verdict, check.method) == ("confirmed", "highs")


def test_one_hit_short_of_thousands_is_refuted():
    words = [f"w{number}" for number in range(3000)]
    common = " ".join(words[:-2])
    text = document([f"{common} x y", f"{common} x {words[-1]}", *["z"] * 30], [" ".join(words)])
    goal = Goal.parse(DEFAULT, "none")
    score = Fraction(2998, 3000) + Fraction(2997, 2999)
    [check] = checks_of(text, [line_of(text, goal, (0,), score)])
    assert (check.verdict, check.better) == ("refuted", (1,))


@pytest.mark.parametrize(
    "answer",
    [Solution(), Solution(bound=1), Solution(bound=-1), Solution(reason=Reason.TOO_LARGE)],
)
def test_a_solver_with_no_proof_confirms_nothing(answer, monkeypatch):
    monkeypatch.setattr(proving, "backend_of", lambda _: lambda *_: answer)
    goal = Goal.parse(DEFAULT, "none")
    many, few = (document(["a b"] + ["z"] * count, ["a b"]) for count in (30, 3))
    assert checks_of(many, [line_of(many, goal, (0,), 2)])[0].verdict == "undecided"
    true, false = checks_of(few, [line_of(few, goal, (0,), 2), line_of(few, goal, (1,), 0)])
    assert (true.verdict, true.method) == ("confirmed", "enumeration")
    assert (false.verdict, false.method) == ("refuted", "enumeration")


def test_the_time_limit_leaves_a_line_undecided():
    text, goal = hard_document(), Goal.parse("rouge-2", "700w")
    claim = line_of(text, goal, (), 0, 0.99, "feasible")
    [check] = checks_of(text, [claim], time_limit=1e-6)
    assert check.verdict == "undecided"
    assert "time limit" in check.reason


def test_a_metric_with_no_program_is_enumerated_or_undecided():
    search = partial(Prover("highs", 60).better_extract, score=sum, sums=None, known=())
    assert search(Knapsack((1,) * 5, 2), threshold=7) == ("enumeration", None, None)
    assert search(Knapsack((1,) * 5, 2), threshold=6).counterexample == (3, 4)
    assert "too many extracts" in search(Knapsack((1,) * 50, 25), threshold=10**6).doubt


@pytest.mark.parametrize(
    ("knapsack", "extract"),
    [
        (Knapsack((4, 4, 6), 9, least=9), None),
        (Knapsack((4, 3, 6), 9, least=9), (1, 2)),
        (Knapsack((4, 6), 9, required=(0, 1)), None),
        (Knapsack((10, 12), 9, least=1), None),
    ],
)
def test_whether_there_is_any_extract(knapsack, extract):
    assert Prover("highs", 60).any_extract(knapsack)[1:] == (extract, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "budget", "count"), [("news", "3u", 20), ("pubmed", "7u", 3), ("pubmed", "none", 3)]
)
def test_on_real_documents_greedy_is_refuted_just_where_it_falls_short(
    real_data, name, budget, count
):
    documents = packsum.load(real_data(f"{name}-100.jsonl"))[:count]
    best, greedy = (
        list(packsum.label(documents, budget=budget, solver=each, jobs=1))
        for each in ("auto", "greedy")
    )
    assert verify(documents, best, jobs=1).confirmed == count
    relabelled = [line | {"status": "optimal", "bound": line["score"]} for line in greedy]
    short = [a["id"] for a, b in zip(best, greedy, strict=True) if a["score"] > b["score"]]
    failures = verify(documents, relabelled, jobs=1).failures
    assert short
    assert [(each.id, each.verdict) for each in failures] == [(each, "refuted") for each in short]
