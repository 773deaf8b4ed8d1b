"""Every fill rule, as windows on an extract's length."""

from collections.abc import Iterator
from typing import NamedTuple

from packsum.knapsack import Knapsack


class Window(NamedTuple):
    """The extracts of a length from `least` to `most` that hold every utterance up to `short`."""

    least: int
    most: int
    short: int = 0


def windows(knapsack: Knapsack) -> Iterator[Window]:
    """Windows that hold each allowed extract once, and no other.

    An extract is full just if it holds every utterance that is no longer than the room it leaves.
    Those are the same for any room from one utterance length up to the next.
    """
    capacity = knapsack.capacity
    if not knapsack.full:
        yield Window(knapsack.least, capacity)
        return
    lengths = [knapsack.lengths[j] for j in knapsack.candidates()]
    short, rest = 0, knapsack.optional()
    for longer in [*sorted(set(lengths)), capacity + 1]:
        window = Window(max(knapsack.least, capacity - longer + 1), capacity - short, short)
        held = capacity - rest.capacity + sum(each for each in rest.lengths if each <= short)
        if max(window.least, held) > window.most:
            return
        yield window
        short = longer
