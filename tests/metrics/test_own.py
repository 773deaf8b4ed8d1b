"""Concepts, facility location and functions as metrics."""

import itertools
import math
import threading
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy import sparse

import packsum
from packsum import Concepts, Document, FacilityLocation, InputError, Utterance
from packsum.metrics import distinctly_named, parse_metric, remembered
from packsum.metrics.scoring import Scoring
from packsum.text.tokenized import TokenizedDocument
from tests.metrics.own_cases import concept_score, facility_score, fitting, random_document

EXACT = ("auto", "exhaustive", "subsets")
THREE = Document("m7", ["a b", "c", "d e"])


def score(metric, selection, document=THREE):
    return parse_metric(metric, Scoring()).scorer(TokenizedDocument(document)).score(selection)


def assert_refused(metric, cause, document=THREE, **options):
    with pytest.raises(InputError, match=cause) as refusal:
        packsum.solve(document, metric, budget="2u", **options)
    assert str(refusal.value).count("'m7'") == 1
    assert "\n" not in str(refusal.value)


def assert_optimal(document, metric, words, value):
    optimum = max(map(value, fitting(document, words)))
    for solver in EXACT:
        best = packsum.solve(document, metric, budget=f"{words}w", solver=solver)
        assert (best.status, best.score, best.bound) == ("optimal", *[float(optimum)] * 2)
        assert value(best.selection) == optimum


@pytest.mark.parametrize("seed", range(12))
def test_optima_are_those_of_brute_force(seed):
    rng = Random(seed)
    document, words = random_document(rng), rng.randint(1, 9)
    assert_optimal(document, "concepts", words, lambda s: concept_score(document, s))
    draws = np.random.default_rng(seed)
    rows, weights = draws.random((3, len(document.utterances)), np.float32), draws.random(3)
    plain, weighted = FacilityLocation(lambda _: rows), FacilityLocation(lambda _: (rows, weights))
    assert_optimal(document, plain, words, lambda s: facility_score(rows, [1, 1, 1], s))
    assert_optimal(document, weighted, words, lambda s: facility_score(rows, weights, s))


def test_concepts_in_a_sum():
    for seed in range(6):
        document = random_document(Random(seed))

        def value(selection, document=document):
            return concept_score(document, selection) / 2 + score("rouge-2:f", selection, document)

        assert_optimal(document, "0.5*concepts+rouge-2:f", 6, value)


@pytest.mark.parametrize("seed", range(18))
def test_a_function_may_have_any_values(seed, brief_evolution):
    rng = Random(seed)
    document, words = random_document(rng), rng.randint(1, 9)
    low, high = [(-9, 9), (-9, -1), (-2, 0)][seed % 3]
    table = {each: rng.randint(low, high) / 4 for each in fitting(document, 99)}

    def metric(_, selection):
        return table[selection]

    assert_optimal(document, metric, words, table.get)
    for solver in "greedy", "genetic":
        found = packsum.solve(document, metric, budget=f"{words}w", solver=solver)
        assert found.selection in fitting(document, words)
        assert (found.score, found.bound) == (table[found.selection], None)

    def is_unpadded(extract):
        return all(table[tuple(k for k in extract if k != j)] < table[extract] for j in extract)

    allowed = fitting(document, words)
    listed = [table[each] for each in allowed if table[each] > table[()] and is_unpadded(each)]
    (line,) = packsum.label([document], metric, budget=f"{words}w", top=3, jobs=1)
    assert [each["score"] for each in line["top"]] == (sorted(listed)[::-1][:3] or [table[()]])

    count = min(2, len(document.utterances))
    filled = packsum.solve(document, metric, budget="2u", fill="full")
    assert filled.score == filled.bound == max(v for s, v in table.items() if len(s) == count)


def test_a_function_with_too_many_extracts_has_no_bound():
    document = random_document(Random(0), size=60)
    best = packsum.solve(document, lambda _, s: -abs(sum(s) - 300), budget="20u", time_limit=0.3)
    assert (best.status, best.bound) == ("feasible", None)
    assert best.score == -abs(sum(best.selection) - 300) > -300


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        ([["x", "x"], None, {"x", ("y", 1)}], Fraction(1, 2)),
        (([["x"], [], ["y"]], {"x": 0.1, "unheld": 0.2}), Fraction(1, 13)),
        ([{"x": np.float32(0.5)}, {}, {"x": Decimal("0.5"), "y": Fraction(1, 3)}], Fraction(3, 5)),
        ((iter(each) for each in ["x", "y", "z"]), Fraction(1, 3)),
        (list(np.array([[1, 2], [2, 3], [3, 4]])), Fraction(1, 2)),
    ],
)
def test_what_a_function_of_concepts_may_return(returned, expected):
    assert score(Concepts(lambda _: returned), (0,)) == expected


