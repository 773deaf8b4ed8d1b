"""Calls that are easy to get wrong give the right number, or an error."""

from decimal import Decimal

import pytest

import packsum
from packsum import Budget, Document, InputError
from packsum.budget import Fill

PAGE = Document("d", ["owls hunt mice", "bees work", "so"], ["owls hunt mice"])


@pytest.mark.parametrize(
    ("summaries", "references"),
    [
        (["owls hunt", "bees work"], ["owls hunt", "bees work"]),
        (["owls hunt", "bees work"], ["mice hide", "ants dig"]),
        (["owls hunt", "bees work"], [["owls hunt", "owls fly"], ["bees work hard"]]),
        (["owls hunt", "bees work"], [("owls hunt",), ("bees work",)]),
        (["owls hunt", "bees work"], ["mice", ["ants"]]),
        ([["owls hunt"], ["bees work"]], [["owls hunt"], ["bees work"]]),
    ],
)
def test_score_refuses_a_batch(summaries, references):
    with pytest.raises(InputError, match="looks like a batch"):
        packsum.score(summaries, references)


@pytest.mark.parametrize(
    "references", [[["a b", "c d"], ["c d a b"]], (("a b c d",), ("c d", "a b"))]
)
def test_sentences_against_as_many_references_are_no_batch(references):
    assert packsum.score(["a b", "c d"], references)["rouge-1"]["f"] == 1


@pytest.mark.parametrize("references", [["a b", "c d"], ["a b", ["c"], ["d e"]]])
def test_score_loses_no_reference_of_a_generator(references):
    assert packsum.score("a b", iter(references)) == packsum.score("a b", references)


def test_score_refuses_none_for_references():
    with pytest.raises(InputError, match="each reference must be a string"):
        packsum.score("a b", None)


@pytest.mark.parametrize(
    "references", ["owls hunt mice", ("owls hunt mice",), [["owls hunt mice"]]]
)
def test_a_document_takes_strings(references):
    assert Document("d", PAGE.texts, references) == PAGE
    assert packsum.solve(PAGE, budget="1u").score == 1


@pytest.mark.parametrize("parts", [("owls hunt", ()), ([1], ()), (["a"], [1]), (["a"], [[["a"]]])])
def test_a_document_refuses_other_shapes(parts):
    with pytest.raises(InputError, match="document 'd'"):
        Document("d", *parts)


def test_a_budget_means_what_it_says():
    assert Budget(Decimal(3), "words") == Budget(3, "W") == Budget.parse("3w")
    assert Budget(12.7, "utterances", percent=True) == Budget.parse("12.7%u")
    for amount, unit in (3, "pages"), ("many", "w"), (float("nan"), "w"):
        with pytest.raises(InputError):
            Budget(amount, unit)


@pytest.mark.parametrize("rule", ["full", Fill(full=True)])
def test_a_budget_keeps_its_fill_rule(rule):
    budget = Budget(3, "u", fill=rule)
    assert packsum.solve(PAGE, budget=budget).selection == (0, 1, 2)
    assert packsum.solve(PAGE, budget=budget, fill="none").selection == (0,)


@pytest.mark.parametrize("function", [packsum.solve, packsum.evaluate, packsum.label])
def test_a_misspelt_keyword_is_named(function):
    with pytest.raises(TypeError, match=r"unknown option 'stemer'.*stemmer"):
        function(PAGE, budget="1u", stemer=None)


@pytest.mark.parametrize("labels", [[0, 1, 0], [1, 0, 1, 0, 0, 0], [0, 0, 0, 0]])
def test_padded_labels_are_not_indices(labels):
    with pytest.raises(InputError, match="0 or 1 for each utterance"):
        packsum.evaluate(PAGE, budget="1u", systems={"own": lambda _: labels})


@pytest.mark.parametrize("references", [[None], [[["owls"]]], {"a": "owls"}])
def test_score_refuses_what_is_no_text(references):
    with pytest.raises(InputError, match="each reference must be"):
        packsum.score("owls", references)
