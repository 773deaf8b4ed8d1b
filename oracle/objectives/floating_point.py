"""The margin that a kernel's bound in floating point needs."""

MARGIN = 1e-10
"""Each term of a bound is raised by this share before any is subtracted from it. That is far more
than floating point loses, so rounding never discards an extract."""
