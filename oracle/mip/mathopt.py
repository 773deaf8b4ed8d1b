"""HiGHS, SCIP and Gurobi, through OR-Tools' MathOpt."""

import math
from collections.abc import Sequence
from datetime import timedelta
from functools import cache, partial

from ortools.math_opt import model_pb2, parameters_pb2, result_pb2, solution_pb2

from packsum.errors import InputError, SolverError
from packsum.oracle.mip.mathopt_process import mathopt_process
from packsum.oracle.mip.program import Program, safe_bound
from packsum.oracle.params import Params
from packsum.problem import Reason, Solution
from packsum.runtime.deadline import Deadline

_GRACE_SECONDS = 0.5
_LONGEST_SECONDS = 10**9


def run(kind: parameters_pb2.SolverTypeProto, program: Program, params: Params) -> Solution:
    """The library of this `kind` as a `Backend`."""
    # SCIP proves sooner if it sees that the objective is whole, and HiGHS with fewer integers.
    all_whole = kind == parameters_pb2.SOLVER_TYPE_GSCIP and program.has_whole_optimum
    model, deadline = _model(program, all_whole), program.deadline
    parameters = parameters_pb2.SolveParametersProto(
        relative_gap_tolerance=0, absolute_gap_tolerance=0
    )
    parameters.highs.int_options["threads"] = 1  # SCIP has just one.
    if kind == parameters_pb2.SOLVER_TYPE_GUROBI:
        parameters.threads = 1
    # Presolve can miss a program's only solution, so "infeasible" gets a second try.
    for presolve in parameters_pb2.EMPHASIS_UNSPECIFIED, parameters_pb2.EMPHASIS_OFF:
        deadline.check()
        with mathopt_process() as ask:
            seconds = min(deadline.remaining(), _LONGEST_SECONDS)
            parameters.time_limit.FromTimedelta(timedelta(seconds=seconds))
            parameters.presolve = presolve
            result = ask((model, kind, parameters), Deadline(seconds + _GRACE_SECONDS))
        if result.termination.reason != result_pb2.TERMINATION_REASON_INFEASIBLE:
            break

    values, ending = _values(result), result.termination
    selection = tuple(j for j, x in program.choices.items() if values and values[x] > 0.5)
    bound = ending.objective_bounds.dual_bound
    if ending.limit == result_pb2.LIMIT_TIME:
        # A whole step higher, so that a search that was cut off shows its gap but proves nothing.
        has_bound = bool(values) and math.isfinite(bound)
        loose = safe_bound(program, bound + 1, values) if has_bound else None
        return Solution(selection, loose, Reason.TIME_LIMIT)
    if deadline.passed():  # A library may then take an unfinished LP for an infeasible one.
        return Solution(selection, None, Reason.TIME_LIMIT)
    if ending.reason != result_pb2.TERMINATION_REASON_OPTIMAL:
        return Solution(selection, None, Reason.NO_PROOF)
    return Solution(selection, safe_bound(program, bound, values))


highs = partial(run, parameters_pb2.SOLVER_TYPE_HIGHS)
scip = partial(run, parameters_pb2.SOLVER_TYPE_GSCIP)
gurobi = partial(run, parameters_pb2.SOLVER_TYPE_GUROBI)


@cache
def require_gurobi() -> None:
    """Raises `InputError` unless Gurobi solves a program with one variable."""
    (program := Program()).variable("x", worth=1, whole=True)
    try:
        gurobi(program, Params())
    except SolverError as error:
        # OR-Tools aborts on a Gurobi that it does not know, or that has no licence.
        cause = str(error).partition(": ")[2] or "OR-Tools cannot load the one that it found"
        raise InputError(
            f"the solver gurobi needs your own Gurobi and its licence: {cause}; "
            "install gurobipy, or use highs"
        ) from None


def _model(program: Program, all_whole: bool) -> model_pb2.ModelProto:
    """MathOpt wants each form in the order of its variables."""
    model = model_pb2.ModelProto()
    variables, rows = model.variables, model.linear_constraints
    variables.ids.extend(range(len(program.variables)))
    variables.lower_bounds.extend([each.lower for each in program.variables])
    variables.upper_bounds.extend([each.upper for each in program.variables])
    variables.integers.extend([each.whole or all_whole for each in program.variables])

    model.objective.maximize, objective = True, sorted(program.objective)
    model.objective.linear_coefficients.ids.extend([number for number, _ in objective])
    model.objective.linear_coefficients.values.extend([worth for _, worth in objective])

    rows.ids.extend(range(len(program.rows)))
    rows.lower_bounds.extend([row.limit if row.equal else -math.inf for row in program.rows])
    rows.upper_bounds.extend([row.limit for row in program.rows])
    entries: list[tuple[int, int]] = []
    matrix = model.linear_constraint_matrix
    for done, row in enumerate(program.rows):
        program.check_time(done)
        entries += sorted(row.form)
        matrix.row_ids.extend([done] * len(row.form))
    matrix.column_ids.extend([number for number, _ in entries])
    matrix.coefficients.extend([factor for _, factor in entries])
    return model


def _values(result: result_pb2.SolveResultProto) -> Sequence[float]:
    """Those of the best solution, which comes first. There are none if there is no solution."""
    for solution in result.solutions:
        primal = solution.primal_solution
        if primal.feasibility_status == solution_pb2.SOLUTION_STATUS_FEASIBLE:
            return list(primal.variable_values.values)
    return []
