"""ROUGE as a metric for the oracle and the harness."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from packsum.budget import Fill
from packsum.document import Document, Selection
from packsum.eval.metrics.rouge_scorer import RougeKind, RougeScorer
from packsum.oracle.composites import Maximum, Scaled


class Rouge(RougeKind):
    @property
    def name(self) -> str:
        return f"rouge-{self.kind.lower()}:{'r' if self.is_recall else 'f'}"

    @property
    def heading(self) -> str:
        scoring = self.scoring
        parts = [f"ROUGE-{self.kind} {'recall' if self.is_recall else 'F'}"]
        parts += ["pooled" if scoring.multi_ref == "pooled" else "best reference"]
        parts += [f"{scoring.ngrams} n-grams"] * (not scoring.seams)
        return ", ".join(parts + ["stemmed"] * (scoring.stemmer != "none"))

    @property
    def fill(self) -> Fill:
        return Fill()

    def ground_truth(self, document: Document) -> str:
        return document.reference_kind

    def signature(self, document: Document) -> str:
        return (
            f"{self.name}|ngrams:{self.scoring.ngrams}|stem:{self.scoring.stemmer}"
            f"|refs:{document.reference_kind}|multi-ref:{self.scoring.multi_ref}"
        )

    def check(self, document: Document) -> None:
        if not document.references:
            raise document.error('it has no reference (the field "references")')
        for number, reference in enumerate(document.references, 1):
            if not any(map(self.scoring.terms, reference)):
                blind = self.scoring.tokenizer == "ascii"
                raise document.error(f"reference {number} has no words" + " in ASCII" * blind)

    def judge(self, document: Document) -> "_Judge":
        return _Judge(document, RougeScorer(self, document.references))


@dataclass(frozen=True)
class _Judge:
    document: Document
    scorer: RougeScorer

    def score(self, selection: Selection) -> Fraction:
        return self.score_text(self.document.sentences(selection))

    def score_text(self, sentences: Sequence[str]) -> Fraction:
        return self.scorer.rouge.measure(self.scorer.overlap(sentences))

    def objective(self) -> Scaled:
        # It loads numba, which scoring alone does not need.
        from packsum.eval.metrics.rouge_objectives import pooled_objective

        rouge, texts, references = self.scorer.rouge, self.document.texts, self.document.references
        if rouge.scoring.multi_ref == "pooled" or len(references) == 1:
            return pooled_objective(self.scorer, texts)
        parts = [pooled_objective(RougeScorer(rouge, [each]), texts) for each in references]
        return Scaled(Maximum(parts), Fraction(1))
