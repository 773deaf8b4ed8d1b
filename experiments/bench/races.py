"""Who is timed against whom."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from packsum.api import solve
from packsum.document import Document
from packsum.problem import Status


@dataclass(frozen=True)
class Contender:
    label: str
    task: str
    """Contenders with the same task must prove the same optima."""
    optimum: Callable[[Document, str], float | None]
    """From a document's text and a budget to the optimum, or None if it is not proven."""


@dataclass(frozen=True)
class Race:
    title: str
    contenders: Sequence[Contender]
    """The first is the yardstick."""


@dataclass(frozen=True)
class _Packsum:
    metric: str
    ngrams: str
    solver: str

    def __call__(self, document: Document, budget: str) -> float | None:
        best = solve(document, self.metric, budget=budget, ngrams=self.ngrams, solver=self.solver)
        return best.score if best.status is Status.OPTIMAL else None


def _packsum(metric: str, ngrams: str, solver: str) -> Contender:
    return Contender(solver, f"{metric} {ngrams}", _Packsum(metric, ngrams, solver))


def _textbook(document: Document, budget: str) -> float:
    from packsum.experiments.bench.textbook import textbook_rouge_2  # Only its worker loads PuLP.

    return textbook_rouge_2(document, budget)


RACES = (
    Race(
        "ROUGE-2 recall, from text to proven answer",
        [
            Contender("textbook", "rouge-2 utterance", _textbook),
            _packsum("rouge-2", "utterance", "auto"),
            _packsum("rouge-2", "text", "auto"),
        ],
    ),
)
