"""The table as plain text and as GitHub's Markdown. In both, a note's mark is in brackets."""

import re
from collections.abc import Iterable, Sequence
from textwrap import fill

from packsum.eval.report.grid import Cell, Grid, Style
from packsum.eval.report.layouts import grid_of
from packsum.eval.results import Results
from packsum.terminal import text_table

_WIDTH = 80
_PLAIN = Style("*", "+", "-", "x", is_for_print=False)
_BEST, _IN_BOLD = re.compile(r"\*[\d.]+"), "\x1b[1m\\g<0>\x1b[0m"
# The last three would start a link, a mention or an emoji.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#!^{}@:]|(?<=www)\.", re.IGNORECASE)


def to_text(report: Results, *, styled: bool = False) -> str:
    grid = grid_of(report, _PLAIN)
    names = [_marked(row.name, grid.marks(row)) for row in grid.rows]
    columns = map(_aligned, zip(*(row.cells for row in grid.rows), strict=True))
    # Laid out as one, so that the columns of all groups line up.
    rows = list(zip(names, *columns, strict=True))
    header, rule, *laid_out = text_table(grid.header, rows, labels=1).split("\n")
    if styled:
        width = rule.index(" ")
        laid_out = [line[:width] + _BEST.sub(_IN_BOLD, line[width:]) for line in laid_out]
    remaining, parts = iter(laid_out), []
    for group in grid.groups:
        lines = [_marked(group.heading, grid.marks(group))] * bool(group.heading) + [header, rule]
        for sees_reference, section in group.sections():
            lines += [f"-- {grid.divider} ".ljust(len(rule), "-")] * sees_reference
            lines += [next(remaining) for _ in section]
        parts.append(lines)
    notes = [fill(text, _WIDTH, break_on_hyphens=False) for text in [grid.caption, *_notes(grid)]]
    return "\n\n".join(map("\n".join, [*parts, [*notes, *grid.signatures]]))


def to_markdown(report: Results) -> str:
    grid = grid_of(report, Style(quote=_escape))
    blanks = [""] * len(grid.columns)
    rows = [_row(grid.header), _row([":--", *["--:"] * len(grid.columns)])]
    for group in grid.groups:
        if group.heading:
            heading = _marked(f"**{_escape(group.heading)}**", grid.marks(group))
            rows.append(_row([heading, *blanks]))
        for sees_reference, section in group.sections():
            rows += [_row([f"\N{EM DASH} {grid.divider} \N{EM DASH}", *blanks])] * sees_reference
            for row in section:
                name = _marked(_escape(row.name), grid.marks(row))
                rows.append(_row([name, *map(_in_markdown, row.cells)]))
    caption = f"Table: {grid.caption} {' '.join(map(_code, grid.signatures))}"
    return "\n\n".join(["\n".join(rows), caption, *_notes(grid)]) + "\n"


def _aligned(cells: Sequence[Cell]) -> list[str]:
    """A column's cells, with the same room in each after the score."""
    signs, shares = max(len(c.sign) for c in cells), max(len(_share(c)) for c in cells)
    return [
        _PLAIN.best * c.is_best + c.text + c.sign.ljust(signs) + _share(c).rjust(shares)
        for c in cells
    ]


def _in_markdown(cell: Cell) -> str:
    return (f"**{cell.text}**" if cell.is_best else cell.text) + cell.sign + _share(cell)


def _share(cell: Cell) -> str:
    return _marked("", cell.share)


def _marked(text: str, marks: str) -> str:
    return f"{text} ({marks})" if marks else text


def _notes(grid: Grid) -> list[str]:
    return [f"({letter}) {note}" for note, letter in grid.letters.items()]


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _code(text: str) -> str:
    """Only a run of as many backticks ends a code span."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence}{text}{fence}"
