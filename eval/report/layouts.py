"""The table's two layouts: a column for each of several metrics, or all that is known of one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from packsum.budget import Budget
from packsum.eval.report import captions
from packsum.eval.report.grid import Cell, Grid, Group, Row, Style
from packsum.eval.report.table import (
    HEADER,
    MISSING,
    Block,
    Line,
    Table,
    budget_in_words,
    percent_text,
    score_text,
    table_of,
    uncovered,
)
from packsum.eval.results import LEVEL, Results
from packsum.eval.systems import Role
from packsum.metrics import reads_references
from packsum.pipeline.bertsum import Bertsum
from packsum.signature import Signature, merge_signatures
from packsum.terminal import printable

PER_METRIC = "A different extract for each column, so no one summary need reach all these scores."


def grid_of(report: Results, style: Style) -> Grid:
    table = table_of(report)
    grid = (_by_metric if len(report.metrics) > 1 else _of_one_metric)(report, table, style)
    chosen = (about.chosen[1] for about in report.systems.values() if about.chosen)
    if all(map(reads_references, [*report.metrics, *chosen])):
        return grid
    return replace(grid, divider="chosen with the metric")


def _of_one_metric(report: Results, table: Table, style: Style) -> Grid:
    shown = [place for place, name in enumerate(HEADER[1:]) if _is_shown(name, report)]
    groups = []
    for block in table.blocks:
        rows = []
        for line in block.lines:
            cells = [Cell(line.numbers[n]) for n in shown]
            name = _name([line], style, "")
            rows.append(Row(name, cells, line.notes, line.about.role.sees_reference))
        groups.append(Group(block.heading, rows, block.notes))
    signatures = merge_signatures(each for block in table.blocks for each in block.signatures)
    caption = captions.of_one_metric(report)
    return Grid([HEADER[n + 1] for n in shown], groups, caption, list(map(printable, signatures)))


def _is_shown(column: str, report: Results) -> bool:
    return {"of optimum": report.has_optima, "p": not report.tests.empty}.get(column, True)


def _by_metric(report: Results, table: Table, style: Style) -> Grid:
    measure = captions.shared_measure(report.metrics)
    columns = [captions.name_of(metric, measure) for metric in report.metrics]
    by_budget: dict[Budget, list[Block]] = {}
    for block in table.blocks:
        by_budget.setdefault(block.condition.goal.budget.limit, []).append(block)
    noun, groups = captions.utterance_noun(report), []
    for budget, blocks in by_budget.items():
        cells = zip(*(_cells(report, block, style) for block in blocks), strict=True)
        rows = []
        for own, *lines in zip(cells, *(block.lines for block in blocks), strict=True):
            notes, about = list(_notes(lines, columns)), lines[0].about
            if lines[0] is blocks[0].lines[-1]:  # They are mostly about the oracle, which is last.
                notes += _with_columns([block.notes for block in blocks], columns)
            rows.append(Row(_name(lines, style, measure), own, notes, about.role.sees_reference))
        groups.append(Group(budget_in_words(budget, noun) * (len(by_budget) > 1), rows))
    caption = captions.by_metric(report, table, style)
    return Grid(columns, groups, caption, _shared_signatures(table), by_metric=True)


def _cells(report: Results, block: Block, style: Style) -> Iterator[Cell]:
    scores = [score_text(100 * line.mean["score"], decimals=2) for line in block.lines]
    best, tests = _best(block, scores), report.tests
    tests = tests[(tests["condition"] == block.condition.name) & (tests["p_holm"] < LEVEL)]
    gains = dict(zip(tests["system"], tests["difference"], strict=True))
    for line, score in zip(block.lines, scores, strict=True):
        gain, share = gains.get(line.mean["system"], 0), percent_text(line.mean)
        sign = style.above * (gain > 0) + style.below * (gain < 0)
        yield Cell(score, line in best, sign, "" if share == MISSING else share)


def _best(block: Block, scores: Sequence[str]) -> list[Line]:
    """Of the summarizers, all that read as the highest. One alone has beaten nobody."""
    rivals = [
        (float(score), line)
        for line, score in zip(block.lines, scores, strict=True)
        if not line.about.role.sees_reference and score != MISSING
    ]
    top = max((score for score, _ in rivals), default=0)
    return [line for score, line in rivals if score == top != 0 and len(rivals) > 1]


def _name(lines: Sequence[Line], style: Style, measure: str) -> str:
    """`lines` are one system's, under each metric. Only a proven optimum is called an oracle."""
    about, name = lines[0].about, lines[0].name
    if about.role is Role.ORACLE:
        given = printable(lines[0].mean["system"])
        name = max((line.name for line in lines), key=lambda each: (each != given, each))
    if not style.is_for_print:
        return name
    if about.chosen and name.startswith(f"{about.chosen[0]}:"):
        is_unproven = about.role is Role.ONE_ORACLE and lines[0].mean["cut_short"]
        method = "best found" if is_unproven else about.chosen[0]
        return f"{method} ({captions.name_of(about.chosen[1], measure).replace('ROUGE-', 'R-')})"
    if name == Bertsum.name and about.role is Role.HEURISTIC:  # Or it would read as the model.
        return "greedy (BertSum)"
    is_built_in = name in ("oracle", "best found", "greedy", "genetic")
    return f"{name}, per metric" if about.per_metric and len(lines) > 1 and is_built_in else name


def _notes(lines: Sequence[Line], columns: Sequence[str]) -> Iterator[str]:
    if lines[0].about.per_metric:
        yield PER_METRIC
    flaws = _by_column([line.flaws for line in lines], columns)
    if flaws:
        yield uncovered([f"{flaw} ({where})" if where else flaw for flaw, where in flaws])
    yield from _with_columns([line.remarks for line in lines], columns)


def _with_columns(notes: Sequence[Iterable[str]], columns: Sequence[str]) -> list[str]:
    return [f"{where}: {note}" if where else note for note, where in _by_column(notes, columns)]


def _by_column(notes: Sequence[Iterable[str]], columns: Sequence[str]) -> list[tuple[str, str]]:
    """Each once, with the columns that have it, unless all do."""
    holders = {
        note: [column for column, own in zip(columns, notes, strict=True) if note in own]
        for note in chain.from_iterable(notes)
    }
    return [(note, ", ".join(own) * (len(own) < len(columns))) for note, own in holders.items()]


def _shared_signatures(table: Table) -> list[str]:
    """Metrics and budgets that agree in all else get one, which lists them."""
    alike: dict[str, list[Signature]] = {}
    for signature in (each for block in table.blocks for each in block.signatures):
        rest = replace(signature, method="").with_settings(budget="")
        alike.setdefault(str(rest), []).append(signature)
    joined = []
    for group in alike.values():
        methods = ",".join(dict.fromkeys(each.method for each in group))
        budgets = ",".join(dict.fromkeys(str(each.settings["budget"]) for each in group))
        joined.append(replace(group[0], method=methods).with_settings(budget=budgets))
    return list(map(printable, merge_signatures(joined)))
