"""A user's own similarity: sentence vectors, or a function of two lists of texts."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from packsum.errors import InputError
from packsum.metrics.encoder import Encoder
from packsum.mmr.similarities.cosine import VectorSpace
from packsum.mmr.vocabulary import Floats, Ints, with_query


def embedded(
    texts: Sequence[str], encode: Callable[[list[str]], ArrayLike], query: str | None = None
) -> VectorSpace:
    """With a query, Sim1 is the plain cosine to it, on the same scale as Sim2."""
    everything = with_query(texts, query)
    if query is not None and isinstance(model := getattr(encode, "__self__", None), Encoder):
        # Apart, so that queries over the same texts share their vectors.
        vectors: ArrayLike = np.vstack(
            [model.vectors(texts), model.vectors([query], is_query=True)]
        )
    else:
        vectors = encode(everything)
    space = VectorSpace(_checked(vectors, len(everything)))
    if query is not None:
        space.relevance = space.to_last()
    return space


class Pairwise:
    """Its values are used as they are, so they should lie between 0 and 1."""

    def __init__(
        self,
        texts: Sequence[str],
        similarity: Callable[[list[str], list[str]], ArrayLike],
        query: str | None = None,
    ) -> None:
        self._texts, self._similarity = list(texts), similarity
        self.relevance = self._to(" ".join(texts) if query is None else query)

    def between(self, rows: Ints, columns: Ints) -> Floats:
        ours, theirs = ([self._texts[index] for index in side] for side in (rows, columns))
        return _checked(self._similarity(ours, theirs), len(ours), len(theirs))

    def new_summary(self) -> Callable[[int], Floats]:
        summary = []

        def add(index: int) -> Floats:
            summary.append(index)
            return self._to(" ".join(self._texts[each] for each in sorted(summary)))

        return add

    def _to(self, text: str) -> Floats:
        return _checked(self._similarity(self._texts, [text]), len(self._texts), 1)[:, 0]


def _checked(result: ArrayLike, rows: int, columns: int | None = None) -> Floats:
    matrix = np.asarray(result, float)
    if matrix.ndim != 2 or matrix.shape != (rows, columns or matrix.shape[1]):
        wanted = f"({rows}, {columns or 'any'})"
        raise InputError(f"the similarity gave an array of shape {matrix.shape}, not {wanted}")
    if not np.isfinite(matrix).all():
        raise InputError("the similarity gave NaN or infinity")
    return matrix
