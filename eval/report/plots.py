"""The plots: each system between the random floor and the optimum, and score against budget."""

import functools
import io
import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from packsum.budget import Budget
from packsum.eval.report.table import Block, Line, Mean, is_unproven, percent_text, table_of
from packsum.eval.results import Results
from packsum.eval.systems import Role
from packsum.results_folder import Writer
from packsum.terminal import code_point

SETTINGS: dict[Any, object] = {
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.fonttype": "path",
    "svg.hashsalt": "packsum",  # Or its ids would be random.
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
# Okabe and Ito's, which the colour-blind can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_GREYS = ("#999999", "#555555", "#777777")
_MARKERS = "os^Dv<>"
_FLOOR = "random"
_LABEL_WIDTH, _TITLE_WIDTH = 26, 48
_PANEL_INCHES, _NARROW_INCHES, _DPI, _MOST_PIXELS = 4.8, 4.0, 200, 8000


class _Style(NamedTuple):
    colour: str
    marker: str


def plot_writers(report: Results) -> dict[str, Writer]:
    """For `optimum` and `budget`, each as PDF and then as PNG."""
    draw = {"optimum": draw_ranges, "budget": draw_budgets}
    figure_of = functools.cache(lambda name: draw[name](table_of(report).blocks))

    @matplotlib.rc_context(SETTINGS)
    def write(path: Path) -> None:
        figure = figure_of(path.stem)
        if path.suffix == ".pdf":
            figure.savefig(path, metadata={"CreationDate": None})
            figure.set_layout_engine("none")  # The layout is the slow part, and it is done.
        else:
            figure.savefig(path, dpi=min(_DPI, _MOST_PIXELS / figure.get_figheight()))

    return {f"{name}.{suffix}": write for name in draw for suffix in ("pdf", "png")}


def panels_as_svg(blocks: Sequence[Block]) -> list[tuple[str, bytes, Sequence[float]]]:
    """Each narrow, with a key of its own: what it shows, its file, and its size in inches."""

    def figures() -> Iterator[tuple[str, Figure]]:
        for block in blocks:
            yield f"Mean scores: {block.heading}", draw_ranges([block], _NARROW_INCHES)
        for group in _budget_groups(blocks):
            if len(group) > 1:
                heading = group[0].condition.goal.metric.heading
                yield f"Mean score against budget: {heading}", _draw_budget_alone(group)

    panels: list[tuple[str, bytes, Sequence[float]]] = []
    with matplotlib.rc_context(SETTINGS):
        for description, figure in figures():
            figure.savefig(file := io.BytesIO(), format="svg", metadata={"Date": None})
            panels.append((description, file.getvalue(), figure.get_size_inches().tolist()))
    return panels


def draw_ranges(blocks: Sequence[Block], width: float = _PANEL_INCHES) -> Figure:
    """A panel for each condition."""
    styles = _styles(blocks)
    figure, panels = _panels(len(blocks), 0.9 + max(_label_inches(blocks), 0.5), width)
    longest = max((len(line.name) for line in _systems(blocks[0])), default=0)
    figure.set_figwidth(figure.get_figwidth() * (1 + min(longest, _LABEL_WIDTH) / 80))
    for axes, block in zip(panels, blocks, strict=True):
        _draw_range(axes, block, styles)
    floor = [(_FLOOR, Line2D([], [], color=_GREYS[0], linestyle=":"))] * (_FLOOR in styles)
    if key := [*floor, *_ceiling_key(blocks, marker=""), *_hollow_key(blocks)]:
        add_legend(figure, key, "outside lower center", columns=len(key))
    return figure


def draw_budgets(blocks: Sequence[Block]) -> Figure:
    """A panel for each metric and kind of budget."""
    groups = _budget_groups(blocks)
    styles, lines = _styles(blocks), math.ceil(len(groups) / 2)
    figure, panels = _panels(len(groups), max(3, (0.5 + _label_inches(blocks)) / lines))
    for axes, group in zip(panels, groups, strict=True):
        _draw_budget(axes, group, styles)
    figure.set_figwidth(figure.get_figwidth() + 1.5)
    add_legend(figure, _budget_key(blocks), "outside right upper", columns=1)
    return figure


def _draw_budget_alone(blocks: Sequence[Block]) -> Figure:
    figure, (axes,) = _panels(1, 2.8 + _label_inches(blocks) / 2, _NARROW_INCHES + 0.6)
    _draw_budget(axes, blocks, _styles(blocks))
    add_legend(figure, _budget_key(blocks), "outside lower center", columns=2)
    return figure


def _budget_groups(blocks: Sequence[Block]) -> list[list[Block]]:
    groups: dict[tuple[object, str], list[Block]] = {}
    for block in blocks:
        goal = block.condition.goal
        groups.setdefault((goal.metric, _axis_name(goal.budget)), []).append(block)
    return [sorted(group, key=_amount) for group in groups.values()]


def _budget_key(blocks: Sequence[Block]) -> list[tuple[str, Line2D]]:
    key, styles = _ceiling_key(blocks, marker="_"), _styles(blocks)
    for line in _systems(blocks[0]):
        colour, marker = styles[line.mean["system"]]
        key.append((_label(line), Line2D([], [], color=colour, marker=marker, markersize=4)))
    return [*key, *_hollow_key(blocks)]


def _draw_range(axes: Axes, block: Block, styles: Mapping[str, _Style]) -> None:
    lines, bound = _systems(block), block.lines[-1].mean["bound"]
    axes.set_title(textwrap.fill(block.heading, _TITLE_WIDTH))
    if block.lines[-1].mean["infeasible"]:
        _say_infeasible(axes)
        return
    for place, line in enumerate(lines):
        mean, style = line.mean, styles[line.mean["system"]]
        axes.hlines(place, mean["score_low"], mean["score_high"], color=style.colour)
        _dot(axes, mean["score"], place, mean, style)
        if mean["system"] == _FLOOR:
            axes.axvspan(mean["score"], np.fmax(bound, mean["score"]), color="#eef2f6", zorder=0)
            axes.axvline(mean["score"], color=_GREYS[0], linestyle=":", linewidth=1)
        axes.annotate(
            percent_text(mean) * _has_oracle([block]),
            (1, place),
            (38, 0),
            xycoords=axes.get_yaxis_transform(),
            textcoords="offset points",
            ha="right",
            va="center",
        )
    axes.axvline(bound, color="black", linestyle="--", linewidth=1)
    axes.set_yticks(range(len(lines)), list(map(_label, lines)))
    axes.set_ylim(max(len(lines), 1) - 0.5, -0.5)
    axes.set_xlim(*_score_range([block]))
    axes.locator_params(axis="x", nbins=5)
    share = f", and share of the {_ceiling_name([block])}" * _has_oracle([block])
    axes.set_xlabel(f"mean score, 95% interval{share}")


def _draw_budget(axes: Axes, blocks: Sequence[Block], styles: Mapping[str, _Style]) -> None:
    goal, amounts = blocks[0].condition.goal, np.array(list(map(_amount, blocks)))
    axes.set_title(textwrap.fill(goal.metric.heading, _TITLE_WIDTH))
    bounds = [block.lines[-1].mean["bound"] for block in blocks]
    if all(block.lines[-1].mean["infeasible"] for block in blocks):
        _say_infeasible(axes)
        return
    span, systems = np.ptp(amounts), list(zip(*map(_systems, blocks), strict=True))
    # Side by side, or the intervals would hide each other. One budget has the panel to itself.
    width = 0.05 * span if span else 1
    for place, lines in enumerate(systems):
        means, style = [line.mean for line in lines], styles[lines[0].mean["system"]]
        x = amounts + width * ((place + 0.5) / len(systems) - 0.5)
        scores, low, high = ([m[k] for m in means] for k in ("score", "score_low", "score_high"))
        axes.plot(x, scores, color=style.colour, linewidth=1.2)
        axes.vlines(x, low, high, color=style.colour, linewidth=0.8, alpha=0.6)
        for amount, mean in zip(x, means, strict=True):
            _dot(axes, amount, mean["score"], mean, style)
    if span:
        axes.plot(amounts, bounds, color="black", linestyle="--", linewidth=1, marker="_")
    else:
        axes.axhline(bounds[0], color="black", linestyle="--", linewidth=1)
        axes.set_xlim(amounts[0] - 0.6, amounts[0] + 0.6)
    if not span or np.diff(amounts).min() > span / 10:
        axes.set_xticks(amounts, [f"{amount:g}" if amount else "none" for amount in amounts])
    axes.set(xlabel=_axis_name(goal.budget), ylabel="mean score", ylim=_score_range(blocks))


def _dot(axes: Axes, x: float, y: float, mean: Mean, style: _Style) -> None:
    face = style.colour if mean["covered"] else "white"
    axes.plot(x, y, style.marker, color=style.colour, mfc=face, markersize=5, clip_on=False)


def _say_infeasible(axes: Axes) -> None:
    axes.text(0.5, 0.5, "no extract is allowed", transform=axes.transAxes, ha="center")
    axes.set(xticks=[], yticks=[])


def _panels(count: int, height: float, width: float = _PANEL_INCHES) -> tuple[Figure, list[Axes]]:
    columns = min(count, 2)
    lines = math.ceil(count / columns)
    layout = ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.12)
    figure = Figure(figsize=(width * columns, height * lines + 0.3), layout=layout)
    return figure, [figure.add_subplot(lines, columns, place + 1) for place in range(count)]


