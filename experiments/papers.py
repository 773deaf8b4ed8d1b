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
