"""Packs a model's ranking of the utterances to a budget."""

from collections.abc import Iterable

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.text.tokenized import TokenizedDocument


def pack_blocking(order: Iterable[int], knapsack: Knapsack, text: TokenizedDocument) -> Selection:
    """As `Knapsack.pack`, but it also skips an utterance that shares a trigram with one taken."""
    lines, selection = text.tokens.split(b"\n"), set(knapsack.required)
    room = knapsack.capacity - knapsack.length(knapsack.required)
    taken = {trigram for j in selection for trigram in _trigrams(lines[j])}
    for j in order:
        is_open = 0 < knapsack.lengths[j] <= room and j not in selection
        if is_open and taken.isdisjoint(trigrams := _trigrams(lines[j])):
            selection.add(j)
            taken |= trigrams
            room -= knapsack.lengths[j]
    return tuple(sorted(selection))


def _trigrams(line: bytes) -> set[tuple[bytes, ...]]:
    tokens = line.split()
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))
