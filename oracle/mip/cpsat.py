"""OR-Tools' CP-SAT."""

import math
from concurrent.futures import ThreadPoolExecutor, wait

from packsum.errors import SolverError
from packsum.oracle.mip.libraries import importing_ortools
from packsum.oracle.mip.program import Form, Program
from packsum.oracle.params import Params
from packsum.problem import Reason, Solution
from packsum.runtime import interrupts

with importing_ortools():
    from ortools.sat.python import cp_model


def run(program: Program, params: Params, work: float = math.inf) -> Solution:
    """CP-SAT as a `Backend`. `work` is a limit in its deterministic time, alike on every run."""
    model = cp_model.CpModel()
    variables = [model.new_int_var(v.lower, v.upper, v.name) for v in program.variables]

    def expression(form: Form) -> cp_model.LinearExpr:
        return cp_model.LinearExpr.weighted_sum(
            [variables[number] for number, _ in form], [factor for _, factor in form]
        )

    for done, (form, limit, equal) in enumerate(program.rows):
        program.check_time(done)
        model.add_linear_constraint(expression(form), limit if equal else cp_model.INT_MIN, limit)
    model.maximize(expression(program.objective))

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = program.deadline.remaining()
    solver.parameters.max_deterministic_time = work
    solver.parameters.num_workers = 1  # With more, tied optima differ from run to run.
    solver.parameters.linearization_level = 2  # Without the full LP it proves next to nothing.
    solver.parameters.catch_sigint_signal = False  # Or Ctrl-C would pass for a time limit.
    status = _solve_interruptibly(solver, model)

    if status == cp_model.UNKNOWN:
        # Stopped before a first solution, when the bound that it reports may be just a default.
        return Solution(reason=Reason.TIME_LIMIT)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise SolverError(f"CP-SAT ended with the status {solver.status_name(status)}")
    selection = tuple(j for j, x in program.choices.items() if solver.value(variables[x]))
    reason = None if status == cp_model.OPTIMAL else Reason.TIME_LIMIT
    bound = round(solver.best_objective_bound)
    bound += abs(bound) >> 52  # It works in integers, but reports a float.
    return Solution(selection, program.constant + bound, reason)


def _solve_interruptibly(
    solver: cp_model.CpSolver, model: cp_model.CpModel
) -> cp_model.CpSolverStatus:
    """Python handles signals in its main thread only, so that thread must be free to wait."""
    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(solver.solve, model)
        try:
            while not wait([search], timeout=0.05).done:
                interrupts.release()
            return search.result()
        finally:
            while not search.done():  # A request to stop is lost if the search has not begun.
                solver.stop_search()
                wait([search], timeout=0.05)
