"""A comparison as it is printed, and its table in LaTeX."""

import math
from collections.abc import Hashable, Iterator, Mapping
from itertools import groupby
from typing import Any

from packsum.eval.report.latex_text import escape, wrapped
from packsum.experiments.comparison.results import ALL, Results
from packsum.experiments.comparison.runs import FAILED, REFUSED
from packsum.terminal import in_one_line, printable, text_table

_HEADER = [
    *("solver", "proved", "reached", "failed", "refused", "mean gap", "worst gap"),
    *("prove s", "reach s", "total s", "worst s"),
]
_PAGE_LINES, _NAME_CHARACTERS = 36, 14


def to_text(results: Results) -> str:
    blocks = [
        f"Percent of optimum, or of the bound where that is not proven\n{_percent_table(results)}"
    ]
    for family, rows in _blocks(results):
        rows = [[printable(name), *cells] for name, *cells in rows]
        blocks.append(f"{family}\n" * bool(family) + text_table(_HEADER, rows, labels=1))
    return "\n\n".join([*blocks, "\n".join([*_notes(results), *_causes(results)])])


def to_latex(results: Results) -> str:
    """A float cannot break across pages, so many families make several."""
    pages, room = list[list[str]](), 0
    for family, rows in _blocks(results):
        heading = rf"\multicolumn{{9}}{{@{{}}l}}{{\textbf{{{escape(family)}}}}} \\"
        if (height := 2 + sum(_depth(name) for name, *_ in rows)) > room:
            pages.append([])
            room = _PAGE_LINES
        pages[-1] += [r"\midrule", *[heading] * bool(family), *map(_latex_row, rows)]
        room -= height
    caption = escape(" ".join(_notes(results)))
    head = [
        r"\begin{table*}[tp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        r"\begin{tabular}{@{}l*{8}{r}@{}}",
        r"\toprule",
        r" & \multicolumn{4}{c}{problems} & \multicolumn{2}{c}{gap}",
        r" & \multicolumn{2}{c}{seconds} \\",
        r"\cmidrule(lr){2-5}\cmidrule(lr){6-7}\cmidrule(l){8-9}",
        r"solver & proved & reached & failed & refused & mean & worst & prove & reach \\",
    ]
    foot = [r"\bottomrule", r"\end{tabular}", rf"\caption[Solvers]{{{caption}}}", r"\end{table*}"]
    lines = [line for page in pages for line in (*head, *page, *foot)]
    return "\n".join([r"% Needs \usepackage{booktabs}", *lines, ""])


def _depth(name: str) -> int:
    """About how many lines it takes."""
    return math.ceil(len(escape(name)) / _NAME_CHARACTERS)


def _latex_row(row: list[str]) -> str:
    name = wrapped(row[0], "7.5em") if _depth(row[0]) > 1 else escape(row[0])
    return " & ".join([name, *map(escape, row[1:9])]) + r" \\"


def _blocks(results: Results) -> Iterator[tuple[str, list[list[str]]]]:
    rows = results.solvers.to_dict("records")
    for family, group in groupby(rows, lambda row: row["family"]):
        yield family * (rows[0]["family"] != ALL), list(map(_cells, group))


def _cells(row: Mapping[Hashable, Any]) -> list[str]:
    taken = row["problems"] - row["refused"]
    return [
        row["system"],
        *(f"{row[name]}/{taken}" if taken else "-" for name in ("proved", "reached")),
        *(str(row[name]) for name in ("failed", "refused")),
        *(_number(row[name], ".2%") for name in ("mean_gap", "worst_gap")),
        *(_number(row[name], ".3f") for name in ("seconds_to_prove", "seconds_to_reach")),
        *(_number(row[name], ".2f") for name in ("total_seconds", "worst_seconds")),
    ]


def _number(value: float, form: str) -> str:
    return "-" if math.isnan(value) else format(value, form)


def _percent_table(results: Results) -> str:
    cases = {job.case.condition: job.case for job, _ in results.checked.main}
    rows = []
    for condition, means in results.summary.groupby("condition", sort=False):
        goal, cells = cases[str(condition)].goal, []
        for mean in means.to_dict("records"):
            flaws = [name for name in (FAILED, REFUSED, "infeasible") if mean[name]]
            cells.append(flaws[0] if flaws else _number(mean["percent_of_optimum"] / 100, ".1%"))
        proven = f"{mean['proven']}/{mean['documents']}"
        rows.append([str(condition), goal.metric.heading, str(goal.budget), *cells, proven])
    systems = map(printable, results.summary["system"].unique())
    return text_table(["#", "metric", "budget", *systems, "proven"], rows, labels=3)


def _notes(results: Results) -> Iterator[str]:
    gaps = results.gaps
    problems = gaps.drop_duplicates(["condition", "document"])
    proven = (problems["optimum"] == problems["bound"]).sum()
    yield (
        f"Reached and the gaps refer to the best known score, which is proven on {proven} of "
        f"{len(problems)} problems."
    )
    yield (
        f"The seconds to prove and to reach it are geometric means, shifted by {results.shift:g} s."
    )
    yield (
        f"A run that falls short or fails counts as the limit of {results.limit:g} s, and a "
        "failure as a gap of 100%."
    )
    if (gaps["status"] == REFUSED).any():
        yield "A solver's row leaves out the problems that it refused."
    if count := problems["optimum"].isna().sum():
        yield f"No solver has an extract for {count} of the problems."
    for system, count in gaps[gaps["unconfirmed"]].groupby("system", sort=False).size().items():
        yield f"No built-in solver confirms {count} of the bounds of {printable(str(system))}."


def _causes(results: Results) -> Iterator[str]:
    """The first for each solver. `gaps.csv` has them all."""
    flawed = results.gaps[results.gaps["cause"] != ""]
    for (system, status), rows in flawed.groupby(["system", "status"], sort=False):
        first = rows.iloc[0]
        place = f"condition {first['condition']}, document {first['document']!r}"
        cause = in_one_line(first["cause"])
        yield printable(f"{system} {status} {len(rows)}, first at {place}: {cause}")
