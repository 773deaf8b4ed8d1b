"""The metrics, by name. Each scores an extract from its text, and states itself as an objective."""

from collections.abc import Callable
from functools import partial

from packsum.eval.metrics.metric import Metric
from packsum.eval.metrics.rouge import NGRAM_MODES, RougeN
from packsum.registry import look_up

METRICS: dict[str, Callable[..., Metric]] = {
    "rouge-1": partial(RougeN, 1),
    "rouge-2": partial(RougeN, 2),
}


def parse_metric(name: str, ngrams: str) -> Metric:
    """`rouge-2`, or with its measure spelled out, `rouge-2:r`."""
    mode = look_up(NGRAM_MODES, ngrams, "n-gram mode")
    return look_up(METRICS, str(name).strip().casefold().removesuffix(":r"), "metric")(mode)
