"""From texts to unit vectors, by a model's name or folder, a model, or a function."""

import hashlib
import os
import pickle
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from packsum import defaults
from packsum.errors import InputError
from packsum.metrics import sentence_models as models
from packsum.metrics.given import called, floats, name_of, shown

if TYPE_CHECKING:
    from packsum.runtime.kernel import Floats

_ENTRY_BYTES = 2**9


class _Recent:
    """Vectors of whole lists of texts. A text's last bits depend on those encoded with it."""

    def __init__(self, most_bytes: int) -> None:
        self._vectors, self._room = OrderedDict[bytes, "Floats"](), most_bytes
        self._lock = threading.Lock()

    def get(self, key: bytes) -> "Floats | None":
        with self._lock:
            if key in self._vectors:
                self._vectors.move_to_end(key)
            return self._vectors.get(key)

    def put(self, key: bytes, vectors: "Floats") -> None:
        with self._lock:
            if self._vectors.setdefault(key, vectors) is vectors:
                self._room -= vectors.nbytes + _ENTRY_BYTES
            while self._room < 0 and len(self._vectors) > 1:
                self._room += self._vectors.popitem(last=False)[1].nbytes + _ENTRY_BYTES


_RECENT = _Recent(2**27)


class Encoder:
    """It loads nothing until it is used. Two are equal if they have the same name or object."""

    def __init__(self, given: Any = defaults.ENCODER) -> None:
        if isinstance(given, str | os.PathLike):
            given = _name_or_folder(given)
        elif not callable(given) and not callable(getattr(given, "encode", None)):
            raise InputError(
                f"an encoder is a name, a folder, a model or a function, not {shown(given)}"
            )
        self._given = given
        # The user's object may change, so its vectors serve only the run that made this.
        self._run = "" if isinstance(given, str) else os.urandom(16).hex()

    @classmethod
    def parse(cls, given: object) -> "Encoder":
        """From the option `encoder`. Goals that are given one `Encoder` share its vectors."""
        if isinstance(given, Encoder):
            return given
        return cls() if given is None else cls(given)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Encoder) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __getstate__(self) -> dict[str, Any]:
        """Workers then leave the run to this process. Each job would carry all the weights."""
        if models.is_model(getattr(self._given, "__self__", self._given)):
            raise pickle.PicklingError("a model stays in its process; give its name or folder")
        return vars(self)

    @property
    def settings(self) -> dict[str, object]:
        """Its part of a signature."""
        if not isinstance(given := self._given, str):
            return {"encoder": f"own-{name_of(given)}"}
        name = Path(given).name if Path(given).is_absolute() else given
        return {"encoder": name.replace("|", "-"), "weights": self.fingerprint[:12]}

    @cached_property
    def fingerprint(self) -> str:
        """Empty for a function, which is known only by what it returns."""
        if isinstance(self._given, str):
            return models.load(self._given, self._stamp).fingerprint
        return models.fingerprint(self._given) if models.is_model(self._given) else ""

    def vectors(self, texts: Sequence[str], *, is_query: bool = False) -> "Floats":
        """A row for each text, of length 1, or 0 where the encoder gave only zeros."""
        import numpy as np

        about = self._run or self.fingerprint, is_query, *texts
        key = hashlib.sha256(ascii(about).encode()).digest()
        if (vectors := _RECENT.get(key)) is None:
            vectors = floats(self._encode(list(texts), is_query), "the encoder's vectors")
            if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
                raise InputError(
                    f"the encoder gave the shape {vectors.shape} for {len(texts)} texts; "
                    "it must give a row for each"
                )
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
            vectors /= np.where(lengths > 0, lengths, 1)
            vectors.flags.writeable = False
            _RECENT.put(key, vectors)
        return vectors

    def _encode(self, texts: list[str], is_query: bool) -> Any:
        if isinstance(given := self._given, str):
            given, fingerprint = models.load(given, self._stamp)
            if fingerprint != self.fingerprint:
                raise InputError(
                    f"the encoder {self._given!r} is not the one that the run began on"
                )
        if models.is_model(given):
            return called("the encoder", models.encode, given, texts, is_query)
        return called("the encoder", getattr(given, "encode", given), texts)

    @cached_property
    def _stamp(self) -> int:
        return models.stamp_of(self._given)

    @property
    def _key(self) -> object:
        return self._given if isinstance(self._given, str) else id(self._given)


def _name_or_folder(given: "str | os.PathLike[str]") -> str:
    """A folder's path is made absolute, since a worker may have another working folder."""
    if not (name := os.fspath(given).strip()):
        raise InputError("the encoder's name is empty")
    if os.path.isdir(path := os.path.expanduser(name)):  # noqa: PTH111, PTH112 (these never raise)
        return str(Path(path).resolve())
    if not isinstance(given, str) or name.startswith((".", "~")) or Path(name).is_absolute():
        raise InputError(f"the encoder {name!r} is not a folder")
    return name
