"""JSON Lines: one document a line."""

import json
from collections.abc import Iterator
from pathlib import Path

from packsum.document import Document
from packsum.errors import InputError
from packsum.readers.records import to_document


def read_jsonl(path: Path) -> Iterator[Document]:
    # Lines are decoded one by one, so that an error can name its line.
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
        filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
        for position, (number, line) in enumerate(filled, 1):
            origin = f"{path}, line {number}"
            yield to_document(_parse(line, origin), origin, default_id=str(position))


def _parse(line: str, origin: str) -> object:
    try:
        return json.loads(line.encode())
    except UnicodeError:
        raise InputError(f"{origin}: not UTF-8 text; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{origin}: broken JSON at column {error.pos + 1} ({error.msg}); "
            "each line must hold one whole document"
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{origin}: broken JSON (nested too deep, or a huge number)") from None
