"""The metrics, by name. Each scores an extract from its text, and states itself as an objective."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from itertools import count
from typing import SupportsFloat

from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.metrics.concepts import ConceptCoverage, Concepts
from packsum.metrics.embedding import Embedding
from packsum.metrics.facility import FacilityLocation, OwnTargets
from packsum.metrics.function import OwnFunction
from packsum.metrics.links import Weighted
from packsum.metrics.metric import Metric
from packsum.metrics.own import Own
from packsum.metrics.rouge import KINDS, Rouge
from packsum.metrics.scoring import Scoring
from packsum.metrics.sums import Summed, parts_of

GivenMetric = str | Own | Callable[[Document, Selection], SupportsFloat]
"""What users may pass as a metric."""

METRICS: dict[str, Callable[[Scoring], Metric]] = {
    **{
        f"rouge-{kind.lower()}{measure}": partial(Rouge, kind, measure != ":f")
        for kind in KINDS
        for measure in ("", ":r", ":f")
    },
    "wp": partial(Weighted, False),
    "wr": partial(Weighted, True),
    "concepts": ConceptCoverage,
    "embedding": Embedding,
}


def parse_metric(name: GivenMetric, scoring: Scoring) -> Metric:
    """A metric by its name, a sum such as `0.5*rouge-1:f+rouge-2:f`, or the user's own."""
    if isinstance(name, Concepts):
        return ConceptCoverage(scoring, name)
    if isinstance(name, FacilityLocation):
        return OwnTargets(name, scoring)
    if isinstance(name, Own) or callable(name):
        return OwnFunction(name if isinstance(name, Own) else Own(name), scoring)
    if isinstance(name, str) and ("+" in name or "*" in name):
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


def distinctly_named(metrics: Iterable[GivenMetric]) -> list[GivenMetric]:
    """The same, but a user's own gets a number if its name is taken, as a second lambda's is."""
    taken, renamed, named = set(METRICS), dict[Own, Own](), list[GivenMetric]()
    for given in metrics:
        own = Own(given) if callable(given) else given
        if isinstance(own, Own) and own not in renamed:
            names = (own.label + f"-{number}" * (number > 1) for number in count(1))
            taken.add(name := next(each for each in names if each not in taken))
            renamed[own] = type(own)(own.function, name)
        named.append(renamed[own] if isinstance(own, Own) else own)
    return named


def can_be_stored(metric: Metric) -> bool:
    """Whether a later run could tell that an answer under it still holds."""
    return not isinstance(metric, OwnFunction)


def reads_references(metric: Metric) -> bool:
    """Whether it is known to, as links come from references too."""
    return any(
        isinstance(part, Rouge | Weighted)
        or (isinstance(part, Embedding) and part.against == "reference")
        for part in parts_of(metric)
    )


def _weight(written: str) -> Decimal:
    if not re.fullmatch(r"\s*\d{0,4}\.?\d{1,4}\s*", written, re.ASCII) or not Decimal(written):
        raise InputError(f"the weight {written!r} must be above 0, with at most four decimals")
    return Decimal(written)
