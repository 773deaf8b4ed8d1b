"""The one way in which packsum compiles a function."""

import functools
import hashlib
import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from packsum.oracle import clock

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def _compiled(function: Function, **options: bool) -> Function:
    """Compile on first use, and keep the machine code on disk if some folder can take it.

    numba's cache watches a kernel's own file only, and would keep the old code of a kernel that
    it calls in another. It names its files after the function, so the name gets a digest of the
    files that hold kernels, in this package and beside the function.
    """
    folders = Path(__file__).parent, Path(function.__code__.co_filename).parent
    function.__qualname__ += "_" + "".join(map(_digest, folders))
    try:
        return cast(Function, numba.njit(cache=True, error_model="numpy", **options)(function))
    except RuntimeError:  # Both the install and the user's cache folder are read-only.
        return cast(Function, numba.njit(error_model="numpy", **options)(function))


def kernel(function: Function) -> Function:
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no array, and so need not count references to those it is given."""
    return _compiled(function, _nrt=False)


def inner_kernel(function: Function) -> Function:
    """A lean kernel so small that a call would outweigh its work."""
    return _compiled(function, _nrt=False, forceinline=True)


@functools.cache
def _digest(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.rglob("*.py")))
    with_kernels = [text for text in sources if re.search(rb"@\w*kernel", text)]
    return hashlib.sha256(b"".join(with_kernels)).hexdigest()[:8]


class _Stopwatch(event.Listener):  # type: ignore[misc]
    """The compiler's lock is held while a kernel is compiled or loaded."""

    def on_start(self, locking: Any) -> None:
        clock.pause()

    def on_end(self, locking: Any) -> None:
        clock.resume()


class _Notice(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith("packsum."):
            _announce_compiling()

    def on_end(self, compilation: Any) -> None:
        pass


@functools.cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info("compiling the solver; later runs skip this")


event.register("numba:compiler_lock", _Stopwatch())
event.register("numba:compile", _Notice())
