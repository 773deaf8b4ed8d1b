"""Answers a request to MathOpt with Gurobi's own Python package.

OR-Tools 9.15 finds no Gurobi after version 13, aborts on loading 13, and does not look in gurobipy.
"""

from importlib import import_module
from typing import Any

from ortools.math_opt import model_pb2, parameters_pb2, result_pb2, solution_pb2
from scipy import sparse


def solve(
    model: model_pb2.ModelProto, parameters: parameters_pb2.SolveParametersProto
) -> result_pb2.SolveResultProto:
    """Only what `mathopt.run` writes is read, and only what it reads is written."""
    gurobipy = import_module("gurobipy")
    variables, rows, entries = (
        model.variables,
        model.linear_constraints,
        model.linear_constraint_matrix,
    )
    shape = len(rows.ids), len(variables.ids)
    matrix = sparse.csr_matrix((entries.coefficients, (entries.row_ids, entries.column_ids)), shape)
    with gurobipy.Model() as program:  # The default environment takes its licence just once.
        kinds = ["I" if whole else "C" for whole in variables.integers]
        limits = list(variables.lower_bounds), list(variables.upper_bounds)
        v = program.addMVar(shape[1], *limits, vtype=kinds)
        if rows.ids:
            pairs = zip(rows.lower_bounds, rows.upper_bounds, strict=True)
            senses = ["=" if lower == upper else "<" for lower, upper in pairs]
            program.addMConstr(matrix, v, senses, list(rows.upper_bounds))
        columns, worth = v.tolist(), model.objective.linear_coefficients
        objective = gurobipy.LinExpr(list(worth.values), [columns[each] for each in worth.ids])
        program.setObjective(objective, gurobipy.GRB.MAXIMIZE)

        settings = program.Params
        settings.Threads, settings.MIPGap = parameters.threads, parameters.relative_gap_tolerance
        settings.MIPGapAbs = parameters.absolute_gap_tolerance
        settings.TimeLimit = parameters.time_limit.ToTimedelta().total_seconds()
        settings.Presolve = 0 if parameters.presolve == parameters_pb2.EMPHASIS_OFF else -1
        program.optimize()
        return _result(program, gurobipy.GRB)


def _result(program: Any, codes: Any) -> result_pb2.SolveResultProto:
    result = result_pb2.SolveResultProto()
    ending = result.termination
    if program.SolCount:
        primal = result.solutions.add().primal_solution
        primal.feasibility_status = solution_pb2.SOLUTION_STATUS_FEASIBLE
        primal.variable_values.values.extend(program.X)
    if program.Status == codes.OPTIMAL:
        ending.reason = result_pb2.TERMINATION_REASON_OPTIMAL
    elif program.Status == codes.TIME_LIMIT:
        ending.limit = result_pb2.LIMIT_TIME
    elif program.Status in (codes.INFEASIBLE, codes.INF_OR_UNBD):
        ending.reason = result_pb2.TERMINATION_REASON_INFEASIBLE
    ending.objective_bounds.dual_bound = getattr(program, "ObjBound", float("inf"))
    return result
