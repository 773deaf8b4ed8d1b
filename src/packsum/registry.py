"""Look-up in the tables of metrics, solvers, summarizers and corpora."""

from collections.abc import Mapping
from typing import TypeVar

from packsum.errors import InputError

T = TypeVar("T")


def look_up(table: Mapping[str, T], name: str, kind: str) -> T:
    """The entry called `name`, in any letter case, or an error that lists the choices."""
    wanted = str(name).strip().casefold()
    for key, entry in table.items():
        if key.casefold() == wanted:
            return entry
    raise InputError(f"unknown {kind} {name!r}; choose from {', '.join(table)}")
