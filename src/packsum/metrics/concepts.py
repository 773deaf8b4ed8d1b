"""Weighted concepts: the weight of those that an extract holds, over the weight of all."""

import functools
import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any

from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.lazy import OnFirstUse
from packsum.marks import concept_name
from packsum.metrics.given import called, exact, shown
from packsum.metrics.own import REFUSED, ExtractScorer, OfExtracts, Own
from packsum.metrics.remembered import remembered
from packsum.metrics.scoring import Scoring
from packsum.oracle.objectives.capabilities import Scaled
from packsum.text.tokenized import TokenizedDocument

if TYPE_CHECKING:
    from packsum.oracle.objectives import real_weights
else:  # It loads numba, which scoring alone does not need.
    real_weights = OnFirstUse("packsum.oracle.objectives.real_weights")

MOST_MENTIONS = 5_000_000
"""Of concepts, in all of a document's utterances."""
_SIMPLE = 10**6


class Concepts(Own):
    """The metric `concepts`, with concepts and weights from `function(document)`.

    It returns a collection of concepts for each utterance, and then each weighs 1; or a pair of
    those and a dict of weights; or for each utterance a dict from its concepts to their weights.
    A concept is anything hashable. `name` is the metric's, in reports and signatures.
    """

    prefix = "concepts-"


@dataclass(frozen=True)
class ConceptCoverage(OfExtracts):
    scoring: Scoring
    own: Concepts | None = None
    """With none, they are the input's."""

    @property
    def name(self) -> str:
        return self.own.label if self.own else "concepts"

    @property
    def heading(self) -> str:
        return self.name if self.own else "Concept coverage"

    def settings(self, document: Document) -> dict[str, object]:
        return super().settings(document) if self.own else {}

    def content(self, text: TokenizedDocument) -> list[str]:
        try:
            scorer = self.scorer(text)
        except InputError:
            return [REFUSED]
        return [repr(scorer.held), " ".join(map(hex, scorer.weights))]

    def scorer(self, text: TokenizedDocument) -> "_Scorer":
        return remembered(text, self.own or "concepts", lambda: self._scorer(text.document))

    def _scorer(self, document: Document) -> "_Scorer":
        if self.own:
            who, count = f"the function of {self.name}", len(document.utterances)
            returned = called(who, _listed, called(who, self.own.function, document))
            return _numbered(*_concepts_and_weights(returned, count, who))
        if fault := document.faults.get("concepts") or document.faults.get("concept_weights"):
            raise InputError(fault)
        held = [utterance.concepts for utterance in document.utterances]
        if all(each is None for each in held):
            raise InputError('no utterance has "concepts", which the metric concepts needs')
        return _numbered(held, _by_name(document.concept_weights))


@dataclass(frozen=True)
class _Scorer(ExtractScorer):
    held: list[list[int]]
    """Each utterance's concepts, by number."""
    weights: list[int]
    """Exactly in the ratios of those given."""
    whole: int

    @property
    def nbytes(self) -> int:
        return 80 * (len(self.held) + len(self.weights)) + 8 * sum(map(len, self.held))

    def score(self, selection: Selection) -> Fraction:
        covered = {concept for j in selection for concept in self.held[j]}
        return Fraction(sum(self.weights[concept] for concept in covered), self.whole)

    def objective(self) -> Scaled:
        return real_weights.concept_coverage(self.held, self.weights)


def _by_name(given: Any) -> dict[str, Any]:
    """An utterance names the concept 2 as "2", so its weight must too."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"concept_weights must map names to weights, and is {shown(given)}")
    try:
        weights = {concept_name(concept): weight for concept, weight in (given or {}).items()}
    except InputError as cause:
        raise InputError(f"concept_weights {cause}") from None
    if len(weights) < len(given or {}):
        raise InputError("concept_weights names a concept twice, as a number and as text")
    return weights


def _refuse_lookalikes(returned: Any, held: list[Any], who: str) -> None:
    """A matrix's cells, or pairs of a phrase and its weight, would pass for concepts."""
    rows = [each for each in held if isinstance(each, list | tuple)]
    is_table = len(rows) == len(held) and len({len(row) for row in rows}) == 1 and len(rows[0]) > 2
    is_table = is_table and all(isinstance(c, Real) and c in (0, 1) for row in rows for c in row)
    if is_table or len(getattr(returned, "shape", ())) == 2:
        raise InputError(f"{who} returned a matrix; list the concepts that each utterance holds")
    for concept in (row[0] for row in rows if row):
        if isinstance(concept, tuple) and any(map(_is_float, concept)):
            advice = "give each utterance a dict from concepts to weights"
            raise InputError(f"{who} returned the pair {shown(concept)}; {advice}")


