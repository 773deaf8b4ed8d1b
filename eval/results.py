"""How far each system is from the optimum: the rows, their means, and tests between systems."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from packsum.eval.columns import FIELDS, Columns, Rows
from packsum.eval.columns import Row as Row
from packsum.eval.statistics import (
    bootstrap_intervals,
    fewest_documents,
    holm,
    paired_p_value,
    paired_test,
)
from packsum.eval.systems import About, Role
from packsum.metrics.metric import Metric
from packsum.pipeline.goal import Goal
from packsum.problem import Status
from packsum.text.tokenized import TokenizedDocument


class Condition(NamedTuple):
    """One goal on some documents."""

    name: str
    texts: Sequence[TokenizedDocument]
    goal: Goal


LEVEL = 0.05
"""A corrected p below this is significant."""

_LATER = [Status.COPIED, Status.DISALLOWED]
"""Their columns come last, so that the others keep their places."""
_UNCOVERED = [Status.OVER_BUDGET, Status.REORDERED, Status.ABSTRACTIVE, *_LATER]


@dataclass(frozen=True)
class Results:
    rows: Sequence[Row] = field(repr=False)
    conditions: tuple[Condition, ...] = field(repr=False)
    labels: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """Readable names by condition and system, for a column of their own."""
    systems: Mapping[str, About] = field(default_factory=dict, repr=False)

    @property
    def metrics(self) -> list[Metric]:
        return list(dict.fromkeys(each.goal.metric for each in self.conditions))

    @property
    def has_optima(self) -> bool:
        """Whether they were searched for."""
        return any(about.role is Role.ORACLE for about in self.systems.values())

    @cached_property
    def gaps(self) -> pd.DataFrame:
        """A row for each condition, document and system."""
        # As objects, equal texts are held once. pandas would spell out each row's signature.
        columns = {name: self._columns[name] for name in FIELDS}
        if (columns["length"] % 1 == 0).all():
            columns["length"] = columns["length"].astype(int)
        series = {n: pd.Series(c, dtype=c.dtype, copy=False) for n, c in columns.items()}
        frame = with_gap(pd.DataFrame(series, copy=False), before="length")
        return self._labelled(frame)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each condition and system. No document is left out of a mean."""
        averaged = ["length", "budget", "seconds"]
        scores = [self.gaps["score"].to_numpy()[places] for places in self._places.values()]
        intervals = dict(zip(self._places, bootstrap_intervals(scores), strict=True))
        summary = []
        for (condition, system), places in self._places.items():
            rows, (low, high) = self.gaps.take(places), intervals[condition, system]
            means = rows[["score", "optimum", "bound", *averaged]].astype(float)
            mean = means.mean(skipna=False)
            statuses = self.tally("status", condition, system)
            counts = {status.value: statuses[status] for status in Status if status not in _LATER}
            summary.append(
                {
                    "condition": condition,
                    "system": system,
                    "documents": len(rows),
                    "score": mean["score"],
                    "score_low": low,
                    "score_high": high,
                    "optimum": mean["optimum"],
                    "bound": mean["bound"],
                    "proven": (rows["optimum"] == rows["bound"]).sum(),
                    **counts,
                    "covered": not any(statuses[each] for each in _UNCOVERED),
                    "cut_short": self.tally("cut_short", condition, system)[True],
                    **{name: mean[name] for name in averaged},
                    "signature": " ".join(self.tally("signature", condition, system)),
                    **{status.value: statuses[status] for status in _LATER},
                }
            )
        return self._labelled(with_gap(pd.DataFrame(summary), before="proven"))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """A paired test for each two systems but the oracle, corrected for all tests at once."""
        systems = [name for name, about in self.systems.items() if about.role is not Role.ORACLE]
        pairs = [
            (condition.name, system, other)
            for condition in self.conditions
            for other, system in combinations(systems, 2)
        ]
        differences = [self._differences(*pair) for pair in pairs]
        found = zip(pairs, differences, bootstrap_intervals(differences), strict=True)
        tests = [
            [*pair, gains.mean(), *interval, paired_p_value(gains, len(pairs))]
            for pair, gains, interval in found
        ]
        names = ["condition", "system", "other", "difference", "low", "high", "p"]
        frame = pd.DataFrame(tests, columns=names)
        return frame.assign(p_holm=holm(frame["p"]))

    @cached_property
    def tests(self) -> pd.DataFrame:
        """The comparisons that the table shows, corrected for just these.

        Each is against a `base`. A table of one metric has a p for all but the oracles, and one of
        several marks only the systems that are neither baselines nor see the reference.
        """
        roles = [Role.SYSTEM] + [Role.BASELINE, Role.HEURISTIC] * (len(self.metrics) == 1)
        pairs = [
            (condition.name, system, base)
            for condition in self.conditions
            if (base := self._base(condition.name)) is not None
            for system, about in self.systems.items()
            if about.role in roles and system != base
        ]
        tests = []
        for pair in pairs:
            gains = self._differences(*pair)
            tests.append([*pair, gains.mean(), *paired_test(gains, len(pairs))])
        names = ["condition", "system", "base", "difference", "p", "is_floor"]
        frame = pd.DataFrame(tests, columns=names).astype({"difference": float, "is_floor": bool})
        return frame.assign(p_holm=holm(frame["p"]))

    @property
    def documents_lacking(self) -> int:
        """How many more it would take for any of the `tests` to have a chance."""
        documents = max(len(each.texts) for each in self.conditions)
        return max(0, fewest_documents(len(self.tests), LEVEL) - documents)

    def tally(self, column: str, condition: str, system: str) -> Counter[Any]:
        """How many of a system's rows have each value, in the order in which they first appear."""
        if (key := (column, condition, system)) not in self._tallies:
            values = self._columns[column][self._places[condition, system]]
            self._tallies[key] = Counter(values.tolist())
        return self._tallies[key]

    def _base(self, condition: str) -> str | None:
        """The baseline with the best mean, or else the first summarizer."""
        means = {name: self._scores[condition, name].mean() for name in self.systems}
        names = [name for name, about in self.systems.items() if not about.role.sees_reference]
        if not names or np.isnan(list(means.values())).any():
            return None
        baselines = [name for name in names if self.systems[name].role is Role.BASELINE]
        return max(baselines or names[:1], key=lambda name: means[name])

    def _differences(self, condition: str, system: str, other: str) -> NDArray[np.float64]:
        """On each document, how much more `system` scores than `other`."""
        return self._scores[condition, system] - self._scores[condition, other]

    @cached_property
    def _columns(self) -> Columns:
        return Rows.of(self.rows).columns

    @cached_property
    def _tallies(self) -> dict[tuple[str, str, str], Counter[Any]]:
        return {}

    @cached_property
    def _places(self) -> dict[tuple[str, str], NDArray[np.int64]]:
        """Those of each condition's and system's rows."""
        numbers: defaultdict[tuple[str, str], int] = defaultdict(count().__next__)
        keys = zip(self._columns["condition"], self._columns["system"], strict=True)
        groups = np.fromiter(map(numbers.__getitem__, keys), int)
        places = np.split(groups.argsort(kind="stable"), np.bincount(groups).cumsum()[:-1])
        return dict(zip(numbers, places, strict=False))

    @cached_property
    def _scores(self) -> dict[tuple[str, str], NDArray[np.float64]]:
        """In the order of the documents' ids, so that no test depends on the input's order."""
        ids, scores = self._columns["document"], self.gaps["score"].to_numpy()
        return {key: scores[at[ids[at].argsort(kind="stable")]] for key, at in self._places.items()}

    def _labelled(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.labels:
            keys = zip(frame["condition"], frame["system"], strict=True)
            frame["label"] = [self.labels.get(key, key[1]) for key in keys]
        return frame


def with_gap(frame: pd.DataFrame, before: str) -> pd.DataFrame:
    """Both columns use the bound, so that an unproven optimum never flatters a system."""
    place, bound = list(frame).index(before), frame["bound"]
    frame.insert(place, "gap", bound - frame["score"])
    frame.insert(place + 1, "percent_of_optimum", frame["score"] / bound.where(bound > 0) * 100)
    return frame
