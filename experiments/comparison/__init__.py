"""The parts of `compare_solvers`: suites, isolated runs, their journal, and the report."""
