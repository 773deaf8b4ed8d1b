"""An MMR variant with its statistics, ready to summarize."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from random import Random

from packsum.document import Document, Selection, Utterance
from packsum.mmr.selection import Comparison, select
from packsum.mmr.similarities import SIMILARITIES, own
from packsum.mmr.statistics import Statistics
from packsum.mmr.system import Embeddings, OwnSimilarity
from packsum.mmr.variant import Variant
from packsum.summarizer import Transcript


@dataclass(frozen=True)
class MmrSummarizer:
    variant: Variant
    background: Statistics | None = None
    """With none, each transcript has its own, so no summary depends on other documents."""
    own_similarity: OwnSimilarity | None = None

    def __call__(self, transcript: Transcript, rng: Random) -> Selection:
        comparison = self.compare(transcript.texts, transcript.query)
        return select(comparison, transcript.knapsack, self.variant)

    def compare(self, texts: Sequence[str], query: str | None = None) -> Comparison:
        if isinstance(self.own_similarity, Embeddings):
            return own.embedded(texts, self.own_similarity.encode, query)
        if self.own_similarity is not None:
            return own.Pairwise(texts, self.own_similarity, query)
        compare = resolve_name(SIMILARITIES[self.variant.similarity])
        statistics = self.background or Statistics([Document("", Utterance.of_texts(texts))])
        comparison: Comparison = compare(texts, statistics, self.variant, query)
        return comparison

    @property
    def settings(self) -> dict[str, object]:
        """Its part of a signature."""
        variant, source = self.variant, self.background.digest if self.background else "own"
        return {
            "similarity": variant.similarity,
            "lambda": f"{variant.lambda_:g}",
            "approx-1": "yes" if variant.approx_1 else "no",
            "approx-2": variant.approx_2,
            **({"threshold": f"{variant.threshold:g}"} if variant.similarity == "centroid" else {}),
            **({"window": variant.window} if variant.window else {}),
            **({} if self.own_similarity else {"statistics": source}),
        }
