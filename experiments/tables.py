"""An experiment's report as it is printed: the scores, then each as a share of the optimum."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

from packsum.eval.harness import Condition
from packsum.eval.layout import text_table
from packsum.eval.report import Report
from packsum.experiments.papers import Published

Mean = Mapping[Any, Any]
"""A row of the summary."""


def score_tables(
    report: Report, conditions: Sequence[Condition], published: Published | None
) -> str:
    def score(mean: Mean) -> str:
        paper = published and published.scores[mean["condition"]].get(mean["system"])
        return f"{mean['score']:.3f}" + (f" ({paper:.2f})" if paper else "")

    aside = f" (in brackets: {published.source})" if published else ""
    blocks = [
        f"{heading}{aside}\n{_table(report, list(group), score)}"
        for heading, group in groupby(conditions, lambda each: each.goal.metric.heading)
    ]
    return "\n\n".join([*blocks, percent_table(report, conditions)])


def percent_table(report: Report, conditions: Sequence[Condition]) -> str:
    lines = ["Percent of optimum", _table(report, conditions, _percent)]
    summary = report.summary
    if summary["cut_short"].any():
        lines.append("* The time limit stopped this system on some documents.")
    if summary["infeasible"].any():
        lines.append("Where no extract of some document meets the fill rule, there is no mean.")
    if (summary["proven"] + summary["infeasible"] < summary["documents"]).any():
        lines.append("Where an optimum is not proven, percentages are of its upper bound.")
    return "\n".join(lines)


def _table(report: Report, conditions: Sequence[Condition], cell: Callable[[Mean], str]) -> str:
    summary, rows = report.summary, []
    for condition in conditions:
        means = summary[summary["condition"] == condition.name].to_dict("records")
        document = condition.documents[0]
        rows.append(
            [
                condition.name,
                document.origin.rpartition(", line ")[0] or document.origin,
                condition.goal.metric.ground_truth(document),
                str(condition.goal.budget),
                *(cell(mean) + "*" * bool(mean["cut_short"]) for mean in means),
                f"{means[0]['proven']}/{len(condition.documents)}",
            ]
        )
    header = ["#", "data", "against", "budget", *summary["system"].unique(), "proven"]
    return text_table(header, rows, labels=4)


def _percent(mean: Mean) -> str:
    percent = mean["percent_of_optimum"]
    if math.isnan(percent):
        return "-"
    # Only the optimum itself may read as 100.
    return f"{percent if mean['gap'] == 0 else min(percent, 99.9):.1f}%"
