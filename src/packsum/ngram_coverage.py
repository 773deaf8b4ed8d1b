"""The n-grams that an extract covers, as a `Coverage` objective."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from packsum.oracle.coverage import NO_TAIL, Coverage
from packsum.text.ngrams import BASE, Ints, Tokens, Vocabulary


class Levels(NamedTuple):
    """What the first, second, ... hit of each n-gram is worth, in the rows of a `Coverage`."""

    grams: Ints
    """Their keys, ascending."""
    start: Ints
    weight: Ints


def coverage_of(
    utterances: Tokens, vocabulary: Vocabulary, levels: Levels, order: int, *, seams: bool
) -> Coverage:
    grams, level_start, level_weight = levels
    size = len(utterances.start) - 1

    keys, holder = vocabulary.ngram_keys(utterances, order, cross_sentences=False)
    gram, found = _find(grams, keys)
    width = max(len(grams), 1)
    holds, hold_count = np.unique(holder[found] * width + gram[found], return_counts=True)

    # A unigram cannot span a seam.
    tail, seam_start, seam_tail, seam_gram = _seams(
        utterances, grams if seams and order == 2 else grams[:0]
    )
    return Coverage(
        constant=0,
        gain=np.zeros(size, np.int64),
        hold_start=np.searchsorted(holds, np.arange(size + 1) * width),
        hold_gram=holds % width,
        hold_count=hold_count,
        tail=tail,
        seam_start=seam_start,
        seam_tail=seam_tail,
        seam_gram=seam_gram,
        level_start=level_start,
        level_weight=level_weight,
    )


def levels_of(references: Sequence[tuple[Ints, Ints]]) -> Levels:
    """From each reference's keys and counts. Level k is worth the references with k or more."""
    grams, gram = np.unique(np.concatenate([keys for keys, _ in references]), return_inverse=True)
    counts = np.concatenate([counts for _, counts in references])
    depth = np.zeros(len(grams), np.int64)
    np.maximum.at(depth, gram, counts)
    level_start = _starts(depth)
    level_weight = np.bincount(_ranges(level_start[gram], counts), minlength=level_start[-1])
    return Levels(grams, level_start, level_weight)


def _seams(utterances: Tokens, bigrams: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Each utterance's tail, and the bigrams that an earlier tail makes with its first token."""
    size = len(utterances.start) - 1
    spoken = np.flatnonzero(np.diff(utterances.start))
    first_token = utterances.numbers[utterances.start[spoken]]
    last_token = utterances.numbers[utterances.start[spoken + 1] - 1]
    last_tokens, earliest, ending = np.unique(last_token, return_index=True, return_inverse=True)
    tail = np.full(size, NO_TAIL, np.int64)
    tail[spoken] = ending + 1

    left, possible = _find(last_tokens, bigrams // BASE)
    gram = np.flatnonzero(possible)
    gram = gram[np.argsort(bigrams[gram] % BASE, kind="stable")]
    right = bigrams[gram] % BASE
    begin = np.searchsorted(right, first_token, "left")
    matches = np.searchsorted(right, first_token, "right") - begin
    seam_gram = gram[_ranges(begin, matches)]
    taker = np.repeat(spoken, matches)
    in_order = spoken[earliest[left[seam_gram]]] < taker
    seam_gram, taker = seam_gram[in_order], taker[in_order]
    return tail, _starts(np.bincount(taker, minlength=size)), left[seam_gram] + 1, seam_gram


def _find(ordered: Ints, wanted: Ints) -> tuple[Ints, np.typing.NDArray[np.bool_]]:
    """Where each wanted number stands among the ordered ones, and whether it is there."""
    place = np.searchsorted(ordered, wanted)
    return place, np.append(ordered, -1)[place] == wanted


def _starts(sizes: Ints) -> Ints:
    return np.concatenate(([0], np.cumsum(sizes)))


def _ranges(begins: Ints, sizes: Ints) -> Ints:
    """The concatenation of `range(begin, begin + size)` for each pair."""
    return np.repeat(begins - _starts(sizes)[:-1], sizes) + np.arange(sizes.sum())
