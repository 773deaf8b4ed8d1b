"""Says how each output stands to the optimum, for a batch of documents under one goal."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from packsum.budget import Fill
from packsum.document import Selection
from packsum.errors import SolverError
from packsum.eval.columns import FLAGS, Columns
from packsum.eval.systems import Output, System
from packsum.eval.trials import Trials, ignores_order
from packsum.knapsack import Knapsack
from packsum.metrics.metric import Metric
from packsum.pipeline.goal import Goal
from packsum.problem import Status
from packsum.runtime.kernel import Flags, Floats, Ints
from packsum.text.tokenized import TokenizedDocument

_NAMES = np.array([status.value for status in Status], object)
_CODE = {status: code for code, status in enumerate(Status)}
_SOUND = _CODE[Status.FEASIBLE]
_NO_OUTPUT = Output([])


def best_extracts(
    metric: Metric, knapsacks: Sequence[Knapsack], systems: Iterable[Trials]
) -> list[Selection]:
    """For each document the best allowed trial, read in document order, or else the empty one."""
    best: list[tuple[float, Selection]] = [(np.inf, ())] * len(knapsacks)
    for trials in (each.in_order() for each in systems):
        allowed = trials.allowed(knapsacks)
        scores = np.where(allowed, trials.scores(metric), -np.inf)
        is_top = allowed & (scores == trials.by_document(np.maximum, scores)[trials.owner])
        found = np.flatnonzero(is_top).tolist(), trials.owner[is_top].tolist()
        for at, owner, score in zip(*found, scores[is_top].tolist(), strict=True):
            best[owner] = min(best[owner], (-score, trials.selections[at]))
    return [selection for _, selection in best]


class Standings:
    """Its arrays have a value for each document."""

    def __init__(
        self,
        condition: str,
        goal: Goal,
        texts: Sequence[TokenizedDocument],
        knapsacks: Sequence[Knapsack],
        systems: Mapping[str, Trials],
    ) -> None:
        self._condition, self._goal, self._texts = condition, goal, texts
        self._knapsacks, self._systems = knapsacks, systems
        self._capacities = np.array([each.capacity for each in knapsacks])
        self._is_feasible = np.array([each.some_extract() is not None for each in knapsacks])
        self._flaws = {name: self._flaws_of(trials) for name, trials in systems.items()}

    def columns(self, solver: System | None) -> Columns:
        """By document and then by system.

        `solver` is exact. It gives the optimum for an extract that stops short of the fill rule.
        With none, the rows have no optimum and no bound.
        """
        outputs = {name: trials.outputs for name, trials in self._systems.items()}
        shared = self._limits(self._knapsacks, outputs, self._is_feasible & bool(solver))
        signatures = np.array([str(self._goal.signature(t.document)) for t in self._texts], object)
        each = [self._of(name, shared.copy(), signatures.copy(), solver) for name in self._systems]
        return {name: np.stack([own[name] for own in each], axis=1).ravel() for name in each[0]}

    def _of(
        self, name: str, limits: Floats, signatures: NDArray[Any], solver: System | None
    ) -> Columns:
        trials, flaws = self._systems[name], self._flaws[name]
        if short := self._short_of_the_fill_rule(name):
            knapsacks, answers = list(self._knapsacks), [_NO_OUTPUT] * len(flaws)
            for at, goal in short.items():
                text = self._texts[at]
                knapsacks[at], signatures[at] = (
                    goal.knapsack(text),
                    str(goal.signature(text.document)),
                )
                answers[at] = solver(text, goal) if solver else _NO_OUTPUT
            is_short = np.isin(np.arange(len(flaws)), list(short))
            own = self._limits(knapsacks, {"the oracle": answers}, is_short & bool(solver))
            limits[:, is_short] = own[:, is_short]
        scores = np.where(self._is_feasible, trials.mean_scores(self._goal.metric), np.nan)
        codes = np.where((flaws == _SOUND) & (scores == limits[1]), _CODE[Status.OPTIMAL], flaws)
        copied = ("seconds", *FLAGS)
        return {
            "score": scores,
            "optimum": limits[0],
            "bound": limits[1],
            "status": _NAMES[np.where(self._is_feasible, codes, _CODE[Status.INFEASIBLE])],
            "length": trials.by_document(np.add, trials.lengths) / trials.counts,
            "budget": self._capacities,
            "signature": signatures,
            **{key: np.array([getattr(each, key) for each in trials.outputs]) for key in copied},
        }

    def _flaws_of(self, trials: Trials) -> Ints:
        """Why the bound does not cover each output, if it does not. A later cause prevails."""
        flaws, any_order = np.full(len(self._texts), _SOUND), ignores_order(self._goal.metric)
        for at, extract in trials.strays.items():
            if not any_order or len(extract) < len(trials.selections[at]):
                flaws[trials.owner[at]] = _CODE[Status.REORDERED]
        flaws[trials.breaks_constraints] = _CODE[Status.DISALLOWED]
        for at in np.flatnonzero(trials.is_text).tolist():
            flaws[at] = _CODE[Status.COPIED if trials.outputs[at].is_copied else Status.ABSTRACTIVE]
        if self._goal.budget.amount is not None:
            longest = trials.by_document(np.maximum, trials.lengths)
            flaws[longest > self._capacities] = _CODE[Status.OVER_BUDGET]
        return flaws

    def _short_of_the_fill_rule(self, name: str) -> dict[int, Goal]:
        """For each such document, the goal of extracts that are at least as long."""
        trials, goal, goals = self._systems[name], self._goal, {}
        is_sound = self._is_feasible & (self._flaws[name] == _SOUND)
        least = trials.by_document(np.minimum, trials.lengths)
        for at in np.flatnonzero(is_sound[trials.owner] & ~trials.allowed(self._knapsacks)):
            owner = trials.owner.item(at)
            if not self._knapsacks[owner].is_filled(trials.selections[at]):
                budget = replace(goal.budget, fill=Fill(least=least.item(owner)))
                goals[owner] = Goal(goal.metric, budget)
        return goals

    def _limits(
        self, knapsacks: Sequence[Knapsack], rivals: Mapping[str, Sequence[Output]], wanted: Flags
    ) -> Floats:
        """The best score that any allowed extract reached, and the tightest bound proved.

        Both are NaN where they are not `wanted`.
        """
        if not wanted.any():
            return np.full((2, len(wanted)), np.nan)
        reached, proved = [], []
        for name, trials in self._systems.items():
            counts = trials.allowed(knapsacks) & (self._flaws[name] == _SOUND)[trials.owner]
            scores = np.where(counts, trials.scores(self._goal.metric), np.nan)
            reached.append((name, trials.by_document(np.fmax, scores)))
        for name, outputs in rivals.items():
            if any(answers := [each.solved for each in outputs]):
                reached.append((name, np.array([a and a.score for a in answers], float)))
                proved.append((name, np.array([a and a.bound for a in answers], float)))
        optima = np.fmax.reduce([scores for _, scores in reached])
        bounds = np.fmin.reduce([bounds for _, bounds in proved])
        for at in np.flatnonzero(wanted & (optima > bounds)).tolist():
            optimum, bound = optima[at], bounds[at]
            finder = max(name for name, scores in reached if scores[at] == optimum)
            prover = min(name for name, own in proved if own[at] == bound)
            place = f"condition {self._condition}, document {self._texts[at].document.id!r}"
            raise SolverError(
                f"{prover} and {finder} disagree on {place}: {prover} proved at most {bound}, "
                f"and {finder} reached {optimum}"
            )
        return np.where(wanted, [optima, bounds], np.nan)
