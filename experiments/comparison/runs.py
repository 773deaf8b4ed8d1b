"""One solver on one problem: what is asked, what comes of it, and the worker's side of that."""

import functools
import logging
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from packsum.document import Document
from packsum.errors import InputError, PacksumError, SolverError
from packsum.experiments.comparison.entrants import Entrant
from packsum.oracle.solvers import OwnSolver
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal
from packsum.problem import Status, Value
from packsum.runtime import interrupts
from packsum.runtime.deadline import Deadline
from packsum.terminal import cause_of

FAILED, REFUSED = "failed", "refused"
OVERRUN = "it overran the time limit"

_LOADING_SECONDS = 600
_REPEATED_SECONDS = 5  # In a longer run, an import is of little weight.


class Case(NamedTuple):
    """A problem."""

    family: str
    condition: str
    document: Document
    goal: Goal


class Job(NamedTuple):
    entrant: Entrant
    case: Case
    limit: float
    seed: int = 0


class Run(NamedTuple):
    """It holds only what JSON can."""

    status: str
    cause: str = ""
    """Of a failure or a refusal."""
    score: float | None = None
    own_bound: float | None = None
    seconds: float | None = None
    cut_short: bool = False
    length: int | None = None
    variables: int | None = None
    constraints: int | None = None
    selection: Sequence[int] = ()
    trace: Sequence[tuple[int, float]] = ()
    """For `genetic`, the best score after so many iterations."""
    progress: Sequence[tuple[float, float | None, float | None]] = ()
    """What the solver reported as it went, if anything: seconds, the best score and its bound."""


Stamps = dict[str, str]
"""For the file of each module that a run had loaded, its `stamp`."""


def stamp(path: str, before: float = float("inf")) -> str:
    """It changes with the file. One that was written since `before` will match no later stamp."""
    try:
        state = Path(path).stat()
    except OSError:
        return ""
    return f"{state.st_mtime_ns} {state.st_size}" if state.st_mtime < before else "changed"


def whereabouts() -> tuple[int, Path]:
    """A worker's id, and an empty file in its own folder to which it writes if it overruns."""
    (alarm := Path(tempfile.gettempdir(), "alarm")).write_bytes(b"")
    return os.getpid(), alarm


def perform(job: Job, grace: float, started: float) -> tuple[Run, Stamps]:
    """In a worker, which has been there since `started`."""
    _, alarm = whereabouts()
    os.dup2(2, 1)  # What a solver prints is no part of the report.
    logging.disable(logging.WARNING)  # The report says what was not proven.
    try:
        run = _run(job, grace, alarm)
    except BaseException as error:  # Even `sys.exit` is the solver's failure alone.
        is_ours = isinstance(error, PacksumError)
        run = Run(FAILED, str(error) if is_ours else cause_of(error))
    modules = (getattr(each, "__dict__", {}).get("__file__") for each in list(sys.modules.values()))
    return run, {path: _first_stamp(path, started) for path in modules if isinstance(path, str)}


_first_stamp = functools.cache(stamp)


def _run(job: Job, grace: float, alarm: Path) -> Run:
    from packsum.experiments.comparison.alarm import alarm_after  # It loads numba.

    entrant, (_, _, document, goal), limit, seed = job
    with alarm_after(alarm, _LOADING_SECONDS), interrupts.held_back():
        try:
            pipeline = Pipeline.parse(entrant.solver, limit, entrant.method, seed)
            pipeline.check(goal)
        except InputError as error:  # As from a built-in solver whose library is missing.
            return Run(FAILED if entrant.is_own else REFUSED, str(error))
        pipeline.solver.load()
        problem = goal.state(goal.tokenize(document)).problem.tightened()
        if refusal := pipeline.solver.refusal(problem):
            return Run(REFUSED, str(refusal))
    for _ in range(2):  # A run that had to import something is timed again.
        loaded = len(sys.modules)
        with alarm_after(alarm, pipeline.seconds + grace):
            run = _solve(pipeline, document, goal)
        if alarm.stat().st_size:  # It ended before it could be killed.
            return Run(FAILED, OVERRUN)
        if len(sys.modules) == loaded or (run.seconds or 0) > _REPEATED_SECONDS:
            break
    return run


def _solve(pipeline: Pipeline, document: Document, goal: Goal) -> Run:
    if isinstance(pipeline.solver, OwnSolver):
        return _attempt(pipeline.solver, pipeline, document, goal)
    best = pipeline.solve(goal.tokenize(document), goal)
    run = Run(best.status.value, "", best.score, best.bound, best.seconds, best.cut_short)
    variables, constraints = best.model or (None, None)
    return run._replace(
        length=best.length,
        variables=variables,
        constraints=constraints,
        selection=list(map(int, best.selection)),
        trace=best.trace,
    )


@interrupts.held_back()
def _attempt(solver: OwnSolver, pipeline: Pipeline, document: Document, goal: Goal) -> Run:
    """The pipeline would confirm its bound there and then. Here the other runs do that."""
    deadline = Deadline(pipeline.seconds)
    task = goal.state(goal.tokenize(document))
    stating = deadline.elapsed()
    found = solver.attempt(task.problem, deadline, pipeline.settings)
    if found.value is None:
        return Run(Status.INFEASIBLE.value, seconds=stating)
    if task.scorer.score(found.selection) != task.factor * found.value:
        raise SolverError("the model and the text disagree")

    def score(value: Value | None) -> float | None:
        return None if value is None else task.score_of(value)

    is_proven, seconds = found.claimed_bound == found.value, stating + found.seconds
    progress = [(stating + at, score(value), score(bound)) for at, value, bound in found.progress]
    return Run(
        (Status.OPTIMAL if is_proven else Status.FEASIBLE).value,
        score=score(found.value),
        own_bound=score(found.claimed_bound),
        seconds=seconds,
        cut_short=not is_proven and seconds >= pipeline.seconds,
        length=task.problem.knapsack.length(found.selection),
        selection=found.selection,
        progress=progress if len(progress) > 1 else (),  # Its answer alone is no progress.
    )
