"""Metrics, the harness that measures systems against the optimum, and its reports."""
