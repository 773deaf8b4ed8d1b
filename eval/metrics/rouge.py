"""ROUGE-N with pooled references, as ROUGE-1.5.5 counts it with `-f A`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from packsum.budget import Fill
from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.ngram_coverage import coverage_of, levels_of
from packsum.oracle.coverage import Coverage
from packsum.oracle.ratio import Ratio
from packsum.problem import Objective, Value
from packsum.text.ngrams import Ints, Tokens, Vocabulary, ngram_keys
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

    def hits(self, utterances: Tokens) -> Coverage:
        """The hits of every extract of these utterances, as an objective."""
        levels = levels_of(self.references)
        return coverage_of(utterances, levels, self.order, seams=self.mode.seams)

    def _count(self, sentences: Sequence[str]) -> tuple[Ints, Ints]:
        tokens = self.vocabulary.encode(sentences)
        keys, _ = ngram_keys(tokens, self.order, cross_sentences=self.mode.seams)
        keys, counts = np.unique(keys, return_counts=True)
        return keys, counts if self.mode.repeats else np.ones_like(counts)


@dataclass(frozen=True)
class RougeN:
    order: int
    is_recall: bool
    """Or else F."""
    mode: NgramMode
    fill: Fill = field(default_factory=Fill)

    def __post_init__(self) -> None:
        if not self.is_recall and not self.mode.repeats:
            raise InputError("distinct n-grams are for recall only; use text or utterance with F")

    @property
    def heading(self) -> str:
        unusual = "" if self.mode.seams else f", {self.mode.name} n-grams"
        return f"ROUGE-{self.order} {'recall' if self.is_recall else 'F'}, pooled{unusual}"

    def ground_truth(self, document: Document) -> str:
        return document.reference_kind

    def signature(self, document: Document) -> str:
        return (
            f"rouge-{self.order}:{'r' if self.is_recall else 'f'}|ngrams:{self.mode.name}|stem:none"
            f"|refs:{document.reference_kind}|multi-ref:pooled"
        )

    def check(self, document: Document) -> None:
        if not document.references:
            raise document.error('it has no reference (the field "references")')
        for number, reference in enumerate(document.references, 1):
            if not any(map(count_words, reference)):
                raise document.error(f"reference {number} has no words")

    def judge(self, document: Document) -> "_Recall | _F":
        scorer = RougeScorer(document.references, self.order, self.mode)
        return _Recall(document, scorer) if self.is_recall else _F(document, scorer)


@dataclass(frozen=True)
class _Recall:
    document: Document
    scorer: RougeScorer

    def score(self, selection: Selection) -> Fraction:
        return self.scorer.overlap(self.document.sentences(selection)).recall

    def objective(self) -> Objective:
        return self.scorer.hits(self.scorer.vocabulary.encode(self.document.texts))

    def score_of(self, value: Value) -> Fraction:
        return Fraction(value, self.scorer.reference_ngrams or 1)


@dataclass(frozen=True)
class _F:
    """F = 2 hits / (n-grams in the references + references * n-grams in the extract)."""

    document: Document
    scorer: RougeScorer

    def score(self, selection: Selection) -> Fraction:
        return self.scorer.overlap(self.document.sentences(selection)).f

    def objective(self) -> Objective:
        scorer, references = self.scorer, len(self.scorer.references)
        utterances = scorer.vocabulary.encode(self.document.texts)
        # A run of t tokens has t - (n - 1) n-grams. The extract is one run, or each utterance.
        tokens, short, base = np.diff(utterances.start), scorer.order - 1, scorer.reference_ngrams
        if scorer.mode.seams:
            ngrams, base = tokens, base - references * short
        else:
            ngrams = (tokens - short).clip(min=0)
        # At best, every n-gram of the references is hit and nothing else is said.
        at_most = Fraction(1, 2) if scorer.reference_ngrams else 0
        return Ratio(scorer.hits(utterances), references * ngrams, base, at_most)

    def score_of(self, value: Value) -> Fraction:
        return Fraction(2 * value)
