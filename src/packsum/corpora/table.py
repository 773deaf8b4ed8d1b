"""The tables that list each archive's meetings, so that a split is known before a download."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """A meeting, and the digest of its files. With an empty `split`, it is only in `all`."""

    corpus: str
    meeting: str
    split: str
    sha256: str


def read_table(name: str) -> list[dict[str, str]]:
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


def splits_of(corpus: str, rows: Iterable[Row]) -> dict[str, list[str]]:
    splits: dict[str, list[str]] = {"all": []}
    for row in rows:
        if row.corpus == corpus:
            for split in filter(None, ("all", row.split)):
                splits.setdefault(split, []).append(row.meeting)
    return splits
