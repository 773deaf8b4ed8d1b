"""Records that are already in Python: a DataFrame, or any iterable of dicts or documents."""

import base64
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.records import Record, names, record_of
from packsum.readers.records.fields import plain_name


def object_records(records: object) -> Iterator[Record]:
    # Whoever holds a DataFrame has imported pandas, and nobody else should wait for it.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(records, pandas.DataFrame):
        records = _rows(records)
    if isinstance(records, dict) and type(records).__name__.endswith("DatasetDict") and records:
        known, first = ", ".join(map(str, records)), str(next(iter(records)))
        raise InputError(f"the input has the splits {known}; name one, as dataset[{first!r}]")
    if isinstance(records, Mapping | bytes) or not isinstance(records, Iterable):
        raise InputError(
            "the input must be a path, a corpus, a DataFrame or an iterable of dicts, "
            f"not {type(records).__name__}"
        )
    return (record_of(f"record {n}", plain_value(each)) for n, each in enumerate(records, 1))


@dataclass(frozen=True)
class _Foreign:
    """A value that JSON has no form for. It is never taken for text, and it can be pickled."""

    text: str

    def __str__(self) -> str:
        return self.text


def plain_value(value: Any, keeps_nan: bool = False) -> object:
    """As JSON would give it: lists for arrays, tuples and sets, and None for what is missing.

    NaN is how pandas and numpy say that a value is missing. But among concept weights it is kept,
    to be refused, since a missing weight would count as 1.
    """
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str | int | Document | None):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) and not keeps_nan else value
    if isinstance(value, Mapping):
        return {
            str(key): plain_value(each, keeps_nan or _holds_weights(key, each))
            for key, each in value.items()
        }
    if isinstance(value, list | tuple | Set):
        items = sorted(value, key=str) if isinstance(value, Set) else value
        return list(map(plain_value, items, repeat(keeps_nan)))
    text = base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
    return None if text in ("NaT", "<NA>") else _Foreign(text)


def _holds_weights(key: object, value: object) -> bool:
    return not isinstance(value, str | float) and plain_name(str(key)) == names.WEIGHTS


def _rows(frame: Any) -> Any:
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"the DataFrame has two columns called {repeated!r}")
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    return frame.to_dict("records")