def test_what_a_function_of_similarities_may_return():
    rows = [[0.1, 1 + 1e-7, 0], [0.2, 0.5, -1e-8]]
    for given in rows, tuple(rows), sparse.csr_array(rows), (rows, [2, 2]):
        metric = FacilityLocation(lambda _, given=given: given)
        assert [score(metric, (j,)) for j in range(3)] == [Fraction(3, 20), Fraction(3, 4), 0]
    tiny = FacilityLocation(lambda _: [[1, 0, 0], [5e-324, 0, 0]])
    assert score(tiny, (0,)) == (1 + Fraction(5, 10**324)) / 2


@pytest.mark.parametrize("weight", [-1, math.inf, math.nan, "2", None, True, 10**400, 1j])
def test_a_bad_weight(weight):
    document = Document("m7", [Utterance("a", concepts=("x",))], concept_weights={"x": weight})
    assert_refused("concepts", "'x' weighs .* must be a finite number", document)


def _raises(*_):
    raise KeyError("two\nlines")


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        ("concepts", 'no utterance has "concepts"'),
        (Concepts(_raises), "concepts-_raises raised KeyError"),
        (Concepts(lambda d: (1 / 0 for _ in d.texts)), "raised ZeroDivisionError"),
        (Concepts(lambda _: None), "returned None"),
        (Concepts(lambda _: [["x"]]), "for 1 utterances, not 3"),
        (Concepts(lambda d: d.texts), "utterance 0 has the concepts 'a b'"),
        (Concepts(lambda _: [[["x"]]] * 3), "utterance 0 has the concepts"),
        (Concepts(lambda _: [[]] * 3), "no concepts"),
        (Concepts(lambda _: [{"x": 0}] * 3), "weigh 0"),
        (Concepts(lambda _: [{"x": 1}, {"x": 2}, {}]), "two weights"),
        (FacilityLocation(_raises), "raised KeyError"),
        (FacilityLocation(lambda _: np.ones((3, 2))), r"shape \(3, 2\)"),
        (FacilityLocation(lambda _: np.ones(3)), "shape"),
        (FacilityLocation(lambda _: np.ones((0, 3))), "shape"),
        (FacilityLocation(lambda _: [[1], [1, 1]]), "no array of numbers"),
        (FacilityLocation(lambda _: [["1"] * 3]), "no array of numbers"),
        (FacilityLocation(lambda _: [[0, 0, math.nan]]), "NaN"),
        (FacilityLocation(lambda _: [[0, 0, 1.01]]), "is 1.01"),
        (FacilityLocation(lambda _: [[0, 0, -0.2]]), "is -0.2"),
        (FacilityLocation(lambda _: ([[1, 1, 1]], [-1])), "negative"),
        (FacilityLocation(lambda _: ([[1, 1, 1]], [1, 1])), "for 1 targets"),
        (FacilityLocation(lambda _: np.broadcast_to(0.5, (10**10, 3))), "limit"),
        (_raises, "raised KeyError"),
        (lambda _, s: 1 / len(s), "the empty selection.* ZeroDivisionError"),
        (lambda *_: math.nan, "returned nan"),
        (lambda *_: "1", "returned '1'"),
        (lambda *_: None, "returned None"),
    ],
)
def test_bad_input(metric, cause):
    assert_refused(metric, cause)


@pytest.mark.parametrize("solver", [*EXACT, "greedy", "genetic"])
def test_a_function_that_changes_its_mind(solver, brief_evolution):
    calls = itertools.count()
    assert_refused(lambda *_: next(calls), "deterministic", solver=solver)


def test_names():
    first, second = (lambda *_: 0), (lambda *_: 1)
    given = [first, second, first, Concepts(first), Concepts(second, name="concepts"), "wp"]
    names = [parse_metric(each, Scoring()).name for each in distinctly_named(given)]
    assert names == ["lambda", "lambda-2", "lambda", "concepts-lambda", "concepts-2", "wp"]
    for name in "a|b", "a\nb", "", 3:
        with pytest.raises(InputError, match="name"):
            FacilityLocation(first, name)
    with pytest.raises(InputError, match="takes a function"):
        Concepts([["x"]])


@dataclass
class Counting:
    """As a dataclass it has no hash."""

    weight: float = 1
    calls: int = 0

    def __call__(self, document):
        self.calls += 1
        if document.id == "bad":
            raise ValueError("bad")
        return [[self.weight / 4] * len(document.utterances), [0.1] * len(document.utterances)]

    def concepts(self, document):
        return [{j: self(document)[0][0] if j == 0 else 1} for j in range(len(document.texts))]


