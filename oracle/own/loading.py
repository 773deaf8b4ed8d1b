"""Finds a user's solver by its name, and takes it to workers that cannot import it."""

import contextlib
import pkgutil
import sys
from collections.abc import Iterator
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from packsum.errors import InputError
from packsum.terminal import cause_of

GROUP = "packsum.solvers"

_folders: set[Path] = set()  # Those that solvers were imported from.


def installed() -> dict[str, str]:
    """The `module:name` of each entry point. It imports none of them, but it is slow to ask."""
    from importlib.metadata import entry_points

    return {each.name: each.value for each in entry_points(group=GROUP)}


def imported(place: str, name: str) -> Any:
    """What `module:name` or `path/to/module.py:name` stands for."""
    module, _, attribute = place.rpartition(":")
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).expanduser().resolve().parent, Path(module).stem
    _folders.add(folder)
    if str(folder) not in sys.path:  # Last, so that no file there hides a library from packsum.
        sys.path.append(str(folder))
    invalidate_caches()
    with loading(name):
        found = pkgutil.resolve_name(f"{module}:{attribute}")
    file = folder / f"{module}.py"
    if place.startswith(f"{module}:") or file_of(sys.modules[module]) == file:
        return found
    raise InputError(f"cannot load the solver {name}: another module is called {module}")


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    """Within this runs the user's code, which may print or fail."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load the solver {name}: {cause_of(error)}") from error


def local_modules() -> list[ModuleType]:
    """Those loaded from the current folder or a solver's own, which no one has installed."""
    folders, found = {Path.cwd(), *_folders}, []
    for name, module in list(sys.modules.items()):
        if (file := file_of(module)) and not name.startswith(("packsum.", "__")):
            depth = name.count(".") + (file.stem == "__init__")
            is_there = len(file.parents) > depth and file.parents[depth] in folders
            if is_there and file.suffix == ".py" and name == module.__name__ != "packsum":
                found.append(module)
    return found


def packed(solver: object) -> bytes:
    """A pickle that holds the code of local modules. A worker may lack them, or have old ones."""
    import cloudpickle

    registered = cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as restore:
        for module in local_modules():
            if module.__name__ not in registered:
                cloudpickle.register_pickle_by_value(module)
                restore.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(solver))


def file_of(module: object) -> Path | None:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return Path(file) if isinstance(file, str) else None
