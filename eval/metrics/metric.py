"""What the oracle and the harness need of a metric."""

from fractions import Fraction
from typing import Protocol

from packsum.budget import Budget
from packsum.document import Document, Selection
from packsum.problem import Objective


class Judge(Protocol):
    """A metric, set up for one document."""

    def score(self, selection: Selection) -> Fraction:
        """From the text, with no use of the objective: this is the check on every solver."""

    def objective(self) -> Objective: ...

    def score_of(self, value: int) -> Fraction:
        """The score that a value of the objective stands for."""


class Metric(Protocol):
    @property
    def heading(self) -> str:
        """Its name in full, such as `ROUGE-2 recall, pooled`."""

    def signature(self, document: Document) -> str: ...

    def check(self, document: Document, budget: Budget) -> None:
        """Raise `InputError` if it cannot score this document under this budget."""

    def judge(self, document: Document) -> Judge: ...
