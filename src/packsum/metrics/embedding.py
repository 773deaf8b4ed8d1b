"""Facility location on the cosines of sentence embeddings. A negative cosine counts as 0."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.lazy import OnFirstUse
from packsum.metrics.encoder import Encoder
from packsum.metrics.facility import Targets, require_room
from packsum.metrics.own import REFUSED, ExtractScorer, OfExtracts
from packsum.metrics.remembered import remembered
from packsum.metrics.scoring import Scoring
from packsum.oracle.objectives.capabilities import Scaled
from packsum.oracle.objectives.composites import Maximum
from packsum.signature import REFERENCE_COUNT
from packsum.text.tokenized import TokenizedDocument

if TYPE_CHECKING:
    import numpy as np

    from packsum.runtime.kernel import Floats
else:
    np = OnFirstUse("numpy")

NEAREST = 50
"""So many utterances stand for a query."""


@dataclass(frozen=True)
class Embedding(OfExtracts):
    scoring: Scoring
    name = "embedding"

    @property
    def against(self) -> str:
        return self.scoring.against or "reference"

    @property
    def heading(self) -> str:
        is_best = self.against == "reference" and self.scoring.multi_ref == "best"
        return f"Embedding coverage of the {'best ' * is_best}{self.against}"

    def settings(self, document: Document) -> dict[str, object]:
        settings = {"against": self.against, **self.scoring.encoder.settings}
        if self.against == "reference":
            settings["refs"] = document.reference_kind
            settings[REFERENCE_COUNT] = len(document.references)
            settings["multi-ref"] = self.scoring.multi_ref
        return settings

    def content(self, text: TokenizedDocument) -> list[str]:
        """A model is known by its weights, so nothing is encoded, and no last bit matters."""
        if fingerprint := self.scoring.encoder.fingerprint:
            return [fingerprint, repr(text.document.query) if self.against == "query" else ""]
        try:
            return [each.digest for each in self.scorer(text).alternatives]
        except InputError:
            return [REFUSED]

    def scorer(self, text: TokenizedDocument) -> "_Scorer":
        key = self.scoring.encoder, self.against, self.scoring.multi_ref
        return remembered(text, key, lambda: _Scorer(self._targets(text.document)))

    def _targets(self, document: Document) -> list[Targets]:
        encoder, texts = self.scoring.encoder, document.texts
        if self.against == "query":
            cosines = query_cosines(document, encoder).clip(0, 1)
            nearest = np.argsort(-cosines, kind="stable")[:NEAREST]
            if not cosines.any():
                raise InputError("no utterance has a cosine above 0 to its query")
            vectors = encoder.vectors(texts)
            return [_targets(vectors[nearest], vectors, cosines[nearest])]
        if self.against == "document":
            require_room(len(texts), len(texts))
            return [_targets(vectors := encoder.vectors(texts), vectors)]
        references = _references(document)
        require_room(sum(map(len, references)), len(texts))
        if self.scoring.multi_ref == "pooled":
            references = [[sentence for each in references for sentence in each]]
        vectors = encoder.vectors(texts)
        return [_targets(encoder.vectors(each), vectors) for each in references]


def query_cosines(document: Document, encoder: Encoder) -> "Floats":
    """Each utterance's, from -1 to 1. Its `InputError` does not name the document."""
    if document.query is None:
        raise InputError("it has no query; see --query-field")
    query = encoder.vectors([document.query], is_query=True)
    return _cosines(query, encoder.vectors(document.texts)).ravel()


@dataclass(frozen=True)
class _Scorer(ExtractScorer):
    alternatives: list[Targets]
    """The highest of their scores counts. Only `--multi-ref best` has several."""

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in self.alternatives)

    def score(self, selection: Selection) -> Fraction:
        return max(each.score(selection) for each in self.alternatives)

    def objective(self) -> Scaled:
        parts = [each.objective() for each in self.alternatives]
        return parts[0] if len(parts) == 1 else Scaled(Maximum(parts), 1)


def _references(document: Document) -> list[list[str]]:
    references = [list(filter(str.strip, each)) for each in document.references]
    if not references:
        raise InputError(
            "it has no reference; see --reference-field, or --against for other targets"
        )
    if [] in references:
        raise InputError(f"reference {references.index([]) + 1} has no words")
    return references


def _cosines(rows: "Floats", columns: "Floats") -> "Floats":
    if rows.shape[1] != columns.shape[1]:
        sizes = f"{columns.shape[1]} and then of {rows.shape[1]}"
        raise InputError(f"the encoder gave vectors of {sizes} numbers")
    return rows @ columns.T


def _targets(targets: "Floats", utterances: "Floats", weights: "Floats | None" = None) -> Targets:
    cosines = _cosines(targets, utterances)
    return Targets(
        cosines.clip(0, 1, out=cosines), np.ones(len(targets)) if weights is None else weights
    )