def add_legend(figure: Figure, key: Sequence[tuple[str, Line2D]], place: Any, columns: int) -> None:
    handles = [handle for _, handle in key]
    # Matplotlib leaves out a label that starts with an underscore, so the names go in afterwards.
    legend = figure.legend(handles, ["name"] * len(key), loc=place, ncols=columns, frameon=False)
    for text, (name, _) in zip(legend.get_texts(), key, strict=True):
        text.set_text(name)


def _hollow_key(blocks: Sequence[Block]) -> list[tuple[str, Line2D]]:
    if all(line.mean["covered"] for block in blocks for line in block.lines):
        return []
    hollow = Line2D([], [], color="black", marker="o", mfc="white", markersize=5, linestyle="")
    return [("hollow: not covered\nby the bound", hollow)]


def _ceiling_key(blocks: Sequence[Block], marker: str) -> list[tuple[str, Line2D]]:
    dashes = Line2D([], [], color="black", linestyle="--", marker=marker)
    return [(_ceiling_name(blocks), dashes)] * _has_oracle(blocks)


def _has_oracle(blocks: Sequence[Block]) -> bool:
    return blocks[0].lines[-1].about.role is Role.ORACLE


def _ceiling_name(blocks: Sequence[Block]) -> str:
    unproven = any(is_unproven(block.lines[-1].mean) for block in blocks)
    return "upper bound" if unproven else "optimum"


