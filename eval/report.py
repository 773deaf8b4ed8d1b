"""The gap report: how far each system is from the optimum."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from packsum.eval.statistics import bootstrap_interval
from packsum.files import staged
from packsum.problem import Status

ORACLE = "oracle"


@dataclass(frozen=True)
class Row:
    """One system on one document. `optimum` and `bound` are the problem's, `status` the row's."""

    condition: str
    document: str
    system: str
    score: float
    optimum: float
    bound: float
    status: Status
    length: float
    budget: int
    seconds: float
    signature: str


@dataclass(frozen=True)
class Report:
    rows: tuple[Row, ...]

    @cached_property
    def gaps(self) -> pd.DataFrame:
        """A row for each condition, document and system."""
        frame = pd.DataFrame([vars(row) for row in self.rows]).astype({"status": str})
        return _with_gap(frame, before="length")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each condition and system, of means over the documents."""
        means = []
        for (condition, system), rows in self.gaps.groupby(["condition", "system"], sort=False):
            low, high = bootstrap_interval(rows["score"])
            means.append(
                {
                    "condition": condition,
                    "system": system,
                    "documents": len(rows),
                    "score": rows["score"].mean(),
                    "score_low": low,
                    "score_high": high,
                    "optimum": rows["optimum"].mean(),
                    "bound": rows["bound"].mean(),
                    "proven": (rows["optimum"] == rows["bound"]).sum(),
                    **{status.value: (rows["status"] == status).sum() for status in Status},
                    **{name: rows[name].mean() for name in ("length", "budget", "seconds")},
                    "signature": " ".join(rows["signature"].unique()),
                }
            )
        return _with_gap(pd.DataFrame(means), before="proven")

    def write(self, folder: Path) -> None:
        """Write `gaps.csv` and `summary.csv`. Neither appears until both are whole."""
        with staged(folder) as scratch:
            for name, frame in (("gaps", self.gaps), ("summary", self.summary)):
                cells = frame.round({"seconds": 4}).map(_as_text)
                cells.to_csv(scratch / f"{name}.csv", index=False, errors="backslashreplace")


def _with_gap(frame: pd.DataFrame, before: str) -> pd.DataFrame:
    """Both columns use the bound, so that an unproven optimum never flatters a system."""
    place, bound = list(frame).index(before), frame["bound"]
    frame.insert(place, "gap", bound - frame["score"])
    frame.insert(place + 1, "percent_of_optimum", frame["score"] / bound.where(bound > 0) * 100)
    return frame


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
