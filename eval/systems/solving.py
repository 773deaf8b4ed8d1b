"""Systems that see the reference: solvers, and the usual greedy script."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from packsum.document import Selection
from packsum.eval.systems import About, Output, Role, System
from packsum.metrics.metric import Metric
from packsum.pipeline import Pipeline
from packsum.pipeline.bertsum import Bertsum
from packsum.pipeline.goal import Goal
from packsum.runtime.clock import working_seconds
from packsum.text.tokenized import TokenizedDocument


@dataclass(frozen=True)
class Solving(System):
    pipeline: Pipeline
    instead: Metric | None = None
    """A metric to optimize in place of the one that it is scored on, with the same tokens."""
    role: Role = field(default=Role.HEURISTIC, kw_only=True)
    sees_metric = True

    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output:
        return self.on_batch([text], goal)[0]

    def on_batch(
        self, texts: Sequence[TokenizedDocument], goal: Goal, starts: Sequence[Selection] = ()
    ) -> list[Output]:
        """`starts` has for each document an allowed extract that it will not fall below."""
        own = Goal(self.instead, goal.budget) if self.instead else goal
        return [
            Output([run.selection], run.seconds, run.cut_short, run if own == goal else None)
            for run in self.pipeline.solve_all(texts, own, starts)
        ]


@dataclass(frozen=True)
class ChosenOnce(System):
    """`oracle:METRIC` and its like: one extract for a budget, whatever it is then scored on."""

    method: str
    solving: Solving
    goals: Sequence[Goal]
    """Its own metric, at each of the report's budgets."""

    @property
    def about(self) -> About:
        return About(self.role, chosen=(self.method, self.goals[0].metric))

    def check(self, text: TokenizedDocument) -> None:
        for goal in self.goals:
            self.solving.pipeline.check(goal)
            goal.check(text)

    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output:
        return self.on_batch([text], goal)[0]

    def on_batch(self, texts: Sequence[TokenizedDocument], goal: Goal) -> list[Output]:
        own = next(each for each in self.goals if each.budget.limit == goal.budget.limit)
        # Its bound is on its own metric, and says nothing of the others that this output serves.
        return [each._replace(solved=None) for each in self.solving.on_batch(texts, own)]


@dataclass(frozen=True)
class Scripted(System):
    role: Role = field(default=Role.HEURISTIC, kw_only=True)

    def check(self, text: TokenizedDocument) -> None:
        Bertsum.check(text.document)

    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output:
        start, multi_ref = working_seconds(), goal.metric.scoring.multi_ref
        selection = Bertsum().select(text.document, goal.knapsack(text), multi_ref)
        return Output([selection], working_seconds() - start)
