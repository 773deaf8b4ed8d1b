"""From solvers and settings to checked runs."""

import contextlib
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from packsum import defaults
from packsum.errors import SolverError
from packsum.experiments.comparison.entrants import Entrant
from packsum.experiments.comparison.isolation import run_isolated
from packsum.experiments.comparison.journal import Journal, keys_of
from packsum.experiments.comparison.runs import FAILED, OVERRUN, Case, Job, Run
from packsum.experiments.settings import Setting, conditions_of
from packsum.runtime.progress import progress_bar

GRACE_SECONDS = 3.0
FALSE_BOUND = "a false bound"

Runs = list[tuple[Job, Run]]


def cases_of(settings: Sequence[Setting], most: int | None = None) -> list[Case]:
    """The first `most` of each. A document that cannot be solved raises `InputError`."""
    cases = []
    for setting, (name, texts, goal) in zip(settings, conditions_of(settings), strict=True):
        for text in texts[:most]:
            goal.check(text)
            cases.append(Case(setting.family, name, text.document, goal))
    return cases


@dataclass(frozen=True)
class Runner:
    processes: int | None = None
    grace: float = GRACE_SECONDS
    journal: Journal | None = None

    def run(self, jobs: Sequence[Job], action: str = "solving") -> Runs:
        """List one solver's jobs together, since each change of solver starts a process."""
        if not jobs:
            return []
        keys = keys_of(jobs) if self.journal else []
        runs = {
            n: run for n, key in enumerate(keys) if self.journal and (run := self.journal.get(key))
        }
        if runs:
            kept = "%s: kept %d of %d runs from before; --fresh repeats them"
            logging.getLogger(__name__).info(kept, action, len(runs), len(jobs))
        left = [n for n in range(len(jobs)) if n not in runs]
        ending = run_isolated([jobs[n] for n in left], self.processes, self.grace)
        with (
            progress_bar(bool(left), action, " runs", total=len(left)) as advance,
            contextlib.closing(ending),
        ):
            for place, run, stamps in ending:
                runs[left[place]] = run
                if self.journal:
                    self.journal.put(keys[left[place]], run, stamps)
                advance(1)
        return [(job, runs[n]) for n, job in enumerate(jobs)]

    def compare(self, jobs: Sequence[Job], ladder: Sequence[float] = ()) -> "Checked":
        """Run `jobs`, and again at each limit of the `ladder` that would have cut them short.

        Where a user's bound is neither confirmed nor refuted, or no built-in solver has one, `auto`
        then gets its usual time.
        """
        main = self.run(jobs)
        shorter = [
            job._replace(limit=limit)
            for job, run in main
            for limit in ladder
            if job.seed == jobs[0].seed and not run.progress
            if limit < min(job.limit, run.seconds or 0)
        ]
        rungs = self.run(shorter, "shorter limits")
        known = Known.of([*main, *rungs])
        auto, ample = Entrant.of(defaults.SOLVER), defaults.TIME_LIMIT
        tried = {id(j.case) for j in jobs if j.entrant.state == auto.state and j.limit >= ample}
        in_doubt = {
            id(job.case): Job(auto, job.case, ample)
            for job, run in [*main, *rungs]
            if id(job.case) not in tried and run.score is not None
            if known[id(job.case)].bound is None or known[id(job.case)].leaves_open(run)
        }
        refereed = self.run(list(in_doubt.values()), "checking bounds")
        known = Known.of([*main, *rungs, *refereed])
        rungs = [(job, known[id(job.case)].judge(run)) for job, run in rungs]
        # A solver need not heed a short limit, but it may not answer wrongly at one.
        wrong = {
            (id(job.entrant), id(job.case)): f"{run.cause} (at a limit of {job.limit:g} s)"
            for job, run in rungs
            if run.status == FAILED and run.cause != OVERRUN
        }
        checked = []
        for job, run in main:
            run, cause = known[id(job.case)].judge(run), wrong.get((id(job.entrant), id(job.case)))
            checked.append((job, Run(FAILED, cause) if cause and run.status != FAILED else run))
        return Checked(checked, rungs, known)


@dataclass
class Known:
    """What all the runs together show of one problem."""

    score: float | None = None
    """The best. Each was scored again from its extract's text."""
    finder: str = ""
    bound: float | None = None
    """The least that a built-in solver proved, and no extract refutes."""

    @classmethod
    def of(cls, runs: Runs) -> dict[int, "Known"]:
        """By the `id` of each case."""
        known: dict[int, Known] = defaultdict(cls)
        for job, run in runs:
            best = known[id(job.case)]
            if run.score is not None and (best.score is None or run.score > best.score):
                best.score, best.finder = run.score, job.entrant.name
        for job, run in runs:
            best = known[id(job.case)]
            if job.entrant.exact and best.leaves_open(run):
                best.bound = run.own_bound
        return known

    def refutes(self, run: Run) -> bool:
        return run.own_bound is not None and self.score is not None and run.own_bound < self.score

    def leaves_open(self, run: Run) -> bool:
        """Whether its bound is neither confirmed nor refuted."""
        if run.own_bound is None or self.refutes(run):
            return False
        return self.bound is None or run.own_bound < self.bound

    def judge(self, run: Run) -> Run:
        if not self.refutes(run):
            return run
        claim = f"it proved at most {run.own_bound}, and {self.finder} reached {self.score}"
        return Run(FAILED, f"{FALSE_BOUND}: {claim}")


@dataclass(frozen=True)
class Checked:
    main: Runs
    rungs: Runs
    """Those at the ladder's limits."""
    known: dict[int, Known]

    def require_sound(self, cause: str = "") -> None:
        """Raises `SolverError` if a built-in solver failed, or failed for this `cause`."""
        for (entrant, case, _, _), run in self.main:
            if not entrant.is_own and run.status == FAILED and run.cause.startswith(cause):
                place = f"condition {case.condition}, document {case.document.id!r}"
                raise SolverError(f"{entrant.name} on {place}: {run.cause}")
