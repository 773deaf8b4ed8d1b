"""What a user's function or an encoder gave for a document, so that it is asked only once.

A result lives on the `TokenizedDocument`, and travels with it to a worker. Each run makes its own
of those, so no run sees what a function gave in an earlier one.
"""

import threading
import weakref
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from packsum.errors import InputError
from packsum.runtime import clock, interrupts
from packsum.text.tokenized import TokenizedDocument

_SLOT_BYTES = 2**10


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Result = TypeVar("Result", bound=Sized)


@dataclass
class _Slot:
    result: Any = None
    refusal: str | None = None


@dataclass
class Room:
    """Empties the oldest slots once all that were filled pass `most_bytes`. The newest stays."""

    most_bytes: int = 2**29
    _bytes: int = 0
    _slots: deque[tuple[weakref.ref[_Slot], int]] = field(default_factory=deque)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def admit(self, slot: _Slot, size: int) -> None:
        with self._lock:
            self._bytes += size
            while self._slots and self._bytes > self.most_bytes:
                oldest, freed = self._slots.popleft()
                self._bytes -= freed
                if alive := oldest():
                    alive.result = None
            self._slots.append((weakref.ref(slot), size))


ROOM = Room()


def remembered(text: TokenizedDocument, key: Hashable, compute: Callable[[], Result]) -> Result:
    """What `compute` gives, outside any time limit. Its `InputError` gets the document's id."""
    slot = text.remembered.setdefault(key, _Slot())
    if slot.refusal is not None:
        raise text.document.error(slot.refusal)
    result: Result | None = slot.result
    if result is None:
        interrupts.release()
        try:
            with clock.paused():
                slot.result = result = compute()
        except InputError as refusal:
            slot.refusal = str(refusal)
            raise text.document.error(slot.refusal) from refusal.__cause__
        ROOM.admit(slot, result.nbytes + _SLOT_BYTES)
    return result
