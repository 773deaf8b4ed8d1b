"""The table in LaTeX. It needs the package booktabs, and no other."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from packsum.eval.report.grid import Cell, Grid, Group, Row, Style
from packsum.eval.report.latex_text import escape, wrapped
from packsum.eval.report.layouts import grid_of
from packsum.eval.results import Results

_PAGE_LINES, _MOST_SYSTEM_LINES, _MOST_METRICS = 42, 24, 4
_NAME_CHARACTERS, _COLUMN_CHARACTERS, _NOTE_CHARACTERS, _SIGNATURE_CHARACTERS = 22, 13, 75, 55
"""About so many fit on a line of each."""
# A line may end here, and is then not stretched to the margin.
_RAGGED_BREAK = r"\hfil\penalty0\hfilneg{}"


def to_latex(report: Results) -> str:
    pages = (page for part in _narrow(grid_of(report, Style())) for page in _pages(part))
    return "% Needs \\usepackage{booktabs}\n" + "\n".join(map(_float, pages))


def _narrow(grid: Grid) -> Iterator[Grid]:
    """Too many metrics for the page's width are shared evenly among several tables."""
    count = len(grid.columns)
    width = math.ceil(count / math.ceil(count / _MOST_METRICS))
    for start in range(0, count, width):
        own, groups = slice(start, start + width), []
        for group in grid.groups:
            groups.append(group._replace(rows=[r._replace(cells=r.cells[own]) for r in group.rows]))
        yield replace(grid, columns=grid.columns[own], groups=groups)


def _pages(grid: Grid) -> Iterator[Grid]:
    """A float cannot break across pages, so a long table becomes several."""
    page: list[Group] = []
    for group in (part for whole in grid.groups for part in _parts(whole)):
        if page and _height(replace(grid, groups=[*page, group])) > _PAGE_LINES:
            yield replace(grid, groups=page)
            page = []
        page.append(group)
    yield replace(grid, groups=page)


def _parts(group: Group) -> Iterator[Group]:
    rows: list[Row] = []
    for row in group.rows:
        if rows and sum(_depth(x) + len(x.notes) for x in [*rows, row]) > _MOST_SYSTEM_LINES:
            yield group._replace(rows=rows)
            rows = []
        rows.append(row)
    yield group._replace(rows=rows)


def _depth(row: Row) -> int:
    """The lines that its name takes. A code point is as wide as eight letters."""
    width = sum(8 if "U+" in escape(each) else 1 + each.isupper() / 4 for each in row.name)
    return max(1, math.ceil((width - 1) / _NAME_CHARACTERS))


def _height(grid: Grid) -> float:
    return (
        sum(3 + sum(map(_depth, group.rows)) for group in grid.groups)
        + sum(math.ceil(len(note) / _NOTE_CHARACTERS) for note in [grid.caption, *grid.letters])
        + sum(math.ceil(len(each) / _SIGNATURE_CHARACTERS) for each in grid.signatures)
    )


def _float(grid: Grid) -> str:
    has_shares = any(cell.share for row in grid.rows for cell in row.cells)
    column = r"r@{\hspace{.4em}}r" if has_shares else "r"
    is_crowded = grid.by_metric and len(grid.columns) == _MOST_METRICS
    size, space = ("footnotesize", 2) if is_crowded else ("small", 7 if grid.by_metric else 4)
    kind = "table*" if grid.by_metric else "table"  # It spans both columns of a page that has two.
    notes = [rf"{_raised(letter)}{escape(note)}\par" for note, letter in grid.letters.items()]
    signatures = "\\newline\n".join(["", *map(_signature, grid.signatures)])
    lines = [
        rf"\begin{{{kind}}}[tp]",
        rf"\centering\{size}\setlength{{\tabcolsep}}{{{space}pt}}",
        rf"\begin{{tabular}}{{@{{}}l{column * len(grid.columns)}@{{}}}}",
        r"\toprule",
        *_body(grid, has_shares),
        r"\bottomrule",
        r"\end{tabular}",
        *([r"\par\smallskip{\footnotesize\raggedright", *notes, "}"] if notes else []),
        rf"\caption[Mean scores]{{{escape(grid.caption)}{signatures}}}",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def _body(grid: Grid, has_shares: bool) -> Iterator[str]:
    span = 1 + len(grid.columns) * (1 + has_shares)

    def across(text: str) -> str:
        return _row([rf"\multicolumn{{{span}}}{{@{{}}l@{{}}}}{{{text}}}"])

    names = [_column_name(name) if grid.by_metric else escape(name) for name in grid.columns]
    names = [rf"\multicolumn{{2}}{{c}}{{{name}}}" if has_shares else name for name in names]
    yield _row([grid.header[0], *names])
    for group in grid.groups:
        yield r"\midrule"
        if group.heading:
            yield across(rf"\textbf{{{escape(group.heading)}}}{_raised(grid.marks(group))}")
        for sees_reference, rows in group.sections():
            if sees_reference and len(rows) < len(group.rows):  # Rules are for the groups first.
                yield r"\addlinespace" if len(grid.groups) > 1 else r"\midrule"
            if sees_reference:
                yield across(rf"\emph{{{grid.divider}}}")
            for row in rows:
                yield _row([_name(grid, row), *(_cell(cell, has_shares) for cell in row.cells)])


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell, has_shares: bool) -> str:
    text = rf"\textbf{{{cell.text}}}" if cell.is_best else _number(cell.text)
    if cell.sign:  # It takes no room, so that the digits line up.
        text += rf"\rlap{{{_raised(escape(cell.sign))}}}"
    share = rf"{{\scriptsize({_number(cell.share)})}}" * bool(cell.share)
    return f"{text} & {share}" if has_shares else text


def _number(text: str) -> str:
    return text.replace("%", r"\%").replace("<", "$<$")


def _raised(marks: str) -> str:
    return rf"\textsuperscript{{{marks}}}" if marks else ""


def _column_name(name: str) -> str:
    if len(name) <= _COLUMN_CHARACTERS:
        return escape(name)
    return rf"\parbox[b]{{6.5em}}{{\centering {escape(name)}\strut}}"


def _name(grid: Grid, row: Row) -> str:
    marks = _raised(grid.marks(row))
    if _depth(row) == 1:
        return escape(row.name) + marks
    return wrapped(row.name, "11em", marks)


def _signature(signature: str) -> str:
    fields = (f",{_RAGGED_BREAK}".join(map(escape, f.split(","))) for f in signature.split("|"))
    return rf"{{\footnotesize\texttt{{{f'|{_RAGGED_BREAK}'.join(fields)}}}}}"
