"""Measures systems against the optimum. Every gap report comes from here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import mean

from tqdm import tqdm

from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import SolverError
from packsum.eval.best import Oracle, check
from packsum.eval.metrics.metric import Metric
from packsum.eval.report import ORACLE, Report, Row
from packsum.eval.systems import Output, System
from packsum.eval.transcripts import transcript_of
from packsum.problem import Status


@dataclass(frozen=True)
class Condition:
    name: str
    documents: Sequence[Document]
    metric: Metric
    budget: Budget


def measure(
    conditions: Sequence[Condition],
    systems: Mapping[str, System],
    oracle: Oracle,
    *,
    progress: bool = False,
) -> Report:
    """A row for each condition, document and system, with the oracle as the last system."""
    problems = [(each, document) for each in conditions for document in each.documents]
    for condition, document in problems:
        check(document, condition.metric, condition.budget)
    rows: list[Row] = []
    with tqdm(problems, desc="solving", unit=" problems", disable=not progress) as bar:
        for condition, document in bar:
            rows += _rows(condition, document, systems, oracle)
    return Report(tuple(rows))


def _rows(
    condition: Condition, document: Document, systems: Mapping[str, System], oracle: Oracle
) -> Iterator[Row]:
    best = oracle.solve(document, condition.metric, condition.budget)
    outputs = {name: system(document, condition.budget) for name, system in systems.items()}
    outputs[ORACLE] = Output([best.selection], best.seconds)

    judge = condition.metric.judge(document)
    knapsack = transcript_of(document, condition.budget).knapsack
    scores = {name: list(map(judge.score, output.trials)) for name, output in outputs.items()}
    # Where the oracle ran out of time, another system may have found more.
    optimum = float(max(max(trials) for trials in scores.values()))
    if optimum > best.bound:
        raise SolverError(f"document {document.id!r}: an extract scores more than the bound")

    for name, output in outputs.items():
        score = float(mean(scores[name]))
        yield Row(
            condition=condition.name,
            document=document.id,
            system=name,
            score=score,
            optimum=optimum,
            bound=best.bound,
            status=Status.OPTIMAL if score == best.bound else Status.FEASIBLE,
            length=mean(map(knapsack.length, output.trials)),
            budget=knapsack.capacity,
            seconds=output.seconds,
            signature=best.signature,
        )
