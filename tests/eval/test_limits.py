"""Summarizers and users' outputs under constraints and budgets in tokens."""

from dataclasses import replace

import pytest

import packsum
from packsum import MMR, Document, InputError, Utterance

TEXTS = ["alpha beta gamma", "delta epsilon", "zeta eta theta iota", "delta epsilon", "kappa", "?"]
REFERENCE = "alpha beta gamma delta epsilon zeta eta"


def marked(required=(), excluded=(), texts=TEXTS):
    utterances = [
        Utterance(text, length=len(text), required=j in required, excluded=j in excluded)
        for j, text in enumerate(texts)
    ]
    return Document("d", utterances, [REFERENCE])


def row_of(document, system, budget="6w", **options):
    given = system if isinstance(system, str) and " " not in system else lambda document: system
    options = {"baselines": "none", "oracle": False, "jobs": 1, **options}
    report = packsum.evaluate([document], "rouge-1", budget=budget, systems=[given], **options)
    return report.rows[0], report


@pytest.mark.parametrize(
    "system", ["lead", "random", "longest", "lexrank", "mmr", MMR("cosine", approx_1=True)]
)
def test_summarizers_keep_to_the_constraints(system):
    for seed in range(3):
        extract = packsum.summarize(marked([3], [0]), system, budget="5w", within="4u", seed=seed)
        assert (extract.selection, extract.length) == ((1, 3), 4)
        assert "|within:4u|constrained:yes|" in extract.signature


@pytest.mark.parametrize("approx_1", [False, True])
def test_mmr_counts_the_required_as_said(approx_1):
    system = MMR("cosine", approx_1=approx_1, approx_2=0, lambda_=0.3)
    asked = replace(marked([3]), query="delta epsilon kappa")
    assert packsum.summarize(asked, system, budget="2u").selection == (3, 4)


def test_other_systems_keep_to_the_constraints():
    document, ranking = marked([3], [0]), {"ranking": [0, 1, 3, 4]}
    assert row_of(document, "bertsum")[0].output.trials == [(2, 3)]
    for blocks in False, True:
        assert row_of(document, ranking, block_trigrams=blocks)[0].output.trials == [(1, 3, 4)]
    repeating = marked([1], texts=["a b c d", "a b c", "e"])
    row, _ = row_of(repeating, {"ranking": [0, 2]}, "9w", block_trigrams=True)
    assert row.output.trials == [(1, 2)]
    row, _ = row_of(document, "first-words")
    assert (row.output.text, row.length) == (("delta epsilon", "zeta eta", "delta epsilon"), 6)


@pytest.mark.parametrize(
    ("output", "status", "length"),
    [
        ([3, 4], "feasible", 3),
        ([0, 3], "disallowed", 5),
        ([4], "disallowed", 1),
        ([0, 2, 3], "over-budget", 9),
        ("alpha beta gamma delta epsilon", "disallowed", 5),
        ("delta epsilon kappa", "feasible", 3),
    ],
)
def test_an_output_that_breaks_a_constraint_is_not_covered(output, status, length):
    row, report = row_of(marked([3], [0]), output)
    assert (row.status, row.length) == (status, length)
    assert report.summary["covered"][0] == (status == "feasible")
    assert ("Against the constraints" in str(report)) == (status == "disallowed")


def test_an_output_from_outside_the_window_may_pass_the_optimum():
    row, report = row_of(marked(), [0, 1, 2], "9w", within="1u", oracle=True)
    assert (row.status, row.length, row.score, row.bound) == ("disallowed", 9, 1, 3 / 7)
    assert "9 words, within the first 1 utterance" in str(report)
    assert "1 against the constraints" in " ".join(str(report).split())


def test_texts_under_a_budget_of_tokens():
    row, _ = row_of(marked(), "New words. More of them.", "20t", length_tokenizer=len)
    assert (row.status, row.length) == ("over-budget", 24)
    row, _ = row_of(marked(), "first-words", "27t", length_tokenizer=len)
    assert (row.output.text, row.length) == (("alpha beta gamma", "delta"), 22)
    assert row_of(marked(), "alpha beta gamma", "20t")[0].length == 16
    for system in "first-words", "New words.":
        with pytest.raises(InputError, match=r"'d': given lengths cannot .* --length-tokenizer"):
            row_of(marked(), system, "27t")


@pytest.mark.parametrize(
    ("required", "within", "cause"),
    [
        ([0, 2], None, "the required utterances have 7 words, and the budget allows 6"),
        ([2], "8w", "the required utterance 2 ends outside the window of 8w"),
        ([5], None, "the required utterance 5 has no words"),
    ],
)
def test_a_summarizer_says_why_it_has_no_extract(required, within, cause, caplog):
    extract = packsum.summarize(marked(required), "icsi", budget="6w", within=within)
    assert (extract.selection, extract.to_dict()["status"]) == ((), "infeasible")
    assert caplog.messages == [f"d: {cause}"]


def test_a_report_says_when_mmr_followed_a_query():
    for query in None, "kappa":
        _, report = row_of(replace(marked(), query=query), "mmr")
        assert ("relevance is to the query" in str(report)) == bool(query)
