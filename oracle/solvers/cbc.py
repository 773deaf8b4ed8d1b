"""The CBC that comes with PuLP.

PuLP writes the model and reads the solution, but packsum runs the process. PuLP's own runner
leaves it and its files behind on a signal, splits paths at spaces, and cannot cut off an overrun.
"""

import math
import re
import subprocess
import tempfile
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

import pulp

from packsum.errors import SolverError
from packsum.oracle.coverage import Coverage
from packsum.oracle.deadline import Deadline
from packsum.oracle.model import whole_program
from packsum.oracle.program import Program, Terms
from packsum.problem import Answer, Problem

ACCEPTS = (Coverage,)
EXECUTABLE: str = pulp.PULP_CBC_CMD.pulp_cbc_path

# The optimum is an integer, which CBC cannot see through continuous levels. It may stop, and may
# discard a branch, once no whole step of improvement is left.
_STEP = 0.99
_GRACE_SECONDS = 1.0
_LOWER_BOUND = re.compile(r"^Lower bound:\s+(-?\d+\.\d+)$", re.MULTILINE)


def solve(problem: Problem, deadline: Deadline) -> Answer:
    return run(whole_program(problem), deadline)


def run(program: Program, deadline: Deadline) -> Answer:
    model, variables = _model(program)
    reader = pulp.COIN_CMD(path=EXECUTABLE)
    with tempfile.TemporaryDirectory(prefix="packsum-") as name:
        folder = Path(name)
        columns, column_names, row_names, _ = model.writeMPS(folder / "model.mps", rename=True)
        log = _execute(folder, deadline)
        in_time = not deadline.passed()
        if log is None:
            return Answer((), None)
        # The first item, `status`, says Optimal after a time limit too.
        _, values, *_, outcome = reader.readsol_MPS(
            folder / "solution.txt", model, columns, column_names, row_names
        )

    if outcome not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        # The variables hold fractions. Cut short in preprocessing, CBC even says "infeasible".
        return Answer((), None)
    selection = tuple(j for j, x in program.choices.items() if values[variables[x].name] > 0.5)
    found = sum(worth * values[variables[number].name] for number, worth in program.objective)
    # Past its limit CBC can take an unfinished LP for an infeasible one: that is no proof.
    if outcome == pulp.LpSolutionOptimal and in_time:
        return Answer(selection, program.constant + math.floor(found + 0.005))
    logged = _LOWER_BOUND.search(log)
    if not logged:
        return Answer(selection, None)
    return Answer(selection, program.constant + math.floor(0.005 - float(logged[1])))


def _model(program: Program) -> tuple[pulp.LpProblem, list[pulp.LpVariable]]:
    # Minimize the negative: when it maximizes, this CBC can prove a wrong optimum.
    model = pulp.LpProblem("packsum", pulp.LpMinimize)
    variables = [
        model.add_variable(name, lower, upper, pulp.LpInteger if whole else pulp.LpContinuous)
        for name, lower, upper, whole in program.variables
    ]

    def form(terms: Terms) -> pulp.LpAffineExpression:
        return pulp.LpAffineExpression([(variables[number], factor) for number, factor in terms])

    model.setObjective(-form(program.objective))
    for terms, limit, equal in program.rows:
        sense = pulp.LpConstraintEQ if equal else pulp.LpConstraintLE
        model.addConstraint(pulp.LpConstraint(form(terms), sense, rhs=limit))
    return model, variables


def _execute(folder: Path, deadline: Deadline) -> str | None:
    """CBC's log, or None if it had to be cut off."""
    seconds = deadline.remaining()
    if seconds == 0:
        return None
    command = [EXECUTABLE, "model.mps", "-timeMode", "elapsed", "-seconds", f"{seconds:.3f}"]
    command += ["-ratioGap", "0", "-allowableGap", f"{_STEP}", "-increment", f"{_STEP}"]
    command += ["-solve", "-solution", "solution.txt"]
    with subprocess.Popen(
        command, cwd=folder, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, text=True
    ) as process:
        try:
            log, _ = process.communicate(timeout=seconds + _GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return None
        finally:
            process.kill()
            process.wait()
    if process.returncode or not (folder / "solution.txt").exists():
        raise SolverError(f"CBC ended with the code {process.returncode} and no solution")
    return log
