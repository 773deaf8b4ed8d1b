"""Constraints, model tokens, and the metrics that are not ROUGE."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pandas as pd
import pytest

import packsum
from tests.verification.test_files import FOX, OWL, failure, labels, verified


def assert_confirms_only_the_best(text, metric, scores, budget, **options):
    """`scores` has every allowed extract."""
    line = packsum.solve(text, metric, budget=budget, **options).to_dict()
    del line["length"]
    options.pop("within", None)
    for value in sorted(set(scores.values()))[-2:]:
        selection = next(each for each in scores if scores[each] == value)
        claim = line | {"selection": list(selection), "score": value, "bound": value}
        checks = []
        verified([text], [claim], metric=metric, each=checks.append, **options)
        verdict = "confirmed" if value == max(scores.values()) else "refuted"
        assert (checks[0].verdict, checks[0].method) == (verdict, "highs"), checks


def extracts(count, most):
    return [each for size in range(most + 1) for each in combinations(range(count), size)]


@pytest.mark.parametrize("seed", range(4))
def test_facility_location_with_differences_below_the_rounding(seed):
    rng, text = Random(seed), replace(FOX, utterances=["a"] * 7)
    rows = [
        [rng.choice([0, 0.25, 0.5]) + rng.randrange(3) * 2**-26 for _ in range(7)] for _ in "abcd"
    ]
    scores = {s: sum(max([0, *(row[j] for j in s)]) for row in rows) / 4 for s in extracts(7, 2)}
    assert_confirms_only_the_best(text, packsum.FacilityLocation(lambda _: rows), scores, "2u")


@pytest.mark.parametrize("seed", range(4))
def test_concepts_under_constraints(seed):
    rng = Random(seed)
    held = [tuple(rng.sample("abcdefgh", 2)) for _ in range(8)]
    utterances = [
        packsum.Utterance("a", concepts=each, required=j == 1, excluded=j == 2)
        for j, each in enumerate(held)
    ]
    allowed = [s for s in extracts(7, 3) if 1 in s and 2 not in s]
    scores = {s: len({c for j in s for c in held[j]}) / len(set().union(*held)) for s in allowed}
    text = replace(FOX, utterances=utterances)
    assert_confirms_only_the_best(text, "concepts", scores, "3u", within="7w")


def test_required_utterances_that_do_not_fit():
    text = replace(FOX, utterances=[replace(each, required=True) for each in FOX.utterances])
    assert "1 infeasible" in str(verified([text], labels(text)))


def test_a_tokenizer_for_lengths_must_be_given_again():
    lines = labels(FOX, budget="22t", length_tokenizer=list)
    assert "its signature has len:" in failure([FOX], lines[0])
    assert verified([FOX], lines, length_tokenizer=list).passed
    false = lines[0] | {"joined_length": lines[0]["joined_length"] + 1}
    assert "refuted: its field joined_length is" in failure([FOX], false, length_tokenizer=list)


def test_labels_from_an_own_solver_have_a_digest_that_needs_no_solver():
    best = packsum.solve(FOX, "rouge-1:f+rouge-2:f", budget="6w").selection
    [line] = labels(FOX, solver=lambda problem: (best, problem.value(best)))
    assert str(verified([FOX], [line])) == "1 confirmed (1 optimal), 0 refuted, 0 undecided"
    alike = replace(FOX, utterances=[*FOX.texts[:3], "it snowed today"])
    assert "its digest is not this document's" in failure([alike], line)


def test_a_sum_of_two_assignments():
    def encoder(texts):
        return [[text.count(letter) + 0.5 for letter in "aeiorf"] for text in texts]

    marked = [packsum.Utterance(text, concepts=text.split()) for text in FOX.texts]
    text = replace(FOX, utterances=marked)
    best = packsum.solve(text, "concepts+embedding", budget="2u", encoder=encoder)
    checks = []
    verified([text], best, encoder=encoder, solver="cbc", each=checks.append)
    assert (checks[0].verdict, checks[0].method) == ("confirmed", "cbc")


def test_a_function_as_the_metric_must_be_given_again():
    def spread(document, selection):
        return max(selection, default=0) - min(selection, default=0)

    lines = labels(FOX, metric=spread, budget="2u")
    assert "pass it to packsum.verify as metric=" in failure([FOX], lines[0])
    assert str(verified([FOX], lines, metric=spread)).startswith("1 confirmed")


def test_embeddings():
    def encoder(texts):
        return [[text.count(letter) + 0.5 for letter in "aeiorf"] for text in texts]

    lines = labels(metric="embedding", encoder=encoder, against="document", budget="2u")
    assert verified([FOX, OWL], lines, encoder=encoder).confirmed == 2


def test_parquet(tmp_path):
    out = tmp_path / "labels.parquet"
    packsum.label([FOX, OWL], budget="6w", top=3, keep_fields=True, out=out, jobs=1)
    assert verified([FOX, OWL], out).confirmed == 2
    assert verified([FOX, OWL], out.rename(tmp_path / "labels")).confirmed == 2


def test_the_allowance_for_printing_follows_the_size_of_a_score():
    document = packsum.Document("d", ["a", "b"])

    def verified(scale, **changes):
        def metric(_, selection):
            return scale * (sum(selection) + len(selection)) + scale / 7

        line = packsum.solve(document, metric, budget="1u").to_dict() | changes
        return packsum.verify([document], [line], metric=metric, jobs=1)

    assert verified(1e9 / 3).confirmed == 1
    second = 1e-12 + 1e-12 / 7
    false = {"selection": [0], "score": second, "bound": second, "status": "feasible"}
    assert verified(1e-12, **false).refuted == 1


def test_kept_fields_in_parquet_verify_and_read_back_with_their_constraints(tmp_path):
    passages = [{"text": "The pump failed.", "excluded": True}, {"text": "The pump."}]
    records = [{"id": "a", "passages": passages, "reference": "pump failed"}]
    options, out = {"length_tokenizer": str.split, "jobs": 1}, tmp_path / "labels.parquet"
    packsum.label(records, budget="3t", keep_fields=True, out=out, **options)
    assert packsum.verify(records, out, **options).confirmed == 1
    assert packsum.load(out)[0].excluded == (0,)


def test_results_may_be_a_dataframe(tmp_path):
    records = [{"id": "a", "utterances": ["The pump failed.", "We met."], "references": ["pump"]}]
    labels = packsum.label(records, budget="1u", out=tmp_path / "labels.parquet", jobs=1)
    assert packsum.verify(records, pd.read_parquet(labels.path), jobs=1).confirmed == 1
