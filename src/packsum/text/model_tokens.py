"""Counts text in a model's tokens, by a Hugging Face tokenizer or by the user's function.

A budget adds up the lengths of utterances, and an extract is handed out with an utterance a line.
So an utterance's length includes its line end, which GPT-2 counts as a token and BERT does not.
"""

import functools
import hashlib
import os
import re
import reprlib
import zlib
from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any

from packsum.budget import TokenCounter
from packsum.errors import InputError

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*(?<!\.json)", re.ASCII)
_FILE = "tokenizer.json"
_NEIGHBOUR = "a"
_AT_ONCE = 1024  # The library keeps about a hundred bytes for each token.


def token_counter(given: Any) -> TokenCounter:
    """From a name on the hub, a `tokenizer.json` or its folder, a tokenizer, or a function."""
    if isinstance(given, str | os.PathLike):
        return _named(os.fspath(given))
    given = getattr(given, "tokenizer", given)  # A SentenceTransformer's `encode` gives no tokens.
    if hasattr(backend := getattr(given, "backend_tokenizer", given), "to_str"):
        return _of_json("object", backend.to_str().encode())
    # A slow tokenizer of `transformers` adds special tokens in `encode`, but not in `tokenize`.
    function = getattr(given, "tokenize", None) or getattr(given, "encode", given)
    if not callable(function):
        kinds = "a name, a file, a tokenizer or a function"
        raise InputError(f"the length tokenizer must be {kinds}, not {reprlib.repr(given)}")
    return _Function(function)


@dataclass(frozen=True)
class _Tokenizer:
    """It carries its own definition, so a worker needs neither the file nor the hub."""

    name: str
    zipped: bytes = field(repr=False)

    def count(self, text: str) -> int:
        return self._counts([text])[0]

    def line_lengths(self, texts: Sequence[str]) -> list[int]:
        """What each adds between two other lines: spaces at its ends may merge with the breaks."""
        lines = [f"{_NEIGHBOUR}\n{text}\n{_NEIGHBOUR}" for text in texts]
        without = self.count(f"{_NEIGHBOUR}\n{_NEIGHBOUR}")
        batches = (lines[at : at + _AT_ONCE] for at in range(0, len(lines), _AT_ONCE))
        return [count - without for batch in batches for count in self._counts(batch)]

    def _counts(self, texts: list[str]) -> list[int]:
        whole = [text.encode(errors="replace").decode() for text in texts]  # No lone surrogates.
        try:
            encodings = _loaded(self.zipped).encode_batch_fast(whole, add_special_tokens=False)
        except Exception as error:  # The library raises no narrower kind.
            raise InputError(f"the length tokenizer failed: {_first_line(error)}") from error
        return list(map(len, encodings))


@dataclass(frozen=True)
class _Function:
    function: Callable[[str], Any] = field(hash=False)
    name: str = "function"

    def count(self, text: str) -> int:
        try:
            result = self.function(text)
        except Exception as error:
            cause = f"{type(error).__name__}: {_first_line(error)}"
            raise InputError(f"the length tokenizer raised {cause}") from error
        if isinstance(result, Mapping):
            result = result.get("input_ids", result)
        result = result.tolist() if hasattr(result, "tolist") else result
        if isinstance(result, Real) and not isinstance(result, bool):
            if (number := float(result)).is_integer() and number >= 0:
                return int(number)
        elif isinstance(result, Sized) and not isinstance(result, str | Mapping):
            is_batch = isinstance(result, list) and len(result) == 1 and isinstance(result[0], list)
            return len(result[0] if is_batch else result)  # type: ignore[index]
        shown = reprlib.repr(result)
        raise InputError(f"the length tokenizer gave {shown}, which is neither a count nor tokens")

    def line_lengths(self, texts: Sequence[str]) -> list[int]:
        return [self.count(f"{text}\n") for text in texts]


def _named(name: str) -> _Tokenizer:
    path = os.path.expanduser(name)  # noqa: PTH111
    if _HUB_NAME.fullmatch(name) and not os.path.exists(path):  # noqa: PTH110 (it may be too long)
        return _from_hub(name)
    file = Path(path, _FILE) if os.path.isdir(path) else Path(path)  # noqa: PTH112
    try:
        return _of_json("file", file.read_bytes())
    except Exception as error:
        raise InputError(f"{file}: cannot read it as a {_FILE} ({_first_line(error)})") from None


@functools.cache
def _from_hub(name: str) -> _Tokenizer:
    from tokenizers import Tokenizer

    try:
        return _Tokenizer(name, zlib.compress(Tokenizer.from_pretrained(name).to_str().encode(), 1))
    except Exception as error:
        raise InputError(
            f"the length tokenizer {name!r} is no file, and Hugging Face gave no {_FILE} "
            f"for that name ({_first_line(error)})"
        ) from None


@functools.lru_cache(maxsize=4)
def _of_json(kind: str, definition: bytes) -> _Tokenizer:
    """It is named by its content, since a path is private and says nothing to a reader."""
    _loaded(zipped := zlib.compress(definition, 1))
    return _Tokenizer(f"{kind}-{hashlib.sha256(definition).hexdigest()[:8]}", zipped)


@functools.lru_cache(maxsize=4)
def _loaded(zipped: bytes) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(zlib.decompress(zipped).decode("utf-8-sig"))
    # A definition may cut or pad every text to one length, or split at random for training.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    if getattr(tokenizer.model, "dropout", None):
        tokenizer.model.dropout = None
    return tokenizer


def _first_line(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).strip().partition("\n")[0]
