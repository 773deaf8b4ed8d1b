"""Runs MathOpt in a process of its own, which is kept for the next program.

In OR-Tools 9.15 neither HiGHS nor SCIP heeds MathOpt's interrupter, so only a kill stops them.
HiGHS's number of threads is also fixed for a whole process, by whoever runs it first.

This file is that process's script too. It starts quickly, since it loads no numba.
"""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from subprocess import DEVNULL, PIPE
from typing import IO, Any

from packsum.errors import SolverError
from packsum.runtime import clock
from packsum.runtime.deadline import Deadline

_START_SECONDS = 60

# By the id of their parent, since a fork inherits this.
_idle: defaultdict[int, list[subprocess.Popen[bytes]]] = defaultdict(list)


@contextlib.contextmanager
def mathopt_process() -> Iterator[Callable[[object, Deadline], Any]]:
    """Gives a function from (model, solver type, parameters) and a cut-off to MathOpt's result.

    That raises `OutOfTime` at the cut-off. No time limit pays for starting the process.
    """
    try:
        process = _idle[os.getpid()].pop()
    except IndexError:
        process = _start()
    try:
        yield partial(_ask, process)
    finally:
        if process.poll() is None:
            _idle[os.getpid()].append(process)


def _start() -> subprocess.Popen[bytes]:
    with clock.paused():
        process = subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # A terminal's Ctrl-C is for the parent to act on.
        )
        _ask(process, None, Deadline(_START_SECONDS))
    return process


def _ask(process: subprocess.Popen[bytes], request: object, cut_off: Deadline) -> Any:
    """Python handles signals in its main thread only, so that thread must be free to wait."""

    def exchange() -> Any:
        assert process.stdin and process.stdout
        try:
            _send(request, process.stdin)
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise SolverError("the process that runs MathOpt died; memory may be short") from None

    with ThreadPoolExecutor(1) as thread:
        try:
            pending = thread.submit(exchange)
            while not wait([pending], timeout=0.05).done:
                cut_off.check()
            if isinstance(answer := pending.result(), str):
                raise SolverError(f"the library failed: {' '.join(answer.split())}")
        except BaseException:
            _end(process)
            raise
    return answer


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _end(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(BrokenPipeError), process:
        process.kill()
        process.wait()


@atexit.register
def _end_idle() -> None:
    for process in _idle.pop(os.getpid(), []):
        _end(process)


@cache
def _load_gurobi() -> None:
    """MathOpt 9.15 calls Gurobi without loading it. The older interface loads it for both."""
    pywraplp = import_module("ortools.linear_solver.pywraplp")
    if not pywraplp.Solver.CreateSolver("GUROBI"):
        raise OSError("no installation was found")


def _serve() -> None:
    """Answer each request, and end as soon as the parent does, even in mid-search."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints is lost.
    from ortools.math_opt import callback_pb2, model_parameters_pb2, parameters_pb2
    from ortools.math_opt.core.python import solver

    start = parameters_pb2.SolverInitializerProto()
    hints = model_parameters_pb2.ModelSolveParametersProto()
    events = callback_pb2.CallbackRegistrationProto()

    def solve(model: Any, kind: Any, parameters: Any) -> Any:
        if kind == parameters_pb2.SOLVER_TYPE_GUROBI:
            if find_spec("gurobipy"):
                from packsum.oracle.mip import gurobi_python

                return gurobi_python.solve(model, parameters)
            _load_gurobi()
        return solver.solve(model, kind, start, parameters, hints, None, events, None, None)

    def answer(model: Any, kind: Any, parameters: Any) -> None:
        try:
            _send(solve(model, kind, parameters), answers)
        except Exception as error:
            _send(str(error) or repr(error), answers)

    with ThreadPoolExecutor(1) as thread:
        try:
            _send(pickle.load(sys.stdin.buffer), answers)  # It is ready.
            while True:
                thread.submit(answer, *pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)


if __name__ == "__main__":
    _serve()
