"""Writes a frame as pandas would, several times as fast: a value that repeats is spelled once."""

import csv
import functools
import io
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from packsum.terminal import spreadsheet_text

_ROWS_AT_ONCE = 2**15


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.write(",".join(map(_cell, frame.columns)) + os.linesep)
        for first in range(0, len(frame), _ROWS_AT_ONCE):
            rows = frame.iloc[first : first + _ROWS_AT_ONCE].round({"seconds": 4})
            lines = zip(*(_cells(column) for _, column in rows.items()), strict=True)
            file.write(os.linesep.join(map(",".join, lines)) + os.linesep)


def _cells(column: pd.Series) -> Iterable[str]:
    if column.dtype != float:
        return map(functools.lru_cache(None, typed=True)(_cell), column.tolist())
    codes, bits = pd.factorize(column.to_numpy().view(np.int64))
    spelled = np.array(list(map(repr, bits.view(float).tolist())), object)
    spelled[np.isnan(bits.view(float))] = ""
    return list(spelled[codes])


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if pd.isna(value) else str(value)
    csv.writer(line := io.StringIO(), lineterminator="\r\n").writerow([spreadsheet_text(value), ""])
    return line.getvalue().removesuffix(",\r\n")
