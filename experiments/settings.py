"""Conditions in the words of the command line, and the eight of Riedhammer et al."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from packsum import defaults
from packsum.eval.results import Condition
from packsum.inputs import load
from packsum.metrics import GivenMetric
from packsum.pipeline.goal import Goal
from packsum.text.tokenized import TokenizedDocument


@dataclass(frozen=True)
class Setting:
    name: str
    corpus: str
    metric: GivenMetric
    budget: str
    refs: str = defaults.REFS
    ngrams: str = defaults.NGRAMS
    fill: str | None = None
    family: str = ""
    """Solvers are compared within each, and then over all."""


ROUGE_ROWS = (
    Setting("1", "icsi:test", "rouge-2", "350w", "abstract"),
    Setting("2", "icsi:test", "rouge-2", "12.7%w", "extract"),
    Setting("3", "icsi:test", "rouge-2", "16%w", "extract"),
    Setting("4", "icsi:test", "rouge-2", "4.2%u", "extract"),
    Setting("5", "icsi:test", "rouge-2", "10%u", "extract"),
)
WP_ROWS = (
    Setting("6", "icsi:test", "wp", "350w"),
    Setting("7", "icsi:test", "wp", "700w"),
    Setting("8", "ami:test", "wp", "700w"),
)
EQ_4 = "distinct"
"""The n-gram mode of the paper's Eq. 4: each bigram counts once, and no seam does."""


def conditions_of(settings: Sequence[Setting]) -> list[Condition]:
    """Those with the same data share its tokenized documents."""
    goals = [Goal.parse(s.metric, s.budget, ngrams=s.ngrams, fill=s.fill) for s in settings]
    texts = functools.cache(lambda data, refs: list(map(TokenizedDocument, load(data, refs=refs))))
    pairs = zip(settings, goals, strict=True)
    return [Condition(each.name, texts(each.corpus, each.refs), goal) for each, goal in pairs]
