"""A suite as MPS files, for those who write solvers and have no use for packsum or the text."""

import gzip
import logging
import math
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import pandas as pd

from packsum import defaults
from packsum.cli import options
from packsum.cli.run import run
from packsum.errors import InputError, SolverError
from packsum.eval.report.csv_files import write_csv
from packsum.experiments.comparison.entrants import Entrant
from packsum.experiments.comparison.running import Runner, cases_of
from packsum.experiments.comparison.runs import FAILED, Case, Job, Run
from packsum.experiments.comparison.suites import SUITE_HELP, SUITES
from packsum.oracle.mip.assignment import add_assignment, step_of
from packsum.oracle.mip.dinkelbach import subproblem
from packsum.oracle.mip.libraries import importing_pulp
from packsum.oracle.mip.model import add_problem
from packsum.oracle.mip.program import Program
from packsum.oracle.mip.pulp_files import to_pulp
from packsum.oracle.objectives.capabilities import HasCoverage, HasFacility, has_program, offers
from packsum.oracle.objectives.terms import ratio_of
from packsum.oracle.optimize import optimize
from packsum.oracle.solvers import SOLVERS
from packsum.pipeline import Pipeline
from packsum.pipeline.model_files import file_names
from packsum.problem import Problem, Status
from packsum.registry import name_in
from packsum.results_folder import ResultsFolder, Writer
from packsum.runtime import interrupts
from packsum.runtime.deadline import Deadline

with importing_pulp():
    import pulp

_TABLE, _README = "instances.csv", "README.md"
_GRACE_SECONDS = 60  # Here no time is compared, and a slow machine should fail no run.
_ABOUT = Path(__file__).with_name("instances.md")


class _Instance(NamedTuple):
    """A minimization, with the best value known and a value that nothing is below."""

    program: Program
    best: int
    bound: int | None
    ratio: Fraction | None


@click.command(help=__doc__)
@click.option("--suite", default="papers", show_default=True, metavar="NAME", help=SUITE_HELP)
@options.corpus
@options.time_limit
@options.jobs
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="[default: results/instances/SUITE]",
)
def instances(
    suite: str, corpus: str | None, time_limit: float, jobs: int | None, out: Path | None
) -> None:
    suite, limit = name_in(SUITES, suite, "suite"), Pipeline.parse(time_limit=time_limit).seconds
    out, log = out or Path("results/instances", suite), logging.getLogger("packsum.experiments")
    every = cases_of([replace(row, corpus=corpus or row.corpus) for row in SUITES[suite]])
    cases, without = [], set[str]()
    for case in every:
        if _has_program(case):
            cases.append(case)
        else:
            without.add(case.condition)
    if not cases:
        raise InputError(f"no one integer program states any problem of the suite {suite}")
    if without:
        left_out = len(every) - len(cases), ", ".join(sorted(without))
        log.warning("left out %d problems that no one integer program states, of: %s", *left_out)
    names = _file_names(cases)
    folder = ResultsFolder(out, [*names, _TABLE, _README])

    auto, rows = Entrant.of(defaults.SOLVER), list[dict[str, object]]()
    writers: dict[str, Writer] = {}
    solved = Runner(jobs, _GRACE_SECONDS).run([Job(auto, case, limit) for case in cases])
    for name, (job, best) in zip(names, solved, strict=True):
        if best.status == FAILED:
            raise SolverError(f"{name}: {best.cause}")
        writers[name] = partial(_write, job.case, best, rows)
    # `save` writes in this order, so the rows are there by then, and one program is held at a time.
    writers[_TABLE] = lambda path: write_csv(pd.DataFrame(rows, dtype=object), path)
    writers[_README] = lambda path: path.write_bytes(_ABOUT.read_bytes())
    folder.save(writers)
    proven = sum(row["status"] == Status.OPTIMAL for row in rows)
    click.echo(f"{len(rows)} instances, {proven} with a proven optimum, in {out}")


def _file_names(cases: list[Case]) -> list[str]:
    names = file_names([f"{case.condition}-{case.document.id}".replace(" ", "-") for case in cases])
    return [f"{Path(name).stem}.mps.gz" for name in names]


@interrupts.held_back()
def _problem(case: Case) -> Problem:
    return case.goal.state(case.goal.tokenize(case.document)).problem.tightened()


def _has_program(case: Case) -> bool:
    knapsack, objective = _problem(case)
    has_choice = bool(knapsack.candidates()) and knapsack.some_extract() is not None
    return has_choice and has_program(objective)


@interrupts.held_back()
def _instance(case: Case, found: Run) -> _Instance:
    """A ratio's program is a step of Dinkelbach's method.

    It is the last one if the optimum is proven. If not it is the one at `greedy`'s ratio, since
    the best ratio found by a time limit would differ from run to run.
    """
    problem, selection, ratio = _problem(case), tuple(found.selection), None
    is_proven, (knapsack, objective), program = found.status == Status.OPTIMAL, problem, Program()
    if offers(objective, HasCoverage):
        add_problem(program, knapsack, objective.as_coverage())
        value = int(problem.objective.value(selection))
    elif offers(objective, HasFacility):  # The suites' similarities need no rounding.
        add_assignment(program, knapsack, facility := objective.as_facility(), ())
        value = int(facility.value(selection) / step_of(facility))
    else:
        greedy = partial(optimize, problem, SOLVERS["greedy"], Deadline(math.inf))
        start = selection if is_proven else greedy().selection
        ratio = Fraction(objective.value(start))
        knapsack, excess = subproblem(knapsack, ratio_of(objective), ratio)
        add_problem(program, knapsack, excess)
        value = excess.value(max(selection, start, key=objective.value))
    bound = -value if is_proven else None
    if not is_proven and ratio is None and found.score and found.own_bound:
        bound = -math.ceil(value * found.own_bound / found.score - 1e-6)  # Less the floats' error.
    return _Instance(program, -value, bound, ratio)


def _write(case: Case, found: Run, rows: list[dict[str, object]], path: Path) -> None:
    """Readers differ on OBJSENSE and on a constant's sign, so the file has neither."""
    program, best, bound, ratio = _instance(case, found)
    model, _ = to_pulp(program, pulp.LpMinimize)
    model.name = path.name.removesuffix(".mps.gz")
    if program.constant:
        one = model.add_variable("one", 1, 1)
        model.setObjective(model.objective - int(program.constant) * one)
    variables = model.writeMPS(path)
    path.write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    rows.append(
        {
            "file": path.name,
            "variables": len(variables),
            "binaries": len(program.choices),
            "constraints": len(program.rows),
            "nonzeros": sum(bool(factor) for row in program.rows for _, factor in row.form),
            "status": found.status,
            "best": best,
            "bound": bound,
            "ratio": ratio,
            "score": found.score,
            "score_bound": found.own_bound,
            "condition": case.condition,
            "document": case.document.id,
            "signature": str(case.goal.signature(case.document)),
        }
    )


if __name__ == "__main__":
    run(instances)
