"""What makes outputs: built-in summarizers, solvers, and users' functions and files."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import ClassVar, NamedTuple

from packsum.document import Selection
from packsum.extract import OracleExtract
from packsum.metrics.metric import Metric
from packsum.pipeline.goal import Goal
from packsum.text.tokenized import Passage, TokenizedDocument


class Output(NamedTuple):
    trials: list[Selection]
    """One extract, or several whose scores are averaged."""
    seconds: float = 0.0
    """For one trial."""
    cut_short: bool = False
    solved: OracleExtract | None = None
    """From a solver that worked on the report's own metric, whose bound therefore counts."""
    text: tuple[str, ...] = ()
    """In place of extracts, sentences that are not the document's own."""
    passage: Passage | None = None
    """Those sentences, tokenized."""
    is_copied: bool = False
    """Whether they are the document's text all the same, with other breaks."""
    is_blocked: bool = False
    """Whether it was packed with trigram blocking."""


class Role(IntEnum):
    """In the table's order."""

    BASELINE = 0
    SYSTEM = 1
    HEURISTIC = 2
    """From here on, they see the reference."""
    ONE_ORACLE = 3
    """The best extract for a metric of its own."""
    ORACLE = 4
    """The best extract for each of the report's metrics."""

    @property
    def sees_reference(self) -> bool:
        return self >= Role.HEURISTIC


class About(NamedTuple):
    """What a report says of a system."""

    role: Role
    per_metric: bool = False
    """Whether it chooses anew for each metric."""
    chosen: tuple[str, Metric] | None = None
    """The two parts of a name such as `oracle:METRIC`."""
    cuts: bool = False
    """Whether it cuts its last sentence where the budget ends."""
    reads_query: bool = False


@dataclass(frozen=True)
class System(ABC):
    role: Role = field(default=Role.SYSTEM, kw_only=True)
    is_local: bool = field(default=False, kw_only=True)
    """Whether it runs in the user's process, before any search, so that a fault shows at once."""
    sees_metric: ClassVar[bool] = False
    """If not, one output serves every metric at a budget."""

    @property
    def about(self) -> About:
        return About(self.role, self.sees_metric)

    @property
    def may_rank(self) -> bool:
        """Whether its output can be a ranking."""
        return False

    def check(self, text: TokenizedDocument) -> None:  # noqa: B027
        """Raises `InputError` for a document that it could not take. It is quick."""

    @abstractmethod
    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output: ...

    def on_batch(self, texts: Sequence[TokenizedDocument], goal: Goal) -> list[Output]:
        return [self(text, goal) for text in texts]
