"""A digest of a user's solver, so that a changed one resumes no run of the old one."""

import functools
import hashlib
import pickle
import sys
import sysconfig
import uuid
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from packsum.oracle.own.loading import file_of


def identity(solver: Any) -> str:
    """Of its code and of all that this refers to, but of other packages only name and version.

    It is new each time for a solver that holds what cannot be pickled.
    """
    named = solver.func if isinstance(solver, functools.partial) else solver
    digest = hashlib.sha256()
    try:
        package = str(getattr(named, "__module__", "")).partition(".")[0]
        _Describer(SimpleNamespace(write=digest.update), package).dump(solver)
    except Exception:
        return uuid.uuid4().hex
    return digest.hexdigest()


class _Describer(pickle.Pickler):
    """A pickle that no one reads. It spells out the user's code, and is alike in every process."""

    def __init__(self, file: Any, package: str) -> None:
        super().__init__(file)
        self.fast = True  # Or it would show which equal strings are one object.
        self._package, self._seen = package, dict[int, object]()

    def persistent_id(self, thing: Any) -> object:
        if isinstance(thing, set | frozenset):
            return sorted(thing, key=repr)
        if isinstance(thing, CodeType):
            return thing.co_code, thing.co_consts, thing.co_names, thing.co_exceptiontable
        if isinstance(thing, property):
            return [thing.fget]
        if isinstance(thing, functools.cached_property):
            return [thing.func]
        if not isinstance(thing, FunctionType | type | ModuleType):
            inner = getattr(thing, "__wrapped__", None) if callable(thing) else None
            inner = thing.__func__ if isinstance(thing, classmethod) else inner
            return inner and [inner]  # Under a cache, or a compiler's decorator.
        if id(thing) in self._seen:
            return thing.__name__, list(self._seen).index(id(thing))
        home = thing.__name__ if isinstance(thing, ModuleType) else str(thing.__module__)
        if self._is_library(package := home.partition(".")[0]):
            return home, thing.__name__, str(getattr(sys.modules.get(package), "__version__", ""))
        self._seen[id(thing)] = thing
        if isinstance(thing, FunctionType):
            return _parts_of(thing)
        members = {n: m for n, m in vars(thing).items() if _is_written(n, m)}
        if isinstance(thing, type):
            return thing.__bases__, members
        return (file := file_of(thing)) and file.read_bytes(), members

    def _is_library(self, package: str) -> bool:
        if package in (self._package, "__main__") or package not in sys.modules:
            return False
        file = file_of(sys.modules[package])
        is_installed = file and any(map(file.is_relative_to, _installed_folders()))
        return bool(is_installed) or package == "packsum" or package in sys.stdlib_module_names


@functools.cache
def _installed_folders() -> list[str]:
    return [sysconfig.get_path(name) for name in ("purelib", "platlib")]


def _is_written(name: str, member: object) -> bool:
    """Python adds the others."""
    if name.startswith("__annotate"):  # From Python 3.14, a function that holds the whole class.
        return False
    is_special = name.startswith("__") or name == "_abc_impl"
    is_slot = type(member).__name__ in ("member_descriptor", "_tuplegetter")
    return isinstance(member, FunctionType) or not (is_special or is_slot)


def _parts_of(function: FunctionType) -> list[object]:
    names, code = sorted(set(_names_in(function.__code__))), function.__code__
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    held = [cell.cell_contents for cell in function.__closure__ or ()]
    # It may import a neighbour only once it runs.
    files = [Path(code.co_filename).parent / f"{name}.py" for name in names]
    late = [file.read_bytes() for file in files if file.is_file()]
    return [code, function.__defaults__, function.__kwdefaults__, vars(function), used, held, late]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
