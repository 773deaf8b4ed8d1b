"""What the harness runs beside the oracle."""

import time
from dataclasses import dataclass
from typing import Protocol

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document, Selection
from packsum.eval.best import Oracle
from packsum.eval.metrics.metric import Metric
from packsum.eval.summarizers import SUMMARIZERS, BuiltIn
from packsum.eval.transcripts import transcript_of


@dataclass(frozen=True)
class Output:
    trials: list[Selection]
    """One extract, or several whose scores are averaged."""
    seconds: float
    """For one trial."""


class System(Protocol):
    def __call__(self, document: Document, budget: Budget) -> Output: ...


@dataclass(frozen=True)
class Summarizing:
    built_in: BuiltIn
    seed: int

    def __call__(self, document: Document, budget: Budget) -> Output:
        transcript, start = transcript_of(document, budget), time.perf_counter()
        trials = [
            self.built_in.select(transcript, document.id, self.seed, trial)
            for trial in range(self.built_in.trials)
        ]
        return Output(trials, (time.perf_counter() - start) / len(trials))


@dataclass(frozen=True)
class Optimizing:
    """The optimum of one metric, to be scored on another."""

    metric: Metric
    oracle: Oracle

    def __call__(self, document: Document, budget: Budget) -> Output:
        best = self.oracle.solve(document, self.metric, budget)
        return Output([best.selection], best.seconds)


def baselines(seed: int = defaults.SEED) -> dict[str, System]:
    return {name: Summarizing(SUMMARIZERS[name], seed) for name in ("random", "longest", "lead")}
