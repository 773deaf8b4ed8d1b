"""The references' grams, where a gram is the tokens at some offsets from a start."""

import copy
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from packsum.runtime.kernel import Flags, Ints
from packsum.text.numbering import UNKNOWN, Numbered

Offsets = Sequence[int]

MOST_TERMS = 2**15  # A key of four tokens is then a number of 60 bits.


class Split(NamedTuple):
    """A seam within a gram. Offsets count from the first token after the seam."""

    ending: list[int]
    """They are below 0."""
    opening: list[int]
    endings: Ints
    """The key of each reference gram's part before the seam."""
    openings: Ints


class Grams:
    """Those with these `shapes`, of which the references have at least one.

    A key has a digit for each token, from 1, and 0 is no key. Grams are numbered by their keys.
    """

    def __init__(self, text: Numbered, shapes: Sequence[Offsets]) -> None:
        self.text, self.shapes, self.radix = text, shapes, text.vocabulary + 2
        self.wildcard = text.vocabulary
        """A term that no text has."""
        self.reach = max(offsets[-1] for offsets in shapes)
        """The most tokens that a gram has on one side of a seam."""
        self.cuts = text.line_start[text.reference_start[-1] :]
        # SU4 does not count a text's last unigram.
        self.reference, key = self.within(text.line_start[text.reference_start], followed_by=1)
        self.keys, self.gram = np.unique(key, return_inverse=True)

    def key_of(self, tokens: Ints) -> Ints:
        """That of each row."""
        key = tokens[:, 0] + 1
        for column in tokens.T[1:]:  # Sums along so short an axis are slow.
            key = (key * self.radix + column + 1) * (key > 0) * (column != UNKNOWN)
        return np.asarray(key)

    def number(self, key: Ints) -> Ints:
        return place_in(self.keys, key)

    def within(self, cuts: Ints, followed_by: int = 0) -> tuple[Ints, Ints]:
        """The piece and the key of each gram that lies between two of these `cuts`.

        Its first token must be `followed_by` so many more there.
        """
        start, piece = np.arange(cuts[0], cuts[-1]), np.arange(len(cuts) - 1).repeat(np.diff(cuts))
        start, piece = (each[self.text.numbers[start] != UNKNOWN] for each in (start, piece))
        fits = [start + max(offsets[-1], followed_by) < cuts[piece + 1] for offsets in self.shapes]
        keys = [
            self.key_of(self.text.numbers[start[each, None] + offsets])
            for each, offsets in zip(fits, self.shapes, strict=True)
        ]
        return np.concatenate([piece[each] for each in fits]), np.concatenate(keys)

    @cached_property
    def holds(self) -> tuple[Ints, Ints, Ints]:
        """The grams within each utterance: a `Coverage`'s three arrays for them."""
        holder, key = self.within(self.cuts)
        gram, count = self.number(key), len(self.keys)
        holds, times = np.unique((holder * count + gram)[gram != UNKNOWN], return_counts=True)
        return np.searchsorted(holds // count, np.arange(len(self.cuts))), holds % count, times

    @cached_property
    def levels(self) -> tuple[Ints, Ints]:
        """A gram's level k is worth the references that hold it k times or more."""
        references = len(self.text.reference_start)
        pairs, times = np.unique(self.gram * references + self.reference, return_counts=True)
        level = np.arange(times.sum()) - (times.cumsum() - times).repeat(times)
        gram = (pairs // references).repeat(times)
        levels, weight = np.unique(gram * times.max() + level, return_counts=True)
        return np.searchsorted(levels // times.max(), np.arange(len(self.keys) + 1)), weight

    @cached_property
    def heads(self) -> Ints:
        """A row for each utterance, with its first tokens. UNKNOWN fills up a short one's."""
        return self._tokens(self.cuts[:-1, None] + np.arange(self.reach))

    @cached_property
    def ends(self) -> Ints:
        """The same for its last tokens."""
        return self._tokens(self.cuts[1:, None] + np.arange(-self.reach, 0))

    @cached_property
    def splits(self) -> list[Split]:
        return list(self._splits())

    def with_seams_of(self, selectable: Flags) -> "Grams":
        """The same, where no gram enters or leaves any other utterance."""
        fewer = copy.copy(self)
        fewer.heads = np.where(selectable[:, None], self.heads, UNKNOWN)
        fewer.ends = np.where(selectable[:, None], self.ends, UNKNOWN)
        return fewer

    def with_wildcards(self) -> "Grams":
        """The same unigrams and pairs, where a reference with (a, b) also has (`wildcard`, b).

        So an extract loses no hit if some of its pairs have the wildcard as their first token.
        """
        more, key = Grams(self.text, self.shapes), self.keys[self.gram]
        is_pair = key >= self.radix
        wild = (self.wildcard + 1) * self.radix + key[is_pair] % self.radix
        more.keys, more.gram = np.unique(np.append(key, wild), return_inverse=True)
        more.reference = np.append(self.reference, self.reference[is_pair])
        more.heads, more.ends = self.heads, self.ends
        return more

    def may_start(self, ends: Ints) -> Flags:
        """Which tokens in these rows of `ends` can be part of a gram that goes on after them."""
        may = np.zeros(ends.shape, np.bool_)
        for ending, _, endings, _ in self.splits:
            may[:, ending] |= place_in(endings, self.key_of(ends[:, ending]))[:, None] != UNKNOWN
        return may

    def _tokens(self, at: Ints) -> Ints:
        is_own = (at >= self.cuts[:-1, None]) & (at < self.cuts[1:, None])
        return np.where(is_own, self.text.numbers[at * is_own], UNKNOWN)

    def _splits(self) -> Iterator[Split]:
        for offsets in self.shapes:
            keys = self.keys[self.keys >= self.radix ** (len(offsets) - 1)]  # Not the unigrams.
            for seam in range(1, offsets[-1] + 1 if len(keys) else 0):
                ending = [each - seam for each in offsets if each < seam]
                opening = [each - seam for each in offsets if each >= seam]
                yield Split(ending, opening, *np.divmod(keys, self.radix ** len(opening)))


def place_in(ascending: Ints, values: Ints) -> Ints:
    """The first place of each of `values`, or UNKNOWN."""
    at = np.searchsorted(ascending, values).clip(max=len(ascending) - 1)
    return np.where(ascending[at] == values, at, UNKNOWN)
