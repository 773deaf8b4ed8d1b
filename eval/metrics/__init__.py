"""The metrics, by name. Each scores an extract from its text, and states itself as an objective."""

from collections.abc import Callable
from functools import partial

from packsum.eval.metrics.links import Weighted
from packsum.eval.metrics.metric import Metric
from packsum.eval.metrics.rouge import NGRAM_MODES, NgramMode, RougeN
from packsum.registry import look_up

METRICS: dict[str, Callable[[NgramMode], Metric]] = {
    "rouge-1": partial(RougeN, 1, True),
    "rouge-1:r": partial(RougeN, 1, True),
    "rouge-1:f": partial(RougeN, 1, False),
    "rouge-2": partial(RougeN, 2, True),
    "rouge-2:r": partial(RougeN, 2, True),
    "rouge-2:f": partial(RougeN, 2, False),
    "wp": lambda _: Weighted(is_recall=False),
    "wr": lambda _: Weighted(is_recall=True),
}


def parse_metric(name: str, ngrams: str) -> Metric:
    return look_up(METRICS, name, "metric")(look_up(NGRAM_MODES, ngrams, "n-gram mode"))
