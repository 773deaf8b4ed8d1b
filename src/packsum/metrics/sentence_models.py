"""Loads a model of sentence-transformers, runs it, and says which one it is."""

import contextlib
import functools
import hashlib
import json
import logging
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from packsum.errors import InputError
from packsum.runtime import clock, interrupts
from packsum.terminal import in_one_line

_AT_ONCE = 512  # Texts between looks for Ctrl-C.
_LOCK = threading.Lock()  # A Dask worker has threads, and they cannot share a tokenizer.


class Loaded(NamedTuple):
    model: Any
    fingerprint: str


def is_model(given: object) -> bool:
    return hasattr(given, "encode_document") and hasattr(given, "state_dict")


def stamp_of(source: str) -> int:
    """It changes when a folder's files do, as after more training."""
    files = sorted(Path(source).rglob("*")) if Path(source).is_absolute() else []
    stats = (path.stat() for path in files if path.is_file())
    return hash(tuple((stat.st_size, stat.st_ctime_ns, stat.st_mtime_ns) for stat in stats))


def load(source: str, stamp: int) -> Loaded:
    """Once in a process for each `stamp`, outside any time limit."""
    with clock.paused(), _LOCK:
        return _load(source, stamp)


def encode(model: Any, texts: Sequence[str], is_query: bool) -> Any:
    """With the model's prompt for queries or for documents, if it has one."""
    import numpy as np

    run, rows = model.encode_query if is_query else model.encode_document, []
    # Half of a surrogate pair, which JSON can hold, would stop the tokenizer.
    texts = [text.encode(errors="replace").decode() for text in texts]
    for first in range(0, len(texts), _AT_ONCE):
        interrupts.release()
        with _LOCK:
            rows.append(run(texts[first : first + _AT_ONCE], show_progress_bar=False))
    return np.concatenate(rows)


def fingerprint(model: Any) -> str:
    """Of all that decides its vectors: weights, modules, prompts, window and tokenizer."""
    import torch

    found = hashlib.sha256()
    for weights in model.state_dict().values():
        found.update(weights.detach().cpu().contiguous().flatten().view(torch.uint8).numpy())
    inner, tokenizer = model.transformers_model, model.tokenizer
    config = {} if inner is None else inner.config.to_diff_dict()
    tokenizer = getattr(tokenizer, "backend_tokenizer", tokenizer)
    rules = json.loads(tokenizer.to_str()) if hasattr(tokenizer, "to_str") else {}
    # These say where it was saved, or how it was last called.
    passing = "_name_or_path", "transformers_version", "padding", "truncation"
    settings = [
        {key: value for key, value in (config | rules).items() if key not in passing},
        {} if rules else tokenizer.get_vocab(),
        [repr(model), model.prompts, model.default_prompt_name],
        [model.max_seq_length, model.truncate_dim],
    ]
    found.update(json.dumps(settings, sort_keys=True, default=str).encode())
    return found.hexdigest()


@functools.lru_cache(4)
def _load(source: str, stamp: int) -> Loaded:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError(
            "an encoder needs sentence-transformers: install packsum with the extra [embedding]"
        ) from None
    try:
        with _quiet():
            model = SentenceTransformer(source, device="cpu", trust_remote_code=False)
    except Exception as error:
        cause = in_one_line(str(error))
        if "trust_remote_code" in str(error):
            cause = "it brings code of its own; if you trust that, load it and pass the model"
        raise InputError(f"cannot load the encoder {source!r}: {cause}") from error
    return Loaded(model, fingerprint(model))


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    from transformers.utils import logging as bars

    with contextlib.ExitStack() as restore:
        if bars.is_progress_bar_enabled():
            restore.callback(bars.enable_progress_bar)
            bars.disable_progress_bar()
        for name in "huggingface_hub", "sentence_transformers", "transformers":
            logger = logging.getLogger(name)
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.ERROR)
        yield
