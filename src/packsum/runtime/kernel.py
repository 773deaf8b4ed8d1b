"""The one way in which packsum compiles a function."""

import functools
import gc
import hashlib
import logging
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import overload
from numpy.typing import NDArray

from packsum.runtime import clock

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first use, and keep the machine code on disk if some folder can take it.

    Call the result within `interrupts.held_back()`. numba's cache watches a kernel's own file only,
    and would keep the old code of a kernel that it calls in another. It names its files after the
    function, so the name gets a digest of its module and of those that it takes kernels from.
    """
    function.__qualname__ += "_" + _digest(function.__module__)
    compiler = functools.partial(numba.njit, function, error_model="numpy", no_cfunc_wrapper=True)
    try:
        return cast(Function, compiler(cache=True, **options))
    except RuntimeError:  # Both the install and the user's cache folder are read-only.
        return cast(Function, compiler(**options))


def sub_kernel(function: Function, in_kernels: Any = None, **options: bool) -> Function:
    """Compiled where a kernel calls it, and plain Python elsewhere. That compiles faster.

    Kernels get the function `in_kernels` in its place, if that is given. One source then serves
    both arrays and Python objects.
    """
    flags = {"error_model": "numpy", **options}
    overload(function, jit_options=flags, strict=False)(lambda *_: in_kernels or function)
    return function


def lean_kernel(function: Function, in_kernels: Any = None) -> Function:
    """A sub-kernel that makes no array, and so need not count references to those it is given."""
    return sub_kernel(function, in_kernels, _nrt=False)


def roomy_kernel(function: Function) -> Function:
    """A sub-kernel that makes arrays though a lean one calls it. It must return none of them."""
    return sub_kernel(function, _nrt=True)


def inner_kernel(function: Function, in_kernels: Any = None) -> Function:
    """A lean kernel so small that a call would outweigh its work."""
    return sub_kernel(function, in_kernels, _nrt=False, forceinline=True)


def shared_kernel(function: Function) -> Function:
    """An inner kernel that is compiled just once, where a sub-kernel is for each kind of caller."""
    return kernel(function, _nrt=False, forceinline=True)


def interpreted(function: Function) -> Function:
    """A kernel's source, as plain Python."""
    return cast(Function, getattr(function, "py_func", function))


@functools.cache
def _digest(module: str) -> str:
    source = Path(sys.modules[module].__file__ or "").read_text(encoding="utf-8")
    if "kernel" not in source:
        return ""
    imported = re.findall(r"^from (packsum\.[\w.]+) import", source, re.MULTILINE)
    return hashlib.sha256("".join([source, *map(_digest, imported)]).encode()).hexdigest()[:16]


class _Stopwatch(event.Listener):  # type: ignore[misc]
    """The compiler's lock is held while a kernel is compiled or loaded."""

    def on_start(self, locking: Any) -> None:
        clock.pause()

    def on_end(self, locking: Any) -> None:
        clock.resume()


def when_compiling(action: Callable[[], object]) -> AbstractContextManager[object]:
    """Within this, the first kernel that must be compiled calls `action`."""
    within: AbstractContextManager[object] = event.install_listener("numba:compile", _Once(action))
    return within


class _Once(event.Listener):  # type: ignore[misc]
    def __init__(self, action: Callable[[], object]) -> None:
        self._action = functools.cache(action)

    def on_start(self, compilation: Any) -> None:
        if _is_ours(compilation):
            self._action()

    def on_end(self, compilation: Any) -> None:
        pass


class _CollectorPause(event.Listener):  # type: ignore[misc]
    """Compiling makes millions of objects, and looking through them takes a seventh of its time."""

    def __init__(self) -> None:
        self._were_enabled: list[bool] = []

    def on_start(self, compilation: Any) -> None:
        self._were_enabled.append(gc.isenabled())
        if _is_ours(compilation):
            gc.disable()

    def on_end(self, compilation: Any) -> None:
        if self._were_enabled.pop():
            gc.enable()


def _is_ours(compilation: Any) -> bool:
    return bool(compilation.data["dispatcher"].py_func.__module__.startswith("packsum."))


def _announce_compiling() -> None:
    logging.getLogger(__name__).info("compiling; later runs skip this")


event.register("numba:compiler_lock", _Stopwatch())
event.register("numba:compile", _Once(_announce_compiling))
event.register("numba:compile", _CollectorPause())
