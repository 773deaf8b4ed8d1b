"""The metrics, by name. Each scores an extract from its text, and states itself as an objective."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from packsum.errors import InputError
from packsum.metrics.links import Weighted
from packsum.metrics.metric import Metric
from packsum.metrics.rouge import KINDS, Rouge
from packsum.metrics.scoring import Scoring
from packsum.metrics.sums import Summed

GivenMetric = str
"""What users may pass as a metric."""

METRICS: dict[str, Callable[[Scoring], Metric]] = {
    **{
        f"rouge-{kind.lower()}{measure}": partial(Rouge, kind, measure != ":f")
        for kind in KINDS
        for measure in ("", ":r", ":f")
    },
    "wp": partial(Weighted, False),
    "wr": partial(Weighted, True),
}


def parse_metric(name: GivenMetric, scoring: Scoring) -> Metric:
    """A metric by its name, or a sum such as `0.5*rouge-1:f+rouge-2:f`."""
    if "+" in str(name) or "*" in str(name):
        written = [part if "*" in part else f"1*{part}" for part in name.split("+")]
        weights, _, names = zip(*(part.rpartition("*") for part in written), strict=True)
        parts = tuple(parse_metric(each, scoring) for each in names)
        return Summed(parts, tuple(map(_weight, weights)))
    if (make := METRICS.get(str(name).strip().casefold())) is None:
        choices = ", ".join(each for each in METRICS if ":" not in each)
        raise InputError(
            f"unknown metric {name!r}; choose from {choices}; ROUGE takes :r or :f; "
            "a sum is written as 0.5*rouge-1:f+rouge-2:f"
        )
    return make(scoring)


def _weight(written: str) -> Decimal:
    if not re.fullmatch(r"\s*\d{0,4}\.?\d{1,4}\s*", written, re.ASCII) or not Decimal(written):
        raise InputError(f"the weight {written!r} must be above 0, with at most four decimals")
    return Decimal(written)
