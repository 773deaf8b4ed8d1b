import json

import pytest

from packsum.eval.metrics.rouge import NGRAM_MODES, RougeScorer
from tests import brute_force
from tests.cases import MODES, random_case


@pytest.mark.parametrize("order", [1, 2])
def test_matches_the_perl_script(real_data, order):
    cases = list(map(json.loads, real_data("rouge155-scores.jsonl").read_text().splitlines()))
    assert len(cases) > 100
    for case in cases:
        found = RougeScorer(case["references"], order, NGRAM_MODES["text"]).overlap(case["summary"])
        expected = pytest.approx(case["scores"]["none"][f"rouge-{order}"], abs=2e-5)
        assert [float(found.recall), float(found.precision), float(found.f)] == expected, case["id"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("order", [1, 2])
def test_matches_a_plain_count(order, mode):
    for seed in range(100):
        case = random_case(seed, order, mode)
        found = RougeScorer(case.references, order, NGRAM_MODES[mode]).overlap(case.texts)
        assert float(found.recall) == brute_force.recall(case.texts, case.references, order, mode)


def test_the_empty_text_scores_zero():
    found = RougeScorer([["a b"]], 2, NGRAM_MODES["text"]).overlap([])
    assert (found.recall, found.precision, found.f) == (0, 0, 0)
