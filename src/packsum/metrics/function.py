"""Any function `(document, selection) -> number` as a metric. Nothing is assumed of its values."""

import os
from dataclasses import dataclass, field
from fractions import Fraction

from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.metrics.given import called, exact, shown
from packsum.metrics.own import ExtractScorer, Own, OwnMetric
from packsum.oracle.objectives.capabilities import Scaled
from packsum.text.tokenized import TokenizedDocument

_KEPT_VALUES = 2**13


@dataclass(frozen=True)
class OwnFunction(OwnMetric):
    _run: str = field(default_factory=lambda: os.urandom(16).hex(), compare=False, repr=False)

    def content(self, text: TokenizedDocument) -> list[str]:
        """Another in each run. Nothing shows that a function, and all it reads, is as it was."""
        return [self._run]

    def scorer(self, text: TokenizedDocument) -> "_Scorer":
        return _Scorer(text.own_values.setdefault(self.own, _Values(self.own, text.document)))


@dataclass
class _Values:
    """The objective. A search comes back to its extracts, and a function may be slow."""

    own: Own
    document: Document
    _known: dict[Selection, Fraction] = field(default_factory=dict)
    _highest: Fraction | None = None

    def value(self, selection: Selection) -> Fraction:
        if (value := self._known.get(selection)) is not None:
            return value
        value = self.afresh(selection)
        if self._highest is None or value > self._highest:  # A proof may come to rest on it.
            self._known[selection] = self._highest = value
            self.afresh(selection)
        return value

    def afresh(self, selection: Selection) -> Fraction:
        """Calls the function, which must agree with what it said before."""
        selection, who = tuple(map(int, selection)), f"the metric {self.own.label}"
        try:
            returned = called(who, self.own.function, self.document, selection)
            if (value := exact(returned)) is None:
                raise InputError(f"{who} returned {shown(returned)}, which is no finite number")
        except InputError as refusal:
            raise InputError(f"for {_in_words(selection)}, {refusal}") from refusal.__cause__
        if (before := self._known.get(selection, value)) != value:
            raise InputError(
                f"for {_in_words(selection)}, {who} returned {float(before)} and then "
                f"{float(value)}; it must be deterministic"
            )
        if len(self._known) < _KEPT_VALUES:
            self._known[selection] = value
        return value


@dataclass(frozen=True)
class _Scorer(ExtractScorer):
    values: _Values

    def score(self, selection: Selection) -> Fraction:
        try:
            return self.values.afresh(selection)
        except InputError as refusal:
            raise self.values.document.error(str(refusal)) from refusal.__cause__

    def objective(self) -> Scaled:
        return Scaled(self.values, 1)


def _in_words(selection: Selection) -> str:
    return f"the selection {shown(selection)}" if selection else "the empty selection"
