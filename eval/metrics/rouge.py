"""ROUGE-N with pooled references, as ROUGE-1.5.5 counts it with `-f A`."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from packsum.budget import Budget
from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.eval.metrics.rouge_coverage import coverage_of
from packsum.problem import Objective
from packsum.text.ngrams import Ints, Vocabulary, ngram_keys
from packsum.text.tokens import count_words


@dataclass(frozen=True)
class NgramMode:
    name: str
    seams: bool
    """Whether n-grams run on from one sentence into the next."""
    repeats: bool
    """Whether an n-gram can count more than once in a text."""


NGRAM_MODES = {
    mode.name: mode
    for mode in (
        NgramMode("text", seams=True, repeats=True),
        NgramMode("utterance", seams=False, repeats=True),
        NgramMode("distinct", seams=False, repeats=False),
    )
}


@dataclass(frozen=True)
class Overlap:
    """Hits and n-grams, each summed over the references. Nothing out of nothing scores 0."""

    hits: int
    in_references: int
    in_summary: int

    @property
    def recall(self) -> Fraction:
        return Fraction(self.hits, self.in_references or 1)

    @property
    def precision(self) -> Fraction:
        return Fraction(self.hits, self.in_summary or 1)

    @property
    def f(self) -> Fraction:
        return Fraction(2 * self.hits, self.in_references + self.in_summary or 1)


class RougeScorer:
    """Scores any text against fixed references."""

    def __init__(self, references: Sequence[Sequence[str]], order: int, mode: NgramMode) -> None:
        self.order, self.mode, self.vocabulary = order, mode, Vocabulary()
        self.references = [self._count(reference) for reference in references]
        self.reference_ngrams = sum(int(counts.sum()) for _, counts in self.references)

    def overlap(self, sentences: Sequence[str]) -> Overlap:
        keys, counts = self._count(sentences)
        hits = 0
        for wanted, allowed in self.references:
            _, ours, theirs = np.intersect1d(keys, wanted, assume_unique=True, return_indices=True)
            hits += int(np.minimum(counts[ours], allowed[theirs]).sum())
        return Overlap(hits, self.reference_ngrams, len(self.references) * int(counts.sum()))

    def _count(self, sentences: Sequence[str]) -> tuple[Ints, Ints]:
        tokens = self.vocabulary.encode(sentences)
        keys, _ = ngram_keys(tokens, self.order, cross_sentences=self.mode.seams)
        keys, counts = np.unique(keys, return_counts=True)
        return keys, counts if self.mode.repeats else np.ones_like(counts)


@dataclass(frozen=True)
class RougeN:
    order: int
    mode: NgramMode

    @property
    def heading(self) -> str:
        unusual = "" if self.mode.seams else f", {self.mode.name} n-grams"
        return f"ROUGE-{self.order} recall, pooled{unusual}"

    def signature(self, document: Document) -> str:
        return (
            f"rouge-{self.order}:r|ngrams:{self.mode.name}|stem:none"
            f"|refs:{document.reference_kind}|multi-ref:pooled"
        )

    def check(self, document: Document, budget: Budget) -> None:
        if budget.amount is None:
            raise InputError("recall needs a budget: with none, nothing is gained by being brief")
        if not document.references:
            raise document.error('it has no reference (the field "references")')
        for number, reference in enumerate(document.references, 1):
            if not any(map(count_words, reference)):
                raise document.error(f"reference {number} has no words")

    def judge(self, document: Document) -> "_Recall":
        return _Recall(document, RougeScorer(document.references, self.order, self.mode))


@dataclass(frozen=True)
class _Recall:
    document: Document
    scorer: RougeScorer

    def score(self, selection: Selection) -> Fraction:
        return self.scorer.overlap(self.document.sentences(selection)).recall

    def objective(self) -> Objective:
        scorer = self.scorer
        utterances = scorer.vocabulary.encode(self.document.texts)
        return coverage_of(utterances, scorer.references, scorer.order, seams=scorer.mode.seams)

    def score_of(self, value: int) -> Fraction:
        return Fraction(value, self.scorer.reference_ngrams or 1)
