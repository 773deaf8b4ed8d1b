"""A comparison's plots."""

import functools
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, PercentFormatter

from packsum.eval.report.plots import COLOURS, SETTINGS, add_legend, drawable
from packsum.experiments.comparison.results import REPORTED, Results, performance_ratios
from packsum.experiments.comparison.runs import REFUSED, Job, Run
from packsum.results_folder import Writer

PLOT_FILES = [
    f"{name}.{suffix}"
    for name in ("profile", "progress", "proofs", "genetic")
    for suffix in ("pdf", "png")
]

_INKS = (*COLOURS, "black")
_DASHES = ("-", "--", "-.", ":")
_PLAIN = FuncFormatter(lambda value, _: f"{value:g}")


def plot_writers(results: Results) -> dict[str, Writer]:
    draw = {"profile": _profile, "progress": _progress, "proofs": _proofs}
    if any(run.trace for job, run in results.checked.main if job.entrant.name == "genetic"):
        draw["genetic"] = _genetic
    figure_of = functools.cache(lambda name: draw[name](results))

    @matplotlib.rc_context(SETTINGS)
    def write(path: Path) -> None:
        undated = {"CreationDate": None} if path.suffix == ".pdf" else None
        figure_of(path.stem).savefig(path, dpi=150, metadata=undated)

    return {name: write for name in PLOT_FILES if Path(name).stem in draw}


def _profile(results: Results) -> Figure:
    figure, panels = _figure(results, 2)
    titles = {"proved_itself": "To prove the optimum", "reached": "To reach the best known score"}
    for axes, (success, title) in zip(panels, titles.items(), strict=True):
        ratios = performance_ratios(results.seconds_to(success))
        end = 2 * ratios.to_numpy()[np.isfinite(ratios.to_numpy())].max(initial=5)
        for system, style in _styles(results, exact_only=success == "proved_itself").items():
            solved = np.sort(ratios[system][np.isfinite(ratios[system])])
            _steps(axes, 1, solved, end, np.arange(len(solved) + 1) / len(ratios), style)
        axes.set(title=title, xlabel="time, as a multiple of the fastest solver's")
        axes.set(ylabel="share of the problems", ylim=(-0.02, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _progress(results: Results) -> Figure:
    figure, panels = _figure(results, 2)
    titles = {"primal_gap": "To the best known score", "proven_gap": "To the solver's own bound"}
    for axes, (gap, title) in zip(panels, titles.items(), strict=True):
        start, end = _span(results)
        for system, style in _styles(results, exact_only=gap == "proven_gap").items():
            seconds, means = results.gap_curve(system, gap)
            _steps(axes, start, seconds, end, [1, *means], style)
        axes.set_yscale("symlog", linthresh=0.001, linscale=0.5)
        axes.set(title=title, xlabel="seconds", ylabel="mean gap", ylim=(-0.0001, 1.3))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:g}%"))
    limits = ", ".join(f"{limit:g}" for limit in sorted(results.runs["limit"].unique()))
    source = f"From the ends of separate runs, with limits of {limits} s"
    source += ", or from a solver's own reports" * (REPORTED in set(results.progress["source"]))
    figure.suptitle(f"{source}. No answer counts as 100%.", fontsize="small")
    return figure


def _proofs(results: Results) -> Figure:
    figure, (axes,) = _figure(results, 1, exact_only=True)
    times, (start, end) = results.seconds_to("proved_itself"), _span(results)
    for system, style in _styles(results, exact_only=True).items():
        seconds = np.sort(times[system][np.isfinite(times[system])])
        _steps(axes, start, seconds, end, range(len(seconds) + 1), style)
    axes.axhline(len(times), color="grey", linestyle=":", linewidth=1)
    axes.set(xlabel="seconds for one problem", ylabel=f"problems proven, of {len(times)}")
    axes.set(title="From text to proven optimum", ylim=(0, max(len(times), 1) * 1.05))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _genetic(results: Results) -> Figure:
    """A panel for each condition: the best hypothesis so far, under the optimum's line."""
    main, by_condition = results.checked.main, dict[str, list[tuple[Job, Run]]]()
    for job, run in main:
        if job.entrant.name == "genetic" and job.seed == main[0][0].seed and run.score is not None:
            by_condition.setdefault(job.case.condition, []).append((job, run))
    columns = min(4, len(by_condition))
    lines = math.ceil(len(by_condition) / columns)
    figure = Figure(figsize=(max(3 * columns, 6), 2.5 * lines + 0.9), layout="constrained")
    for place, (condition, runs) in enumerate(by_condition.items(), 1):
        axes = figure.add_subplot(lines, columns, place)
        # A run that ended early, or had nothing to do, stays at its last score.
        traces = [dict(run.trace) or {0: run.score or 0} for _, run in runs]
        mean = pd.DataFrame(traces).T.sort_index().ffill().mean(axis="columns")
        known = [results.checked.known[id(job.case)] for job, _ in runs]
        best = float(np.mean([each.score or 0 for each in known]))
        proven = all(each.score == each.bound for each in known)
        axes.axhline(
            best, color="black", linestyle="--", label="optimum" if proven else "best known"
        )
        axes.plot(mean.index / 1e6, mean, label="genetic")
        axes.set_title(f"condition {condition}")
        # At least 2% tall, so that a negligible gap looks negligible.
        depth = max(best - mean.min(), 0.02 * best)
        if depth > 0:
            axes.set_ylim(best - 1.15 * depth, best + 0.15 * depth)
        if place == 1 or not proven:
            axes.legend(loc="center right", fontsize="small")
    figure.suptitle("The genetic algorithm's best score (first seed)")
    figure.supxlabel("millions of iterations", fontsize="medium")
    figure.supylabel("mean score over documents", fontsize="medium")
    return figure


def _figure(results: Results, panels: int, exact_only: bool = False) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(3.8 * panels + 1.8, 3.5), layout="constrained")
    gaps, key = results.gaps, []
    for system, style in _styles(results, exact_only).items():
        refused = ((gaps["system"] == system) & (gaps["status"] == REFUSED)).sum()
        name = system + f" (refused {refused})" * bool(refused)
        key.append((drawable(name, 22), Line2D([], [], **style)))
    if key:
        add_legend(figure, key, "outside right center", columns=1)
    return figure, [figure.add_subplot(1, panels, place + 1) for place in range(panels)]


def _styles(results: Results, exact_only: bool) -> dict[str, dict[str, Any]]:
    """For the solvers that have some answer. Each has the same in every plot."""
    gaps = results.gaps
    shown = gaps[gaps["score"].notna() & (gaps["exact"] | (not exact_only))]["system"].unique()
    return {
        system: {"color": _INKS[n % len(_INKS)], "linestyle": _DASHES[n % len(_DASHES)]}
        for n, system in enumerate(gaps["system"].unique())
        if system in shown
    }


def _span(results: Results) -> tuple[float, float]:
    seconds = pd.concat([results.runs["seconds"].dropna(), results.progress["seconds"]])
    return (
        (seconds.min() / 2, max(seconds.max() * 2, seconds.min() * 50)) if len(seconds) else (1, 10)
    )


def _steps(
    axes: Axes,
    start: float,
    changes: Iterable[float],
    end: float,
    levels: Iterable[float],
    style: dict[str, Any],
) -> None:
    """There is a level before the first change, and one after each."""
    heights = list(levels)
    axes.step([start, *changes, end], [*heights, heights[-1]], where="post", **style)
    axes.set(xscale="log", xlim=(start, end))
    axes.xaxis.set_major_formatter(_PLAIN)
    axes.xaxis.set_minor_formatter(NullFormatter())