def _is_float(given: object) -> bool:
    return isinstance(given, Real) and not isinstance(given, Rational)


def _is_collection(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def _listed(given: Any, depth: int = 3) -> Any:
    """A generator runs the user's code, and may raise, only when it is read."""
    if depth and isinstance(given, Iterator | list | tuple):
        items = [_listed(each, depth - 1) for each in given]
        return tuple(items) if isinstance(given, tuple) else items
    return given


def _concepts_and_weights(returned: Any, utterances: int, who: str) -> tuple[list[Any], Any]:
    weights: Any = {}
    is_pair = isinstance(returned, tuple | list) and len(returned) == 2
    if is_pair and isinstance(returned[1], Mapping) and not isinstance(returned[0], Mapping | None):
        returned, weights = returned
    if not _is_collection(returned) or isinstance(returned, Mapping | Set):
        raise InputError(f"{who} returned {shown(returned)}, not each utterance's concepts")
    if len(held := list(returned)) != utterances:
        raise InputError(f"{who} gave concepts for {len(held)} utterances, not {utterances}")
    _refuse_lookalikes(returned, held, who)
    weights = dict(weights)
    for own in (each for each in held if isinstance(each, Mapping)):
        for concept, weight in own.items():
            if exact(first := weights.setdefault(concept, weight)) != exact(weight):
                both = f"{shown(first)} and {shown(weight)}"
                raise InputError(f"{who} gave the concept {shown(concept)} two weights, {both}")
    return held, weights


def _numbered(held: list[Any], given: Mapping[Any, Any]) -> _Scorer:
    """Numbers follow holders and weights, so that neither names nor hash seeds decide a tie."""
    weights = {concept: _weight(concept, weight) for concept, weight in given.items()}
    holders: dict[Hashable, list[int]] = {concept: [] for concept in weights}
    mentions = 0
    for j, own in enumerate(held):
        mentions += len(concepts := _concepts_of(j, own))
        if mentions > MOST_MENTIONS:
            raise InputError(f"its utterances hold over {MOST_MENTIONS:,} concepts, the limit")
        for concept in concepts:
            holders.setdefault(concept, []).append(j)
    if not holders:
        raise InputError("it has no concepts")
    unit = math.lcm(*{weight.denominator for weight in weights.values()})
    scaled = {c: weight.numerator * (unit // weight.denominator) for c, weight in weights.items()}
    ordered = sorted((own, scaled.get(concept, unit)) for concept, own in holders.items())
    numbers: list[list[int]] = [[] for _ in held]
    for number, (own, _) in enumerate(ordered):
        for j in own:
            numbers[j].append(number)
    if not (whole := sum(weight for _, weight in ordered)):
        raise InputError("all its concepts weigh 0")
    return _Scorer(numbers, [weight for _, weight in ordered], whole)


def _concepts_of(index: int, given: Any) -> set[Hashable]:
    try:
        if given is None or _is_collection(given):
            return set(() if given is None else given)
    except TypeError:  # One is not hashable.
        pass
    raise InputError(f"utterance {index} has the concepts {shown(given)}; give a list of names")


def _weight(concept: Hashable, given: object) -> Fraction:
    if isinstance(given, bool) or (weight := exact(given)) is None or weight < 0:
        raise InputError(
            f"the concept {shown(concept)} weighs {shown(given)}; "
            "a weight must be a finite number, 0 or more"
        )
    is_long = isinstance(given, float) and weight.denominator > _SIMPLE
    return _simplest(weight) if is_long else weight


@functools.lru_cache(2**12)
def _simplest(weight: Fraction) -> Fraction:
    """The float 1 / 3 stands for a third, so that three of them tie with a weight of 1."""
    simple = weight.limit_denominator(_SIMPLE)
    return simple if float(simple) == float(weight) else weight
