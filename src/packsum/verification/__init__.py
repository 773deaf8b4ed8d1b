"""Rechecks stored results, with no use of the search that found them."""
