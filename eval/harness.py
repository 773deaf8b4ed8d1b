"""Measures systems against the optimum. Every gap report comes from here."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import mean

from tqdm import tqdm

from packsum.document import Document
from packsum.errors import SolverError
from packsum.eval.goal import Goal
from packsum.eval.report import Report, Row
from packsum.eval.systems import Output, System
from packsum.eval.transcripts import transcript_of
from packsum.problem import Status


@dataclass(frozen=True)
class Condition:
    """A row of a table: one goal on some documents."""

    name: str
    documents: Sequence[Document]
    goal: Goal


def measure(
    conditions: Sequence[Condition], systems: Mapping[str, System], *, progress: bool = False
) -> Report:
    """A row for each condition, document and system. At least one system is an exact solver."""
    problems = [(each, document) for each in conditions for document in each.documents]
    for condition, document in problems:
        condition.goal.check(document)
    rows: list[Row] = []
    with tqdm(problems, desc="solving", unit=" problems", disable=not progress) as bar:
        for condition, document in bar:
            outputs = {name: system(document, condition.goal) for name, system in systems.items()}
            rows += _rows(condition, document, outputs)
    return Report(tuple(rows))


def _rows(condition: Condition, document: Document, outputs: Mapping[str, Output]) -> Iterator[Row]:
    goal = condition.goal
    judge, knapsack = goal.metric.judge(document), transcript_of(document, goal.budget).knapsack
    scores = {name: list(map(judge.score, output.trials)) for name, output in outputs.items()}
    feasible = knapsack.some_extract() is not None
    optimum, bound = _limits(condition, document, outputs, scores) if feasible else [math.nan] * 2

    for name, output in outputs.items():
        score = float(mean(scores[name])) if feasible else math.nan
        status = Status.OPTIMAL if score == bound else Status.FEASIBLE
        yield Row(
            condition=condition.name,
            document=document.id,
            system=name,
            score=score,
            optimum=optimum,
            bound=bound,
            status=status if feasible else Status.INFEASIBLE,
            length=mean(map(knapsack.length, output.trials)),
            budget=knapsack.capacity,
            seconds=output.seconds,
            signature=goal.signature(document),
            cut_short=output.cut_short,
            solved=output.solved,
        )


def _limits(
    condition: Condition,
    document: Document,
    outputs: Mapping[str, Output],
    scores: Mapping[str, Sequence[Fraction]],
) -> tuple[float, float]:
    """The best score that any system reached, and the tightest bound that any proved."""
    optimum, finder = max((float(max(trials)), name) for name, trials in scores.items())
    bound, prover = min(
        (output.solved.bound, name)
        for name, output in outputs.items()
        if output.solved and output.solved.bound is not None
    )
    if optimum > bound:
        raise SolverError(
            f"{prover} and {finder} disagree on condition {condition.name}, document "
            f"{document.id!r}: {prover} proved at most {bound}, and {finder} reached {optimum}"
        )
    return optimum, bound
