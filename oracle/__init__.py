"""Solve a `Problem` and prove the answer. Nothing here knows of text, files or metrics."""

if __name__ != "packsum.oracle":
    # numba's cache records module names, so one import under another name would spoil it.
    raise ImportError(f"import packsum.oracle, not {__name__}")
