"""A progress bar on standard error."""

import contextlib
import math
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")

_ON_A_TERMINAL, _IN_A_LOG = (0.5, 0.1), (10, 10)
"""The seconds before it appears unasked, and between two showings."""


@contextlib.contextmanager
def progress_bar(
    shown: bool | None, action: str, unit: str, many: float = math.inf, **counts: Any
) -> Iterator[Callable[[int], object]]:
    """Gives the function that advances it.

    If `shown` is None, it appears after a short wait, or once it has counted to `many`.
    """
    if shown is False:
        yield lambda _: None
        return
    from tqdm import tqdm

    wait, interval = _ON_A_TERMINAL if sys.stderr.isatty() else _IN_A_LOG
    counts |= {"delay": 0 if shown else wait, "mininterval": interval, "miniters": 0}
    is_over, turn = threading.Event(), threading.RLock()

    def advance(count: int) -> None:
        with turn:
            bar.update(count)
            if bar.delay and bar.n >= many:
                bar.delay = 0
                bar.refresh()

    def appear() -> None:
        """One step may take minutes."""
        if not is_over.wait(1.1 * wait):
            advance(0)

    with tqdm(desc=action, unit=unit, **counts) as bar:
        (timer := threading.Thread(target=appear, daemon=True)).start()
        try:
            yield advance
        finally:
            is_over.set()
            timer.join()


def advancing(items: Iterable[Item], advance: Callable[[int], object]) -> Iterator[Item]:
    """The same items, each of which advances a bar by one."""
    for item in items:
        advance(1)
        yield item
