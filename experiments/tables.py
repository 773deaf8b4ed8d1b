"""An experiment's report as it is printed: the scores, then each as a share of the optimum."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from packsum.eval.harness import Condition
from packsum.eval.layout import text_table
from packsum.eval.report import ORACLE, Report


@dataclass(frozen=True)
class Published:
    source: str
    scores: Mapping[str, Mapping[str, float]]
    """By condition and system."""


def tables(report: Report, conditions: Sequence[Condition], published: Published | None) -> str:
    means = {(row["condition"], row["system"]): row for row in report.summary.to_dict("records")}
    systems = list(dict.fromkeys(system for _, system in means))

    def table(group: Sequence[Condition], cell: Callable[[Mapping[Any, Any]], str]) -> str:
        rows = [
            [
                each.name,
                each.documents[0].reference_kind,
                str(each.budget),
                *(cell(means[each.name, system]) for system in systems),
                f"{means[each.name, ORACLE]['proven']}/{len(each.documents)}",
            ]
            for each in group
        ]
        return text_table(["#", "references", "budget", *systems, "proven"], rows, labels=3)

    def score(mean: Mapping[Any, Any]) -> str:
        paper = published and published.scores[mean["condition"]].get(mean["system"])
        return f"{mean['score']:.3f}" + (f" ({paper:.2f})" if paper else "")

    blocks = []
    for heading, group in groupby(conditions, lambda each: each.metric.heading):
        aside = f" (in brackets: {published.source})" if published else ""
        blocks.append(f"{heading}{aside}\n{table(list(group), score)}")
    blocks.append(f"Percent of optimum\n{table(conditions, _percent)}")
    if any(mean["proven"] < mean["documents"] for mean in means.values()):
        blocks.append("Where an optimum is not proven, percentages are of its upper bound.")
    return "\n\n".join(blocks)


def _percent(mean: Mapping[Any, Any]) -> str:
    percent = mean["percent_of_optimum"]
    if math.isnan(percent):
        return "-"
    # Only the optimum itself may read as 100.
    return f"{percent if mean['gap'] == 0 else min(percent, 99.9):.1f}%"