@pytest.mark.parametrize("make", [FacilityLocation, lambda own: Concepts(own.concepts)])
def test_labels_go_on_only_while_the_function_gives_the_same(make, tmp_path):
    own, out = Counting(), tmp_path / "out.jsonl"
    documents = [THREE, replace(THREE, id="bad"), replace(THREE, id="z")]

    def label():
        return packsum.label(documents, make(own), budget="1u", out=out, skip_bad=True, jobs=1)

    assert ["error" in line for line in label()] == [False, True, False]
    assert own.calls == 3
    whole = out.read_bytes()
    out.write_bytes(b"".join(whole.splitlines(keepends=True)[:2]))
    assert label().resumed == 2
    own.weight = 2
    with pytest.raises(InputError, match="cannot go on"):
        label()
    assert out.read_bytes() == whole


def test_labels_of_an_arbitrary_function_never_go_on(tmp_path):
    out, lock = tmp_path / "out.jsonl", threading.Lock()

    def metric(_, selection):
        with lock:  # It cannot be pickled.
            return sum(selection)

    assert [line["selection"] for line in packsum.label([THREE], metric, budget="1u", out=out)] == [
        [2]
    ]
    before = out.read_bytes()
    with pytest.raises(InputError, match="cannot go on"):
        packsum.label([THREE], metric, budget="1u", out=out)
    assert out.read_bytes() == before


def test_no_cached_optimum_outlives_a_change_that_spares_its_own_score():
    worth = [0.5, 0.25, 0.125]
    for metric in (
        lambda _, selection: sum(worth[j] for j in selection),
        FacilityLocation(lambda _: [worth]),
    ):
        for worth[2], optimum in (0.125, 0.5), (0.75, 0.75):
            report = packsum.evaluate([THREE], metric, budget="1u", baselines="none", jobs=1)
            assert report.gaps["bound"].tolist() == [optimum]


def test_what_is_remembered_has_a_limit(monkeypatch):
    monkeypatch.setattr(remembered, "ROOM", remembered.Room(most_bytes=3000))
    own, texts = Counting(), [TokenizedDocument(THREE) for _ in range(3)]
    metric = parse_metric(FacilityLocation(own), Scoring())
    for text in *texts, texts[1], texts[2]:
        metric.scorer(text)
    assert own.calls == 3
    assert metric.scorer(texts[0]).score((0,)) == Fraction(7, 40)
    assert own.calls == 4


def test_texts_are_scored_with_rouge_alone(score):
    for options in {"encoder": "x"}, {"against": "query"}:
        with pytest.raises(InputError, match="unknown option"):
            score("a", "a", **options)
    for metric in "concepts", "embedding", len, Concepts(len):
        with pytest.raises(InputError, match="scored with ROUGE"):
            score("a", "a", metric)


def test_a_concept_named_by_a_number_gets_its_weight():
    utterances = [packsum.Utterance("a", concepts=[1]), packsum.Utterance("b", concepts=[2])]
    document = packsum.Document("d", utterances, concept_weights={2: 3})
    best = packsum.solve(document, "concepts", budget="1u")
    assert (best.selection, best.score) == ((1,), 0.75)


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        (np.eye(2, 5, dtype=int), "a matrix"),
        ([[0, 1, 1], [1, 0, 0]], "a matrix"),
        ([[("pump", 0.7)], [("valve", np.float32(0.2))]], "a dict from concepts to weights"),
    ],
)
def test_what_only_looks_like_concepts_is_refused(returned, cause):
    metric = packsum.Concepts(lambda _: returned)
    with pytest.raises(packsum.InputError, match=f"'d'.*{cause}"):
        packsum.solve(packsum.Document("d", ["a", "b"]), metric, budget="1u")


def test_thirds_tie_with_a_whole():
    held = [{"a": 1 / 3, "b": 1 / 3, "c": 1 / 3}, {"d": 1.0}]
    document, metric = packsum.Document("d", ["x", "y"]), packsum.Concepts(lambda _: held)
    (line,) = packsum.label([document], metric, budget="1u", top="ties", jobs=1)
    assert [each["score"] for each in line["top"]] == [0.5, 0.5]


@pytest.mark.parametrize(("other", "weight"), [("rouge-2:f", 1e-120), ("rouge-1", 1e-310)])
def test_a_tiny_weight_counts_in_a_sum(other, weight):
    utterances = [packsum.Utterance("x", concepts=["a"]), packsum.Utterance("y", concepts=[])]
    weights = {"a": weight, "unheld": 1}
    document = packsum.Document("d", utterances, ["p q"], concept_weights=weights)
    best = packsum.solve(document, f"concepts+{other}", budget="1u")
    assert (best.selection, best.score, best.status) == ((0,), weight, "optimal")
