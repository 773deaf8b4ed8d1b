import math
from itertools import combinations

import packsum
from packsum.baselines.concept import Concept
from packsum.baselines.expected_reference import expected_hits
from tests.cases import random_case


def test_a_level_is_worth_the_chance_of_so_many_occurrences():
    """Each utterance is in the reference with the chance 1/2, so `a` has the mean 3/2."""
    coverage = expected_hits(["a a", "a b"], share=0.5, bias=0)
    none, one = math.exp(-1.5), 1.5 * math.exp(-1.5)
    assert coverage.value((0,)) == round(10 * (1 - none)) + round(10 * (1 - none - one))
    assert coverage.value((1,)) == round(10 * (1 - none)) + round(10 * (1 - math.exp(-0.5)))


def test_under_a_word_budget_it_takes_utterances_and_not_scraps():
    for meeting in packsum.load("sample"):
        chosen = packsum.summarize(meeting, "concept", budget="100w")
        assert chosen.length / len(chosen.selection) > 8


def test_concept_packs_the_best_extract_for_its_weights():
    for seed in range(40):
        case = random_case(seed, size=12, words=(8, 20))
        lengths = sorted(len(text.split()) for text in case.texts)
        share = Concept().stretch * sum(lengths[-3:]) / sum(lengths)
        coverage = expected_hits(case.texts, share, Concept().bias)
        chosen = packsum.summarize(case.document, "concept", budget="3u").selection
        triples = combinations(range(len(case.texts)), 3)
        assert coverage.value(chosen) == max(map(coverage.value, triples))
