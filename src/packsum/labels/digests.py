"""A label's digest. It covers the run's settings, and all of the input that its line depends on."""

from collections.abc import Iterable
from typing import NamedTuple

from packsum.pipeline.goal import Goal, digest
from packsum.problem import Top

OWN_SOLVER = "own"
"""Stands for any solver of the user's, so that `verify` can check a digest without it."""


class Settings(NamedTuple):
    """Those that a line's signature does not give."""

    solver: str
    seed: int
    top: Top | None
    keeps_fields: bool

    def spelled(self, goal: Goal) -> str:
        """The first part of every digest. Stored files depend on each character of it."""
        seed, top = self.solver == "genetic" and self.seed, tuple(self.top) if self.top else False
        wanted = goal.metric.name, str(goal.budget)
        return repr((wanted, self.solver, seed, top, self.keeps_fields))


def line_digest(settings: str, parts: Iterable[str]) -> str:
    """`parts` are the signature, the id, the goal's `content`, and any kept fields as JSON."""
    return digest([settings, *parts])[:16]


def solver_suffix(identity: str) -> str:
    """It follows the digest of a line from the user's solver, so a changed one resumes no run."""
    return f"-{digest([identity])[:16]}"


def without_suffix(stored: object) -> str:
    return str(stored).partition("-")[0]
