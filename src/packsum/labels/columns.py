"""Which Arrow type holds every value of a field, so that each line comes back as it was."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import pyarrow

from packsum.readers.sources import is_unicode

_MOST_KEYS = 100  # An object with more is a mapping by name, and would make a column of each.
_DEEPEST = 16  # Parquet's readers refuse a schema that is nested much deeper.
_SCALARS = {
    bool: pyarrow.bool_(),
    int: pyarrow.int64(),
    float: pyarrow.float64(),
    str: pyarrow.string(),
}


class Shape:
    """What has been seen at one place in the lines: a field, or a part of one."""

    def __init__(self, depth: int = 0) -> None:
        self.fields: dict[str, Shape] = {}
        self.is_optional = False
        """Some objects lack this field. Arrow has a null there."""
        self._types: set[type] = set()
        self._items: Shape | None = None
        self._largest_integer = 0
        self._depth, self._is_irregular = depth, depth > _DEEPEST

    def add(self, values: Sequence[Any]) -> None:
        if self._is_irregular:
            return
        types = set(map(type, values))
        for kind in types:
            alike: Sequence[Any] = values
            if len(types) > 1:
                alike = [each for each in values if type(each) is kind]
            if kind is int:
                self._largest_integer = max(self._largest_integer, max(alike), -min(alike))
            elif kind is str:
                self._is_irregular |= not all(map(is_unicode, alike))
            elif kind is list:
                self._items = self._items or Shape(self._depth + 1)
                self._items.add(list(chain.from_iterable(alike)))
            elif kind is dict:
                names = {*self.fields, *chain.from_iterable(alike)}
                self._is_irregular |= len(names) > _MOST_KEYS or not all(map(is_unicode, names))
                if not self._is_irregular:
                    self.add_objects(alike)
        self._types |= types

    def add_objects(self, objects: Sequence[Mapping[str, Any]]) -> None:
        for name in dict.fromkeys(chain.from_iterable(objects)):
            if name not in self.fields:
                self.fields[name] = Shape(self._depth + 1)
                self.fields[name].is_optional = dict in self._types
        for name, field in self.fields.items():
            field.add(values := [each[name] for each in objects if name in each])
            field.is_optional |= len(values) < len(objects)
        if objects:
            self._types.add(dict)

    def arrow_type(self) -> Any:
        """None if no type holds all the values."""
        types = self._types - {type(None)}
        # A null cannot stand both for itself and for a field that is not there.
        if self._is_irregular or (self.is_optional and types != self._types):
            return None
        if types == {int, float}:
            return pyarrow.float64() if self._largest_integer <= 2**53 else None
        if len(types) > 1 or self._largest_integer >= 2**63:
            return None
        if self._items:
            item = self._items.arrow_type()
            return None if item is None else pyarrow.list_(item)
        if types == {dict}:
            parts = {name: field.arrow_type() for name, field in self.fields.items()}
            is_typed = parts and all(part is not None for part in parts.values())
            return pyarrow.struct(parts) if is_typed else None
        return _SCALARS[types.pop()] if types else pyarrow.null()

    def optional_paths(self) -> list[list[str]]:
        """The names that lead to each optional field inside this one, through lists too."""
        paths = self._items.optional_paths() if self._items else []
        for name, field in self.fields.items():
            paths += [[name]] * field.is_optional
            paths += [[name, *path] for path in field.optional_paths()]
        return paths


class Encoding(NamedTuple):
    """How rows differ from lines."""

    as_json: list[str]
    """The columns that hold their values as JSON text."""
    optional: list[list[str]]
    """The paths of the fields where a null means that the line has no such field."""

    def row_of(self, line: dict[str, Any]) -> dict[str, Any]:
        return line | {name: json.dumps(line[name]) for name in self.as_json if name in line}

    def line_of(self, row: dict[str, Any]) -> dict[str, Any]:
        if row.get("error") is not None:
            row = {name: value for name, value in row.items() if value is not None or name == "id"}
        for path in self.optional:
            _drop_null(row, path)
        return row | {name: json.loads(row[name]) for name in self.as_json if name in row}


def _drop_null(value: object, path: Sequence[str]) -> None:
    if isinstance(value, list):
        for item in value:
            _drop_null(item, path)
    elif isinstance(value, dict):
        if len(path) > 1:
            _drop_null(value.get(path[0]), path[1:])
        elif value.get(path[0]) is None:
            value.pop(path[0], None)
