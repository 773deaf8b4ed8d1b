"""One MMR system with every setting decided, and the settings that the development set chose."""

import csv
import functools
from dataclasses import dataclass
from pathlib import Path

TUNED = Path(__file__).with_name("tuned.csv")


@dataclass(frozen=True)
class Variant:
    similarity: str
    approx_1: bool
    approx_2: int
    """Candidates up to so many times the budget; 0 for all."""
    lambda_: float
    threshold: float = 0.0
    """For `centroid`."""
    window: int = 0
    """For `corpus` and `corpus-pos`."""

    @property
    def label(self) -> str:
        """The three switches that make a row of the paper's tables."""
        approx_2 = f", approx_2 at {self.approx_2}x" if self.approx_2 else ""
        return self.similarity + ", approx_1" * self.approx_1 + approx_2


@functools.cache
def tuned(statistics: str) -> list[Variant]:
    """Each variant at its best settings, the best first, with `input` or `training` statistics."""
    rows = csv.DictReader(TUNED.read_text(encoding="utf-8").splitlines())
    return [
        Variant(
            row["similarity"],
            row["approx_1"] == "True",
            int(row["approx_2"]),
            float(row["lambda_"]),
            float(row["threshold"]),
            int(row["window"]),
        )
        for row in sorted(rows, key=lambda row: -float(row["score"]))
        if row["statistics"] == statistics
    ]
