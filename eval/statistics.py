"""How sure a mean over documents is."""

import numpy as np
from numpy.typing import ArrayLike

_RESAMPLES = 2000


def bootstrap_interval(values: ArrayLike, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval of the mean. One value gives no interval: NaN."""
    sample = np.asarray(values, float)
    if len(sample) < 2:
        return np.nan, np.nan
    rng = np.random.default_rng(seed)
    means = [sample[rng.integers(len(sample), size=len(sample))].sum() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5]) / len(sample)
    return float(low), float(high)
