"""The general solvers by name. Each one's library loads when it is asked for."""

from pkgutil import resolve_name

from packsum.oracle.mip.program import Backend

BACKENDS = {
    "highs": "mathopt:highs",
    "scip": "mathopt:scip",
    "cpsat": "cpsat:run",
    "cbc": "cbc:run",
    "gurobi": "mathopt:gurobi",
}


def backend_of(name: str) -> Backend:
    backend: Backend = resolve_name(f"{__package__}.{BACKENDS[name]}")
    return backend
