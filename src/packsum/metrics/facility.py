"""Facility location: the mean, over targets, of the best similarity to a selected utterance."""

import decimal
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import TYPE_CHECKING, Any

from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.lazy import OnFirstUse
from packsum.metrics.given import called, floats
from packsum.metrics.own import REFUSED, ExtractScorer, Own, OwnMetric
from packsum.metrics.remembered import remembered
from packsum.oracle.objectives.capabilities import Scaled
from packsum.text.tokenized import TokenizedDocument

if TYPE_CHECKING:
    import numpy as np

    from packsum.oracle.objectives import real_weights
    from packsum.runtime.kernel import Floats
else:  # Scoring with ROUGE needs neither.
    np = OnFirstUse("numpy")
    real_weights = OnFirstUse("packsum.oracle.objectives.real_weights")

MOST_SIMILARITIES = 25_000_000
"""Targets times utterances. They take 200 MB."""
_NOISE = 1e-5  # A cosine in float32 may lie so far outside its range.
_EXACT = decimal.Context(prec=decimal.MAX_PREC)


class FacilityLocation(Own):
    """The mean, over some targets, of the best similarity to a selected utterance.

    `similarities(document)` returns an array of targets by utterances, from 0 to 1, or a pair of
    that and a weight for each target. `name` is the metric's, in reports and signatures.
    """

    prefix = "facility-location-"

    def __init__(self, similarities: Callable[[Document], Any], name: str | None = None) -> None:
        super().__init__(similarities, name)


@dataclass(frozen=True, eq=False)
class Targets(ExtractScorer):
    """The scorer. Each number counts as the decimal that `repr` prints for it."""

    similarities: "Floats"
    weights: "Floats"

    @property
    def nbytes(self) -> int:
        return self.similarities.nbytes + 128 * len(self.weights)

    @property
    def digest(self) -> str:
        found = hashlib.sha256(self.similarities.data)
        found.update(self.weights.data)
        return f"{len(self.weights)} {found.hexdigest()}"

    def score(self, selection: Selection) -> Fraction:
        best = self.similarities[:, list(selection)].max(axis=1, initial=0)
        with decimal.localcontext(_EXACT):
            total = sum(map(mul, self._weights, _decimals(best)))
            return Fraction(total) / Fraction(sum(self._weights))

    def objective(self) -> Scaled:
        return real_weights.facility_location(self.similarities, self.weights)

    @cached_property
    def _weights(self) -> list[Decimal]:
        return _decimals(self.weights)


class OwnTargets(OwnMetric):
    def content(self, text: TokenizedDocument) -> list[str]:
        try:
            return [self.scorer(text).digest]
        except InputError:
            return [REFUSED]

    def scorer(self, text: TokenizedDocument) -> Targets:
        return remembered(text, self.own, lambda: self._targets(text.document))

    def _targets(self, document: Document) -> Targets:
        given = called(f"the function of {self.name}", self.own.function, document)
        given, weights = given if _is_weighted(given) else (given, None)
        if len(shape := getattr(given, "shape", ())) == 2:  # Before a copy fills the memory.
            require_room(*shape)
        matrix, count = floats(given, "the similarities"), len(document.utterances)
        if matrix.ndim != 2 or matrix.shape[1] != count or not len(matrix):
            raise InputError(
                f"the similarities have the shape {matrix.shape}; they need a row for each "
                f"target, and a column for each of the {count} utterances"
            )
        require_room(*matrix.shape)
        for extreme in matrix.min(initial=0), matrix.max(initial=0):
            if not -_NOISE <= extreme <= 1 + _NOISE:
                raise InputError(f"a similarity is {extreme:g}; clip or scale them to 0 to 1")
        return Targets(matrix.clip(0, 1, out=matrix), _weights(weights, len(matrix)))


def require_room(targets: int, utterances: int) -> None:
    if targets * utterances > MOST_SIMILARITIES:
        raise InputError(
            f"{targets:,} targets times {utterances:,} utterances pass the limit of "
            f"{MOST_SIMILARITIES:,} similarities"
        )


def _is_weighted(given: Any) -> bool:
    """Whether it is a matrix and weights. The first of two rows would hold numbers, not rows."""
    if not (isinstance(given, tuple) and len(given) == 2):
        return False
    if isinstance(first := given[0], list | tuple):
        return bool(first) and hasattr(first[0], "__len__")
    return getattr(first, "ndim", 0) == 2


def _weights(given: Any, targets: int) -> "Floats":
    weights = np.ones(targets) if given is None else floats(given, "the targets' weights")
    if weights.shape != (targets,):
        raise InputError(f"the weights have the shape {weights.shape}, for {targets} targets")
    if weights.min() < 0 or not weights.any():
        raise InputError("no target's weight may be negative, and one must be above 0")
    return weights


def _decimals(numbers: "Floats") -> list[Decimal]:
    return list(map(Decimal, map(repr, numbers.tolist())))
