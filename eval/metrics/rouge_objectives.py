"""A ROUGE score as an objective: the score itself where a program can state it, or else a bound."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from packsum.document import Selection
from packsum.eval.metrics.gram_matchers import ngram_matcher
from packsum.eval.metrics.rouge_scorer import RougeScorer
from packsum.ngram_coverage import coverage_of, levels_of
from packsum.oracle.composites import Bounded, Scaled
from packsum.oracle.coverage import Coverage
from packsum.oracle.ratio import Ratio
from packsum.text.ngrams import Ints, Tokens


def pooled_objective(scorer: RougeScorer, texts: Sequence[str]) -> Scaled:
    """A text of t tokens has at least `per_token` * t - `short` units, and ROUGE-N has just that.

    Where no program states the hits, shorter n-grams bound them. Each hit of a 3- or 4-gram starts
    with a hit of a bigram, and each token of an LCS is the hit of a unigram. In SU4 a token starts
    at most six units.
    """
    rouge, utterances = scorer.rouge, scorer.vocabulary.encode(texts)
    is_stated = rouge.order is not None and (rouge.order <= 2 or not rouge.scoring.seams)
    order = (rouge.order or 1) if is_stated else min(rouge.order or 1, 2)
    per_token, short = (6, 16) if rouge.kind == "SU4" else (1, (rouge.order or 1) - 1)
    hits = _hits(scorer, utterances, order)
    in_references = scorer.overlap([]).in_references
    if not in_references:
        return Scaled(Coverage.of_gains(np.zeros_like(hits.gain)), Fraction(0))

    if rouge.is_recall:
        stated = Scaled(hits, Fraction(per_token, in_references))
    else:
        # F = 2 hits / (units in the references + references * units in the extract)
        references, tokens = len(scorer.references), np.diff(utterances.start)
        size: Ints = references * per_token * tokens
        base = in_references - references * short
        if not rouge.scoring.seams:  # Each utterance falls short, not the extract as a whole.
            size, base = references * (tokens - short).clip(min=0), in_references
        elif base <= 0 and not is_stated:  # Too few tokens would make the bound negative.
            size, base = np.zeros_like(tokens), in_references
        at_most = Fraction(1, 2) if is_stated else hits.ceiling()  # F cannot pass 1. A bound can.
        stated = Scaled(Ratio(hits, size, base, at_most), Fraction(2 * per_token))
    if is_stated:
        return stated

    def score(selection: Selection) -> Fraction:
        return rouge.measure(scorer.overlap_of(utterances.take(selection)))

    return Scaled(Bounded(score, stated, at_most=1), Fraction(1))


def _hits(scorer: RougeScorer, utterances: Tokens, order: int) -> Coverage:
    scoring, vocabulary = scorer.rouge.scoring, scorer.vocabulary
    levels = levels_of(ngram_matcher(order, scorer.references, vocabulary, scoring).references)
    return coverage_of(utterances, vocabulary, levels, order, seams=scoring.seams)
