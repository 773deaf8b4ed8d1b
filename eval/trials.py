"""One system's outputs on a batch of documents, with all their trials end to end."""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import accumulate, pairwise
from operator import floordiv, mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from packsum.budget import Budget
from packsum.document import Selection
from packsum.eval.systems import Output
from packsum.knapsack import Knapsack
from packsum.metrics.extract_scores import score_summaries
from packsum.metrics.metric import Metric
from packsum.metrics.rouge import Rouge
from packsum.metrics.sums import Summed
from packsum.pipeline.lengths import is_constrained, length_of, unconstrained
from packsum.runtime.kernel import Flags, Floats
from packsum.text.tokenized import TokenizedDocument
from packsum.text.tokens import words_in


class Trials:
    """A text counts as one trial. An array has a value for each trial, unless it says otherwise."""

    def __init__(
        self,
        texts: Sequence[TokenizedDocument],
        outputs: Sequence[Output],
        budget: Budget,
        knapsacks: Sequence[Knapsack],
        metrics: Sequence[Metric],
    ) -> None:
        """The fill rule of `budget` and its `knapsacks` does not matter."""
        self._with = partial(Trials, texts, budget=budget, knapsacks=knapsacks, metrics=metrics)
        self.outputs = outputs
        self._extracts = [[()] if each.passage else each.trials for each in outputs]
        self.selections = [trial for own in self._extracts for trial in own]
        self._edges = list(accumulate(map(len, self._extracts), initial=0))
        self._starts, self.counts = np.array(self._edges[:-1]), np.diff(self._edges)
        self.owner = np.repeat(np.arange(len(outputs)), self.counts)
        self.is_text = np.array([each.passage is not None for each in outputs])
        """For each document."""

        lengths: list[int] = []
        self.breaks_constraints = np.zeros(len(outputs), bool)
        """For each document, whether an extract lacks a required utterance or has a barred one."""
        for at, (text, output, knapsack) in enumerate(zip(texts, outputs, knapsacks, strict=True)):
            if output.passage:
                words = words_in(output.passage.normalized)
                lengths.append(length_of(budget, text.document, output.text, words))
            elif is_constrained(budget, text.document):
                lengths += map(unconstrained(budget, text).length, output.trials)
                self.breaks_constraints[at] = any(_breaks(knapsack, t) for t in output.trials)
            else:
                lengths += map(knapsack.length, output.trials)
        self.lengths = np.array(lengths)

        summaries = ([each.passage] if each.passage else each.trials for each in outputs)
        self._exact = score_summaries(metrics, list(zip(texts, summaries, strict=True)))
        # A user's function might tell orders apart, and its optimum is over sorted selections.
        of_sets = [each for each in metrics if not each.scores_text and ignores_order(each)]
        if of_sets and self.strays:
            ascending = ([tuple(sorted(trial)) for trial in own] for own in self._extracts)
            self._exact |= score_summaries(of_sets, list(zip(texts, ascending, strict=True)))
        self._allowed: dict[int, tuple[Sequence[Knapsack], Flags]] = {}

    def by_document(self, combine: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        return combine.reduceat(values, self._starts)

    def scores(self, metric: Metric) -> Floats:
        above, below = self._exact[metric]
        return np.array(above / below, float)

    def mean_scores(self, metric: Metric) -> Floats:
        """For each document. It is rounded once, so trials that all meet a bound still meet it."""
        if len(self.selections) == len(self.outputs):
            return self.scores(metric)
        above, below = (each.tolist() for each in self._exact[metric])
        return np.array([_mean(above[a:b], below[a:b]) for a, b in pairwise(self._edges)])

    def allowed(self, knapsacks: Sequence[Knapsack]) -> Flags:
        if id(knapsacks) not in self._allowed:
            pairs = zip(knapsacks, self._extracts, strict=True)
            flags = [flag for knapsack, own in pairs for flag in map(knapsack.allows, own)]
            self._allowed[id(knapsacks)] = knapsacks, np.array(flags) & ~self.is_text[self.owner]
        return self._allowed[id(knapsacks)][1]

    @cached_property
    def strays(self) -> dict[int, Selection]:
        """The trials that repeat an utterance or leave document order, and their extracts."""
        extracts = {each: tuple(sorted(set(each))) for each in set(self.selections)}
        return {at: extracts[s] for at, s in enumerate(self.selections) if extracts[s] != s}

    def in_order(self) -> "Trials":
        """The same, with each trial's utterances once each and in document order."""
        if not self.strays:
            return self
        extracts = [self.strays.get(at, each) for at, each in enumerate(self.selections)]
        spans = zip(self.outputs, pairwise(self._edges), strict=True)
        return self._with([output._replace(trials=extracts[a:b]) for output, (a, b) in spans])


def ignores_order(metric: Metric) -> bool:
    """It does if nothing that it counts spans two utterances. Lsum unites each one's own hits."""
    if isinstance(metric, Summed):
        return all(map(ignores_order, metric.parts))
    if isinstance(metric, Rouge):
        return metric.kind in ("1", "Lsum") or not metric.scoring.seams
    return not metric.scores_text  # What scores only extracts takes them as sets.


def _breaks(knapsack: Knapsack, selection: Selection) -> bool:
    has_barred = not all(map(knapsack.lengths.__getitem__, selection))
    return has_barred or not set(selection).issuperset(knapsack.required)


def _mean(numerators: list[int], denominators: list[int]) -> float:
    common, count = math.lcm(*denominators), len(denominators)
    total: int = sum(map(mul, numerators, map(floordiv, [common] * count, denominators)))
    return total / (common * count)
