"""The files of a folder that could be documents."""

import re
from pathlib import Path

from packsum.errors import InputError

_NOT_A_DOCUMENT = re.compile(r"\.|(?:readme|licen[cs]e)\b", re.IGNORECASE)


def visible(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if not _NOT_A_DOCUMENT.match(file.name))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