def _systems(block: Block) -> list[Line]:
    """The oracle is not among them: its bound is drawn as the ceiling."""
    return [line for line in block.lines if line.about.role is not Role.ORACLE]


def _styles(blocks: Sequence[Block]) -> dict[str, _Style]:
    """Baselines are grey."""
    colours, greys, markers = cycle(COLOURS), cycle(_GREYS), cycle(_MARKERS)
    return {
        line.mean["system"]: _Style(
            next(greys if line.about.role is Role.BASELINE else colours), next(markers)
        )
        for line in _systems(blocks[0])
    }


def drawable(name: str, width: int) -> str:
    """In lines of this `width`, with a code point for each character that the font lacks."""
    font = get_font(findfont(FontProperties()))
    shown = [each if font.get_char_index(ord(each)) else code_point(each) for each in name]
    return textwrap.fill("".join(shown), width)


def _label(line: Line) -> str:
    return drawable(line.name, _LABEL_WIDTH)


def _label_inches(blocks: Sequence[Block]) -> float:
    labels = list(map(_label, _systems(blocks[0])))
    return len(labels) * (0.25 + 0.14 * max((label.count("\n") for label in labels), default=0))


def _score_range(blocks: Sequence[Block]) -> tuple[float, float]:
    """The ends of the score axis. A user's metric may be negative."""
    means = [line.mean for block in blocks for line in _systems(block) or block.lines]
    shown = [mean[key] for mean in means for key in ("score", "score_low", "score_high", "bound")]
    low, high = 1.05 * float(np.nanmin([0, *shown])), 1.05 * float(np.nanmax([0, *shown]))
    return low, high if low or high else 1


def _amount(block: Block) -> float:
    return float(block.condition.goal.budget.amount or 0)


def _axis_name(budget: Budget) -> str:
    if budget.amount is None:
        return "budget"
    return f"budget ({'% of ' * budget.percent}{budget.whole_name})"
