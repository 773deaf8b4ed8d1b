"""Every kind of ROUGE, from text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from packsum.errors import InputError
from packsum.eval.metrics.gram_matchers import GramMatcher, ngram_matcher, skip_bigram_keys
from packsum.eval.metrics.lcs_matchers import SentenceMatcher, WholeTextMatcher
from packsum.eval.metrics.overlap import Matcher, Overlap
from packsum.eval.scoring import Scoring
from packsum.text.ngrams import Tokens, Vocabulary

_OTHER_MATCHERS: dict[str, Callable[[Sequence[Tokens]], Matcher]] = {
    "SU4": lambda references: GramMatcher(references, skip_bigram_keys),
    "L": WholeTextMatcher,
    "Lsum": SentenceMatcher,
}
KINDS = ("1", "2", "3", "4", *_OTHER_MATCHERS)


@dataclass(frozen=True)
class RougeKind:
    kind: str
    """One of `KINDS`."""
    is_recall: bool
    """Or else F. It also says which reference is the best."""
    scoring: Scoring

    def __post_init__(self) -> None:
        if not self.order and not self.scoring.seams:
            raise InputError(f"ROUGE-{self.kind} has no n-gram mode but text")
        if not self.is_recall and self.scoring.ngrams == "distinct":
            raise InputError("distinct n-grams are for recall only; use text or utterance with F")

    @property
    def order(self) -> int | None:
        """The N of ROUGE-N."""
        return int(self.kind) if self.kind.isdigit() else None

    def measure(self, overlap: Overlap) -> Fraction:
        return overlap.recall if self.is_recall else overlap.f


class RougeScorer:
    """Scores any text against fixed references."""

    def __init__(self, rouge: RougeKind, references: Sequence[Sequence[str]]) -> None:
        self.rouge, self.vocabulary = rouge, Vocabulary(rouge.scoring.terms)
        self.references = [self.vocabulary.encode(reference) for reference in references]
        self.matcher: Matcher
        if rouge.order:
            self.matcher = ngram_matcher(
                rouge.order, self.references, self.vocabulary, rouge.scoring
            )
        else:
            self.matcher = _OTHER_MATCHERS[rouge.kind](self.references)

    def overlap(self, sentences: Sequence[str]) -> Overlap:
        return self.overlap_of(self.vocabulary.encode(sentences))

    def overlap_of(self, summary: Tokens) -> Overlap:
        overlaps = self.matcher.overlaps(summary)
        if self.rouge.scoring.multi_ref == "pooled":
            return Overlap.pooled(overlaps)
        return max(overlaps, key=self.rouge.measure)
