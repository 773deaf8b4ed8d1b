"""What the benchmark can time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import permutations
from typing import NamedTuple, Protocol

from packsum import defaults
from packsum.api import solve
from packsum.document import Document
from packsum.errors import SolverError
from packsum.experiments.bench.greedy_script import greedy_selection
from packsum.experiments.bench.workloads import SHORT, Problems
from packsum.inputs import load
from packsum.problem import Status


class Result(NamedTuple):
    score: float = 0.0
    proven: bool | None = None
    """None for a summarizer or a heuristic, which is only timed."""
    gap: float = 0.0
    """How far the bound lies above the score, as a share of the score."""


class Contender(Protocol):
    @property
    def label(self) -> str: ...

    @property
    def task(self) -> str:
        """Contenders with the same task must not contradict each other."""

    def warm_up(self, problems: Problems) -> None:
        """Untimed, so that imports and the loading of compiled code are left out for everyone."""

    def solve(self, document: Document, budget: str) -> Result: ...


@dataclass(frozen=True)
class Packsum:
    metric: str
    ngrams: str
    time_limit: float = defaults.TIME_LIMIT

    @property
    def label(self) -> str:
        return defaults.SOLVER

    @property
    def task(self) -> str:
        return f"{self.metric} {self.ngrams}"

    def warm_up(self, problems: Problems) -> None:
        self.solve(*SHORT.problems()[0])
        # A short document does not reach all the solver's parts.
        solve(load("sample:kettle", refs="extract")[0], budget="20%w")
        import_module("packsum.oracle.mip.model")
        import_module("ortools.linear_solver.python.model_builder_helper")

    def solve(self, document: Document, budget: str) -> Result:
        best = solve(document, budget=budget, **vars(self))
        gap = best.bound / best.score - 1 if best.score and best.bound else 0.0
        return Result(best.score or 0.0, best.status is Status.OPTIMAL, gap)


class Textbook:
    label, task = "textbook", "rouge-2 utterance"

    def warm_up(self, problems: Problems) -> None:
        self.solve(*SHORT.problems()[0])

    def solve(self, document: Document, budget: str) -> Result:
        from packsum.experiments.bench.textbook import textbook_rouge_2  # It loads PuLP.

        return Result(textbook_rouge_2(document, budget), proven=True)


class GreedyScript:
    label, task = "greedy script", "n-gram sets"

    def warm_up(self, problems: Problems) -> None:
        pass

    def solve(self, document: Document, budget: str) -> Result:
        greedy_selection(document.texts, " ".join(document.references[0]), budget)
        return Result()


def require_agreement(entries: Iterable[tuple[Contender, Sequence[Result]]]) -> None:
    """Raises `SolverError` if one contender beats another's optimum."""
    for (one, ours), (other, theirs) in permutations(entries, 2):
        pairs = zip(ours, theirs, strict=True)
        if one.task == other.task and any(a.proven and a.score < b.score for a, b in pairs):
            raise SolverError(f"{other.label} beat an optimum of {one.label} on {one.task}")
