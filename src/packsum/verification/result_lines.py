"""The lines of a file of results, as far as each can be read."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from packsum.errors import InputError
from packsum.extract import OracleExtract
from packsum.readers.formats.jsonl import broken
from packsum.readers.sources import Source
from packsum.verification.claims import STATUSES, Line

_NEEDED = "id", "selection", "score", "status", "signature"


def numbered_texts(results: Path | Iterable[Any]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    if isinstance(results, Path):
        texts = Source(results).unchecked_lines()
    else:
        given = (each.to_dict() if isinstance(each, OracleExtract) else each for each in results)
        texts = (json.dumps(each, default=str) for each in given)
    return ((number, text) for number, text in enumerate(texts, 1) if text.strip())


def parse(text: str, number: int) -> Line | None:
    """None for a line that stands for a bad record. Raises `InputError` if it is no result."""
    try:
        line = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(str(broken(error, "", number)).partition(": ")[2]) from None
    if not isinstance(line, dict):
        raise InputError("it is no JSON object")
    if line.get("error") and all(line.get(name) is None for name in _NEEDED[1:]):
        return None
    if missing := [name for name in _NEEDED if name not in line]:
        raise InputError(f"it is no line of label or oracle --json: it lacks {', '.join(missing)}")
    if line["status"] not in STATUSES or not isinstance(line["signature"], str):
        raise InputError("its status or its signature is not one that packsum writes")
    return line
