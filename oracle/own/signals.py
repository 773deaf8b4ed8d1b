"""Ctrl-C for a user's solver, which never asks for the signals that packsum holds back."""

import functools
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import ParamSpec, TypeVar

from packsum.runtime import interrupts

P = ParamSpec("P")
T = TypeVar("T")


class Gate:
    """While it is `open` signals act at once, but for the calls that it has `shielded`."""

    def __init__(self) -> None:
        self._shields = 0
        self._stop: BaseException | None = None

    @contextmanager
    def open(self) -> Iterator[None]:
        """A signal's exception leaves it, whatever the user's code has made of that."""
        is_main = threading.current_thread() is threading.main_thread()
        handlers = {number: signal.getsignal(number) for number in interrupts.STOP_SIGNALS}
        holding = {int(n): each for n, each in handlers.items() if is_main and callable(each)}

        def act(number: int, frame: FrameType | None) -> None:
            self._noting(holding[number], number, frame)
            if not self._shields:
                self._noting(interrupts.release)

        try:
            for number in holding:
                signal.signal(number, act)
            yield
        finally:
            for number, handler in holding.items():
                signal.signal(number, handler)
            if self._stop:
                raise self._stop from None

    def shielded(self, function: Callable[P, T]) -> Callable[P, T]:
        """For what may run a kernel."""

        @functools.wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> T:
            if threading.current_thread() is not threading.main_thread():
                return function(*args, **kwargs)
            self._shields += 1
            try:
                return function(*args, **kwargs)
            except (KeyboardInterrupt, SystemExit) as stop:  # Released by a look at the clock.
                self._stop = stop
                raise
            finally:
                self._shields -= 1
                self._noting(interrupts.release)

        return call

    def _noting(self, handler: Callable[..., object], *arguments: object) -> None:
        try:
            handler(*arguments)
        except BaseException as stop:
            self._stop = stop
            raise
