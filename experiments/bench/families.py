"""`auto` beside the fastest of CBC, CP-SAT, HiGHS and SCIP in each family, with 5 s a problem.

A run with no proof counts as 5 s. So >= marks a ratio that is a lower bound, and ? one where `auto`
lacks a proof too. "On arcs" is a smaller program than an exact one, and proves nothing.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import geometric_mean

from packsum import defaults
from packsum.experiments.comparison.entrants import Entrant
from packsum.experiments.comparison.running import FALSE_BOUND, Runner, Runs, cases_of
from packsum.experiments.comparison.runs import FAILED, REFUSED, Job, Run
from packsum.experiments.comparison.suites import FAMILIES, half_of
from packsum.oracle.objectives.capabilities import HasStandIns, offers
from packsum.oracle.params import Settings
from packsum.oracle.solvers import SOLVERS, Solver
from packsum.problem import Problem, Solution, Status
from packsum.runtime.deadline import Deadline

COLUMNS = [
    *("family", "fastest library", "problems", "it finished", "its seconds"),
    *("auto proved", "auto's seconds", "times as fast", "typical", "worst"),
]
LABELS = 2

_TIME_LIMIT = 5
_LIBRARIES = ("cbc", "cpsat", "highs", "scip")


@dataclass(frozen=True)
class OnArcs(Solver):
    """A library on a wide metric's program with an arc for each pair, in which no gram jumps.

    That program is smaller than an exact one, and its optimum need not be the metric's. So the
    time is a lower limit for the library, and no proof is claimed.
    """

    library: str
    is_built_in = True

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"{self.library} on arcs"

    def load(self) -> None:
        SOLVERS[self.library].load()

    def refusal(self, problem: Problem) -> str | None:
        if not offers(problem.objective, HasStandIns):
            return "the metric has no arcs"
        return SOLVERS[self.library].refusal(self._arcs(problem))

    def solve(self, problem: Problem, deadline: Deadline, settings: Settings) -> Solution:
        return SOLVERS[self.library].solve(self._arcs(problem), deadline, settings)

    @staticmethod
    def _arcs(problem: Problem) -> Problem:
        assert offers(problem.objective, HasStandIns)
        return Problem(problem.knapsack, problem.objective.stand_ins()[0])


def rows(
    corpus: str | None,
    half: str = "second",
    documents: int | None = None,
    families: Sequence[str] = (),
    jobs: int = 2,
) -> Iterator[list[str]]:
    """Every run is made anew, so that the ratios are from one state of the machine."""
    names = list(dict.fromkeys(families or FAMILIES))
    settings = [row for name in names for row in half_of(FAMILIES[name], half)]
    cases = cases_of([replace(row, corpus=corpus or row.corpus) for row in settings], documents)
    entrants, runner = map(Entrant.of, (defaults.SOLVER, *_LIBRARIES)), Runner(jobs)
    checked = runner.compare([Job(each, case, _TIME_LIMIT) for each in entrants for case in cases])
    checked.require_sound(FALSE_BOUND)
    on_arcs = {name: Entrant.of(OnArcs(name)) for name in _LIBRARIES}
    refused = [job for job, run in checked.main if run.status == REFUSED]
    again = runner.run([job._replace(entrant=on_arcs[job.entrant.name]) for job in refused], "arcs")
    instead = dict(zip(map(id, refused), again, strict=True))

    runs = {name: defaultdict[str, Runs](list) for name in names}
    for asked, answer in checked.main:
        job, run = instead.get(id(asked), (asked, answer))
        runs[job.case.family][asked.entrant.name].append((job, run))
        if run.status == FAILED:
            place = job.entrant.name, job.case.condition, job.case.document.id, run.cause
            logging.getLogger(__name__).warning("%s failed at %s, %s: %s", *place)
    for name, by_solver in runs.items():
        yield [name, *_cells(by_solver.pop(defaults.SOLVER), list(by_solver.values()))]


def _cells(auto: Runs, libraries: Sequence[Runs]) -> list[str]:
    """The ratio of the sums, and the geometric mean and the least of the problems' ratios."""
    ours, proved = _seconds(auto), _finished(auto)
    own = [str(proved), f"{sum(ours):.3f}"]
    takers = [runs for runs in libraries if all(run.status != REFUSED for _, run in runs)]
    if not takers:
        return ["all refuse it", str(len(auto)), "", "", *own, "", "", ""]
    best = min(takers, key=lambda runs: sum(_seconds(runs)))
    theirs, finished = _seconds(best), _finished(best)
    ratios = [library / seconds for library, seconds in zip(theirs, ours, strict=True)]
    is_exact = all(job.entrant.exact for job, _ in best)
    mark = "?" if proved < len(auto) else ">=" * (finished < len(best) or not is_exact)
    return [
        max(job.entrant.name for job, _ in best),
        *(str(len(auto)), str(finished), f"{sum(theirs):.3f}", *own),
        f"{mark}{sum(theirs) / sum(ours):.1f}",
        *(f"{ratio:.1f}" for ratio in (geometric_mean(ratios), min(ratios))),
    ]


def _is_finished(job: Job, run: Run) -> bool:
    if job.entrant.exact:
        return run.status in (Status.OPTIMAL, Status.INFEASIBLE)
    return run.status != FAILED and not run.cut_short


def _finished(runs: Runs) -> int:
    return sum(_is_finished(*each) for each in runs)


def _seconds(runs: Runs) -> list[float]:
    limit = _TIME_LIMIT
    return [
        min(run.seconds or limit, limit) if _is_finished(job, run) else limit for job, run in runs
    ]
