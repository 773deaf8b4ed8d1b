"""Every kind of ROUGE, as a metric."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from packsum.budget import Fill
from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.lazy import OnFirstUse
from packsum.metrics.gram_matchers import GramMatcher, ngrams, skip_bigrams
from packsum.metrics.lcs_matchers import SentenceMatcher, WholeTextMatcher
from packsum.metrics.overlap import Matcher, Overlap
from packsum.metrics.scoring import Scoring
from packsum.oracle.objectives.capabilities import Scaled
from packsum.oracle.objectives.composites import Maximum
from packsum.signature import REFERENCE_COUNT
from packsum.text.tokenized import Passage, TokenizedDocument

if TYPE_CHECKING:
    from packsum.metrics import lcs_objective, rouge_objectives
    from packsum.text.numbering import Numbered
else:  # It loads numba, which scoring alone does not need.
    lcs_objective = OnFirstUse("packsum.metrics.lcs_objective")
    rouge_objectives = OnFirstUse("packsum.metrics.rouge_objectives")


_OTHER_MATCHERS: dict[str, Callable[[Passage], Matcher]] = {
    "SU4": partial(GramMatcher, skip_bigrams),
    "L": WholeTextMatcher,
    "Lsum": SentenceMatcher,
}
KINDS = ("1", "2", "3", "4", *_OTHER_MATCHERS)


@dataclass(frozen=True)
class Rouge:
    kind: str
    """One of `KINDS`."""
    is_recall: bool
    """Or else F. It also says which reference is the best."""
    scoring: Scoring
    fill, counts_links, scores_text = Fill(), False, True

    def __post_init__(self) -> None:
        if not self.order and not self.scoring.seams:
            raise InputError(f"ROUGE-{self.kind} has no n-gram mode but text")
        if not self.is_recall and self.scoring.ngrams == "distinct":
            raise InputError("distinct n-grams are for recall only; use text or utterance with F")

    @cached_property
    def order(self) -> int | None:
        """The N of ROUGE-N."""
        return int(self.kind) if self.kind.isdigit() else None

    @cached_property
    def matcher(self) -> Callable[[Passage], Matcher]:
        """Sets it up for a reference."""
        if self.order:
            return partial(GramMatcher, partial(ngrams, self.order, self.scoring.ngrams))
        return _OTHER_MATCHERS[self.kind]

    def overlap(self, matchers: Sequence[Matcher], summary: Passage) -> Overlap:
        if len(matchers) == 1:
            return matchers[0].overlap(summary)
        overlaps = [each.overlap(summary) for each in matchers]
        if self.scoring.multi_ref == "pooled":
            return Overlap.pooled(overlaps)
        return max(overlaps, key=self.measure)

    def measure(self, overlap: Overlap) -> Fraction:
        recall, _, f = overlap.measures()
        return Fraction(*(recall if self.is_recall else f))

    @property
    def name(self) -> str:
        return f"rouge-{self.kind.lower()}:{'r' if self.is_recall else 'f'}"

    @property
    def heading(self) -> str:
        scoring = self.scoring
        parts = [f"ROUGE-{self.kind} {'recall' if self.is_recall else 'F'}"]
        parts += ["pooled" if scoring.multi_ref == "pooled" else "best reference"]
        parts += [f"{scoring.ngrams} n-grams"] * (not scoring.seams)
        return ", ".join(parts + ["stemmed"] * bool(scoring.stemmer))

    def settings(self, document: Document) -> dict[str, object]:
        return {
            "ngrams": self.scoring.ngrams,
            "stem": str(self.scoring.stemmer),
            "refs": document.reference_kind,
            REFERENCE_COUNT: len(document.references),
            "multi-ref": self.scoring.multi_ref,
        }

    def content(self, text: TokenizedDocument) -> list[str]:
        return []

    def scorer(self, text: TokenizedDocument) -> "_Scorer":
        self.check(text.references, text.document.error)
        return _Scorer(self, text, list(map(self.matcher, text.references)))

    def check(self, references: Sequence[Passage], error: Callable[[str], InputError]) -> None:
        if not references:
            raise error("it has no reference; see --reference-field and --reference")
        for number, reference in enumerate(references, 1):
            if not reference.terms:
                blind = self.scoring.tokenizer.name == "ascii"
                raise error(f"reference {number} has no words" + " in ASCII" * blind)


class _Scorer(NamedTuple):
    rouge: Rouge
    text: TokenizedDocument
    matchers: list[Matcher]

    def score(self, selection: Selection) -> Fraction:
        return self.score_text(self.text.extract(selection))

    def score_text(self, summary: Passage) -> Fraction:
        return self.rouge.measure(self.rouge.overlap(self.matchers, summary))

    def objective(self) -> Scaled:
        if self.rouge.scoring.multi_ref == "pooled" or len(self.matchers) == 1:
            return self._pooled(self.text.numbered[0])
        parts = [
            self._replace(matchers=[matcher])._pooled(self.text.numbered_for([reference])[0])
            for matcher, reference in zip(self.matchers, self.text.references, strict=True)
        ]
        return Scaled(Maximum(parts), 1)

    def _pooled(self, numbered: "Numbered") -> Scaled:
        kind, mode, is_recall = self.rouge.kind, self.rouge.scoring.ngrams, self.rouge.is_recall
        units = [each.units for each in self.matchers]
        if kind == "L":
            unigrams = self._replace(rouge=Rouge("1", is_recall, self.rouge.scoring))
            return Scaled(lcs_objective.lcs_of(numbered, is_recall, unigrams._pooled(numbered)), 1)
        return rouge_objectives.pooled_objective(kind, mode, is_recall, numbered, units, self.score)
