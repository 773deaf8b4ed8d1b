"""The lines of a file of results, as far as each can be read."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, cast

from packsum.errors import InputError
from packsum.extract import OracleExtract
from packsum.labels.reading import line_texts
from packsum.readers.formats import jsonl
from packsum.readers.formats.objects import plain_value
from packsum.readers.sources import Source
from packsum.verification.claims import STATUSES, Line

_NEEDED = "id", "selection", "score", "status", "signature"


def numbered_texts(results: Path | Iterable[Any]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number. A JSON list counts items, and Parquet rows."""
    if isinstance(results, OracleExtract | Mapping):
        results = [results]
    elif hasattr(results, "itertuples"):  # A DataFrame would give the names of its columns.
        results = cast(Any, results).to_dict("records")
    if not isinstance(results, Path):
        given = (each.to_dict() if isinstance(each, OracleExtract) else each for each in results)
        return enumerate((json.dumps(plain_value(each), default=str) for each in given), 1)
    if (source := Source(results)).opening().startswith("["):
        return numbered_texts(cast(list[Any], jsonl.parse(source.text(), source.name)))
    return ((number, text) for number, text in enumerate(line_texts(source), 1) if text.strip())


def parse(text: str, number: int) -> Line | None:
    """None for a line that stands for a bad record. Raises `InputError` if it is no result."""
    try:
        line = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(str(jsonl.broken(error, "", number)).partition(": ")[2]) from None
    if not isinstance(line, dict):
        raise InputError("it is no JSON object")
    if line.get("error") and all(line.get(name) is None for name in _NEEDED[1:]):
        return None
    if missing := [name for name in _NEEDED if name not in line]:
        raise InputError(f"it is no line of label or oracle --json: it lacks {', '.join(missing)}")
    if line["status"] not in STATUSES or not isinstance(line["signature"], str):
        raise InputError("its status or its signature is not one that packsum writes")
    for name in line.keys() & {"score", "bound", "length"}:
        if line[name] != line[name]:  # NaN is how pandas says that a value is missing.
            line[name] = None
        elif type(line[name]) not in (int, float, type(None)):
            raise InputError(f"its field {name} is no number")
    return line
