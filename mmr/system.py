"""MMR as users name it. What they leave open is set as the development meetings chose."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from packsum import defaults
from packsum.errors import InputError
from packsum.metrics.encoder import Encoder
from packsum.metrics.sentence_models import is_model
from packsum.mmr.similarities import SIMILARITIES
from packsum.mmr.variant import Variant, tuned
from packsum.registry import name_in

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Embeddings:
    """A similarity from sentence vectors. `encode` turns a list of texts into a row for each.

    It may also be a model of sentence-transformers, or its name or folder.
    """

    encode: Callable[[list[str]], "ArrayLike"]

    def __init__(self, encode: object = defaults.ENCODER) -> None:
        is_function = callable(encode) and not is_model(encode)
        object.__setattr__(self, "encode", encode if is_function else Encoder(encode).vectors)


OwnSimilarity = Embeddings | Callable[[list[str], list[str]], "ArrayLike"]

_OWN = Variant("own", approx_1=False, approx_2=0, lambda_=0.7)  # Nothing was tuned for these.


@dataclass(frozen=True)
class MMR:
    """Maximal marginal relevance: lambda * relevance - (1 - lambda) * redundancy.

    Relevance is to the document's query if it has one, and else to the whole document.

    `similarity` is `cosine`, `centroid`, `corpus`, `corpus-pos`, an `Embeddings`, or a function
    that takes two lists of texts and returns the matrix of their similarities.
    `approx_1` measures redundancy once, against the more relevant utterances.
    `approx_2` keeps as candidates the most relevant, up to so many budgets; 0 keeps all.
    `threshold` is the centroid's, and `window` is that of the corpus measure's PMI.
    """

    similarity: str | OwnSimilarity | None = None
    approx_1: bool | None = None
    approx_2: int | None = None
    lambda_: float | None = None
    threshold: float | None = None
    window: int | None = None

    def __post_init__(self) -> None:
        if not (self.similarity is None or self.own):
            name = name_in(SIMILARITIES, str(self.similarity), "similarity")
            object.__setattr__(self, "similarity", name)
        _require("lambda", self.lambda_, float, 0, 1)
        _require("approx_2", self.approx_2, int, 0, 1000)
        _require("the threshold", self.threshold, float, 0, math.inf)
        _require("the window", self.window, int, 2, 100)

    @property
    def own(self) -> OwnSimilarity | None:
        given = self.similarity
        return given if isinstance(given, Embeddings) or callable(given) else None

    def variant(self, *, has_background: bool) -> Variant:
        """Of the variants that agree with what is given, the best on the development meetings."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        if self.own:
            variant = replace(_OWN, **{**given, "similarity": _OWN.similarity})
        else:
            if self.threshold is not None:
                given.setdefault("similarity", "centroid")
            switches = [name for name in ("similarity", "approx_1", "approx_2") if name in given]
            chosen = min(
                tuned("input"),
                key=lambda each: [getattr(each, name) != given[name] for name in switches],
            )
            if has_background:  # The same variant, with the settings that suit such statistics.
                chosen = next(each for each in tuned("training") if each.label == chosen.label)
            variant = replace(chosen, **given)
        similarity = variant.similarity
        if self.threshold is not None and similarity != "centroid":
            raise InputError(f"a threshold is for the similarity centroid, not {similarity}")
        if self.window is not None and not similarity.startswith("corpus"):
            raise InputError(f"a window is for the corpus similarities, not {similarity}")
        return variant


def _require(name: str, value: object, kind: type, lowest: float, highest: float) -> None:
    is_number = isinstance(value, int | float) and (kind is float or isinstance(value, int))
    if value is not None and not (is_number and lowest <= value <= highest):  # type: ignore[operator]
        number = "whole number" if kind is int else "number"
        raise InputError(f"{name} must be a {number} from {lowest} to {highest}, not {value!r}")
