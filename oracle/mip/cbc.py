"""The CBC that comes with PuLP, or where that does not run, the one on the path.

PuLP writes the model and reads the solution, but packsum runs the process. PuLP's own runner
leaves it and its files behind on a signal, splits paths at spaces, and cannot cut off an overrun.
"""

import contextlib
import re
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path
from subprocess import DEVNULL

from packsum.errors import InputError, SolverError
from packsum.oracle.mip.libraries import importing_pulp
from packsum.oracle.mip.program import Program, safe_bound
from packsum.oracle.mip.pulp_files import to_pulp
from packsum.oracle.params import Params
from packsum.problem import Reason, Solution
from packsum.runtime.deadline import Deadline, OutOfTime

with importing_pulp():
    import pulp

EXECUTABLE: str = pulp.PULP_CBC_CMD.pulp_cbc_path

# A better extract is better by 1 or more, which CBC cannot see through continuous variables. It
# may stop, and may discard a branch, once less than this is left to gain. Large numbers
# need the rest of the step for their rounding errors.
_STEP, _CAREFUL_STEP, _LARGE = 0.9, 0.5, 10**7
_GRACE_SECONDS = 0.5
_LOWER_BOUND = re.compile(r"^Lower bound:\s+(-?\d+\.\d+)$", re.MULTILINE)
_LOG_PRECISION = 0.005


def run(program: Program, params: Params) -> Solution:
    """CBC as a `Backend`."""
    deadline, start = program.deadline, program.deadline.elapsed()
    # Minimize the negative: when it maximizes, this CBC can prove a wrong optimum.
    model, variables = to_pulp(program, pulp.LpMinimize)
    if deadline.remaining() < 3 * (deadline.elapsed() - start):  # Writing it cannot be cut short.
        raise OutOfTime
    span = sum(abs(worth) * program.variables[v].upper for v, worth in program.objective)
    step = _STEP if span < _LARGE else _CAREFUL_STEP
    with tempfile.TemporaryDirectory(prefix="packsum-") as name:
        folder, executable = Path(name), params.cbc_path or find_cbc()
        *names, _ = model.writeMPS(folder / "model.mps", rename=True)
        verdict, log = _execute(executable, folder, deadline, step)
        # Past its limit CBC can take an unfinished LP for an infeasible one: that is no proof.
        in_time = not deadline.passed() and "on time" not in verdict
        # The first item, `status`, says Optimal after a time limit too.
        reader = pulp.COIN_CMD(path=executable)
        _, values, *_, ending = reader.readsol_MPS(folder / "solution.txt", model, *names)

    reason = Reason.NO_PROOF if in_time else Reason.TIME_LIMIT
    if ending not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        return Solution(reason=reason)  # The variables hold fractions.
    solution = [values.get(each.name, 0) for each in variables]
    selection = tuple(j for j, x in program.choices.items() if solution[x] > 0.5)
    # The variables' values have only eight digits. `safe_bound` adds the half again.
    bound = step - 0.5 - float(verdict.split()[-1])
    if ending == pulp.LpSolutionOptimal and in_time:
        return Solution(selection, safe_bound(program, bound, solution))
    if logged := _LOWER_BOUND.search(log):
        bound = max(bound, _LOG_PRECISION - float(logged[1]))
        return Solution(selection, safe_bound(program, bound, solution), reason)
    return Solution(selection, None, reason)


@cache
def find_cbc() -> str:
    """PuLP's comes first, so that what else is installed changes no answer.

    For macOS PuLP has only an x86-64 program. Raises `InputError` if no CBC 2.10 runs: later ones
    can log a false bound.
    """
    for path in filter(None, [EXECUTABLE, shutil.which("cbc")]):
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            greeting = subprocess.run(
                [path, "-quit"], stdin=DEVNULL, capture_output=True, timeout=60, check=True
            )
            if b"Version: 2.10" in greeting.stdout:
                return str(Path(path).absolute())
    raise InputError(
        "the CBC that comes with PuLP does not run on this machine, and no CBC 2.10 is on the "
        "path; install one, as with `brew install cbc`, or use the solver highs"
    )


def _execute(executable: str, folder: Path, deadline: Deadline, step: float) -> tuple[str, str]:
    """The first line of CBC's solution, and its log. Raises `OutOfTime` if it has to be cut off."""
    deadline.check()
    seconds, solution = deadline.remaining(), folder / "solution.txt"
    command = [executable, "model.mps", "-timeMode", "elapsed", "-seconds", f"{seconds:.3f}"]
    command += ["-ratioGap", "0", "-allowableGap", f"{step}", "-increment", f"{step}"]
    # Its preprocessing can cut off the optimum, and even a program's only solution.
    command += ["-preprocess", "off", "-solve", "-solution", solution.name]
    with (folder / "log.txt").open("wb") as log:
        process = subprocess.Popen(command, cwd=folder, stdin=DEVNULL, stdout=log, stderr=log)
    cut_off = Deadline(seconds + _GRACE_SECONDS)
    try:
        while process.poll() is None:
            cut_off.check()
            time.sleep(0.002)
    finally:
        process.kill()
        process.wait()
    if process.returncode or not solution.exists():
        raise SolverError(f"CBC ended with the code {process.returncode} and no solution")
    verdict = solution.read_text(encoding="ascii").partition("\n")[0]
    return verdict, (folder / "log.txt").read_text(encoding="ascii", errors="replace")
