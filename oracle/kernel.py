"""The one way in which packsum compiles a function."""

import functools
import hashlib
import logging
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
_WITH_KERNELS = [text for text in _SOURCES if re.search(rb"@(inner_)?kernel", text)]
_DIGEST = hashlib.sha256(b"".join(_WITH_KERNELS)).hexdigest()


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first use, and keep the machine code on disk.

    numba's cache watches a kernel's own file only, and would keep the old code of a kernel that
    it calls in another. It names its files after the function, so the name gets a digest of all
    the files that hold a `@kernel`.
    """
    function.__qualname__ += f"_{_DIGEST[:12]}"
    return cast(Function, numba.njit(cache=True, error_model="numpy", **options)(function))


def inner_kernel(function: Function) -> Function:
    """A kernel that makes no array. A call, or counting references, would outweigh its work."""
    return kernel(function, _nrt=False, forceinline=True)


def working_seconds() -> float:
    """A clock that leaves out compiling and loading kernels, so no time limit is spent on that."""
    compiling: float = _compiler.duration if _compiler.done else 0.0
    return time.monotonic() - compiling


class _Notice(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith("packsum."):
            _announce_compiling()

    def on_end(self, compilation: Any) -> None:
        pass


@functools.cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info("compiling the solver; later runs skip this")


_compiler = event.TimingListener()
event.register("numba:compiler_lock", _compiler)
event.register("numba:compile", _Notice())
