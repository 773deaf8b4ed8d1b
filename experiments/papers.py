"""Figures as printed in the papers. They are shown for comparison, and nothing is tuned to them."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Published:
    source: str
    scores: Mapping[str, Mapping[str, float]]
    """By condition and system."""


# Tables 2 and 3: the columns Rand, Base, and MaxR or MaxWP, which is their genetic algorithm.
RIEDHAMMER = Published(
    "Riedhammer et al. 2008",
    {
        "1": {"random": 0.04, "longest": 0.06, "genetic": 0.16},
        "2": {"random": 0.23, "longest": 0.34, "genetic": 0.46},
        "3": {"random": 0.28, "longest": 0.40, "genetic": 0.55},
        "4": {"random": 0.08, "longest": 0.41, "genetic": 0.50},
        "5": {"random": 0.18, "longest": 0.64, "genetic": 0.80},
        "6": {"random": 0.10, "longest": 0.49, "genetic": 1.42},
        "7": {"random": 0.10, "longest": 0.49, "genetic": 1.20},
        "8": {"random": 0.21, "longest": 0.71, "genetic": 1.75},
    },
)

_XIE_LIU_ROWS = {
    "1": (0.60465, 0.65255, 0.68011, 0.68104, 0.68274, 0.68910, 0.68443, 0.69316),
    "2": (0.58843, 0.65300, 0.68938, 0.68688, 0.69103, 0.69274, 0.71243),
    "3": (0.51425, 0.60621, 0.65024, 0.65129, 0.61733),
}
XIE_LIU = Published(
    "Xie and Liu 2008",
    {
        table: {f"mmr-{row}": score for row, score in enumerate(scores, 1)}
        for table, scores in _XIE_LIU_ROWS.items()
    },
)
