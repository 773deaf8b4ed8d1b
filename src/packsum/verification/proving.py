"""The search for a counterexample: by a general solver, or else by a plain exact method."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.oracle.mip.backends import backend_of
from packsum.oracle.mip.model import add_problem
from packsum.oracle.mip.program import Backend, Run, run_program
from packsum.oracle.mip.ratio_sums import Term, find_better
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.params import Params
from packsum.oracle.subsets.enumeration import are_few, extracts
from packsum.problem import Problem, Reason, Value
from packsum.runtime.deadline import Deadline, OutOfTime
from packsum.verification.lcs_table import LcsTable

_ENUMERATION, _TABLE = "enumeration", "table"


class Finding(NamedTuple):
    """With neither a counterexample nor a doubt, it is proven that there is none."""

    method: str
    counterexample: Selection | None = None
    doubt: str | None = None


class _FromText(NamedTuple):
    value: Callable[[Selection], Value]


@dataclass(frozen=True)
class Prover:
    solver: str
    seconds: float
    params: Params = Params()  # noqa: RUF009

    def better_extract(
        self,
        knapsack: Knapsack,
        score: Callable[[Selection], Fraction],
        sums: Iterable[Sequence[Term]] | None,
        known: Selection,
        threshold: Fraction,
        table: LcsTable | None = None,
    ) -> Finding:
        """One whose `score` passes `threshold`. That of the allowed extract `known` does not."""
        backend = backend_of(self.solver)  # Before the clock starts, since it loads a library.
        deadline = Deadline(self.seconds)
        problem = Problem(knapsack, _FromText(score)).tightened()
        can_try_all = are_few(problem.knapsack, self.params.most_extracts)
        doubt = f"no program states this metric, and {Reason.TOO_MANY_EXTRACTS}"
        if sums is not None:
            run = self._run(backend, deadline.share(0.1 if table else 0.5 if can_try_all else 1))
            for terms in sums:
                found = find_better(problem, terms, known, threshold, run)
                if found.selection:
                    return Finding(self.solver, found.selection)
                if found.bound is None:
                    doubt = str(found.reason)
                    break
            else:
                return Finding(self.solver)
        if table:
            return _fill_table(problem, table, threshold, deadline)
        if can_try_all:
            return _try_all(problem, threshold, deadline)
        return Finding(self.solver, doubt=doubt)

    def any_extract(self, knapsack: Knapsack) -> Finding:
        """If the longest extract that fits is too short, there is none."""
        if knapsack.allows(packed := knapsack.pack(range(len(knapsack.lengths)))):
            return Finding(_ENUMERATION, packed)
        loose = knapsack.without_fill_rule()
        if not loose.allows(loose.required) or loose.length(loose.candidates()) < knapsack.least:
            return Finding(_ENUMERATION)
        lengths = Coverage.of_gains(np.array(knapsack.lengths, np.int64))
        run = self._run(backend_of(self.solver), Deadline(self.seconds))
        longest = run(partial(add_problem, knapsack=loose, coverage=lengths))
        if knapsack.allows(longest.selection):
            return Finding(self.solver, longest.selection)
        if longest.bound is not None and longest.bound < knapsack.least:
            return Finding(self.solver)
        return Finding(self.solver, doubt=str(longest.reason or Reason.NO_PROOF))

    def _run(self, backend: Backend, deadline: Deadline) -> Run:
        return partial(run_program, backend=backend, deadline=deadline, params=self.params)


def _fill_table(
    problem: Problem, table: LcsTable, threshold: Fraction, deadline: Deadline
) -> Finding:
    doubt = None
    try:
        for selection in table.above(threshold, deadline):
            if (
                problem.knapsack.allows(selection)
                and problem.objective.value(selection) > threshold
            ):
                return Finding(_TABLE, selection)
            doubt = str(Reason.NO_PROOF)
    except OutOfTime:
        doubt = str(Reason.TIME_LIMIT)
    return Finding(_TABLE, doubt=doubt)


def _try_all(problem: Problem, threshold: Fraction, deadline: Deadline) -> Finding:
    knapsack, objective = problem
    for selection in chain([knapsack.required], extracts(knapsack)):
        if deadline.passed():
            return Finding(_ENUMERATION, doubt=str(Reason.TIME_LIMIT))
        if knapsack.allows(selection) and objective.value(selection) > threshold:
            return Finding(_ENUMERATION, selection)
    return Finding(_ENUMERATION)
