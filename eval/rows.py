"""Scores one document's outputs, and says how each stands to the optimum."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from statistics import mean

from packsum.budget import Fill
from packsum.document import Document, Selection
from packsum.errors import SolverError
from packsum.eval.goal import Goal
from packsum.eval.report import Row
from packsum.eval.systems import Output, System
from packsum.problem import Status
from packsum.text.tokens import TOKENIZERS


def rows_of(
    condition: str, goal: Goal, document: Document, outputs: Mapping[str, Output], solver: System
) -> Iterator[Row]:
    """`solver` is exact. It gives the optimum for an extract that stops short of the fill rule."""
    judge, knapsack = goal.judge(document), goal.transcript(document).knapsack
    scores, lengths, flaws = {}, {}, {}
    for name, output in outputs.items():
        if output.text is None:
            scores[name] = list(map(judge.score, output.trials))
            lengths[name] = list(map(knapsack.length, output.trials))
        else:
            scores[name], lengths[name] = (
                [judge.score_text(output.text)],
                [_length(output.text, goal)],
            )
        flaws[name] = _flaw(output, max(lengths[name]), goal, knapsack.capacity)

    def limits(
        allowed: Callable[[Selection], bool], rivals: Mapping[str, Output]
    ) -> tuple[float, float]:
        """The best score that any allowed extract reached, and the tightest bound proved."""
        reached = [
            (float(score), name)
            for name, output in outputs.items()
            for score, selection in zip(scores[name], output.trials, strict=False)
            if not flaws[name] and allowed(selection)
        ]
        solved = {name: each.solved for name, each in rivals.items() if each.solved}
        reached += [(each.score, name) for name, each in solved.items() if each.score is not None]
        proved = [(each.bound, name) for name, each in solved.items() if each.bound is not None]
        (optimum, finder), (bound, prover) = max(reached), min(proved)
        if optimum > bound:
            raise SolverError(
                f"{prover} and {finder} disagree on condition {condition}, document "
                f"{document.id!r}: {prover} proved at most {bound}, and {finder} reached {optimum}"
            )
        return optimum, bound

    is_feasible = knapsack.some_extract() is not None
    shared = limits(knapsack.allows, outputs) if is_feasible else (math.nan, math.nan)
    for name, output in outputs.items():
        own_goal, (optimum, bound) = goal, shared
        if is_feasible and not flaws[name] and not all(map(knapsack.is_filled, output.trials)):
            own_goal = replace(
                goal, budget=replace(goal.budget, fill=Fill(least=min(lengths[name])))
            )
            allowed = own_goal.transcript(document).knapsack.allows
            optimum, bound = limits(allowed, {"the oracle": solver(document, own_goal)})
        score = float(mean(scores[name])) if is_feasible else math.nan
        status = flaws[name] or (Status.OPTIMAL if score == bound else Status.FEASIBLE)
        yield Row(
            condition=condition,
            document=document.id,
            system=name,
            score=score,
            optimum=optimum,
            bound=bound,
            status=status if is_feasible else Status.INFEASIBLE,
            length=mean(lengths[name]),
            budget=knapsack.capacity,
            seconds=output.seconds,
            signature=own_goal.signature(document),
            output=output,
        )


def _length(sentences: tuple[str, ...], goal: Goal) -> int:
    words = map(TOKENIZERS[goal.metric.scoring.tokenizer].count_words, sentences)
    return sum(goal.budget.knapsack(list(words)).lengths)


def _flaw(output: Output, length: int, goal: Goal, capacity: int) -> Status | None:
    """Why the bound does not cover this output, if it does not."""
    if length > capacity and goal.budget.amount is not None:
        return Status.OVER_BUDGET
    if output.text is not None:
        return Status.ABSTRACTIVE
    if any(left >= right for trial in output.trials for left, right in pairwise(trial)):
        return Status.REORDERED
    return None
