"""The solvers that run here. Gurobi joins the tests wherever it is installed."""

import contextlib

from packsum.errors import InputError
from packsum.oracle.solvers import SOLVERS

INSTALLED = {name: solver for name, solver in SOLVERS.items() if name != "gurobi"}
with contextlib.suppress(InputError):
    SOLVERS["gurobi"].require()
    INSTALLED["gurobi"] = SOLVERS["gurobi"]
