"""The table as rows and columns, with its caption and notes, ready to be written in any form."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

SEES_REFERENCE = "chosen with the reference"


class Style(NamedTuple):
    """How a form marks things, and so what its caption must say."""

    best: str = "Bold"
    above: str = "\N{DAGGER}"
    below: str = "\N{DOUBLE DAGGER}"
    times: str = "\N{MULTIPLICATION SIGN}"
    is_for_print: bool = True
    """Then rows are named for a reader, and not as in the options and the CSV files."""
    quote: Callable[[str], str] = str
    """For a user's text in the caption, in a form that does not escape the whole of it."""


class Cell(NamedTuple):
    text: str
    is_best: bool = False
    sign: str = ""
    """Of a significant difference."""
    share: str = ""
    """Of the optimum, to stand beside a score."""


class Row(NamedTuple):
    name: str
    cells: Sequence[Cell]
    notes: Sequence[str]
    sees_reference: bool


class Group(NamedTuple):
    heading: str
    """Empty if it is the only group, and the caption says it all."""
    rows: Sequence[Row]
    notes: Sequence[str] = ()

    def sections(self) -> Iterator[tuple[bool, list[Row]]]:
        """The summarizers, and then the rows that see the reference, if there are any."""
        for sees_reference in (False, True):
            if rows := [row for row in self.rows if row.sees_reference == sees_reference]:
                yield sees_reference, rows


@dataclass(frozen=True)
class Grid:
    columns: Sequence[str]
    """Those after the names."""
    groups: Sequence[Group]
    caption: str
    signatures: Sequence[str]
    by_metric: bool = False
    """Whether each column is a metric."""
    divider: str = SEES_REFERENCE
    """It stands above the rows of solvers."""

    @property
    def header(self) -> list[str]:
        return ["system", *self.columns]

    @property
    def rows(self) -> list[Row]:
        return [row for group in self.groups for row in group.rows]

    @cached_property
    def letters(self) -> dict[str, str]:
        """Each note's mark, in reading order."""
        notes: list[str] = []
        for group in self.groups:
            notes += [*group.notes, *(note for row in group.rows for note in row.notes)]
        return {note: _letter(number) for number, note in enumerate(dict.fromkeys(notes))}

    def marks(self, marked: Group | Row) -> str:
        return ",".join(self.letters[note] for note in marked.notes)


def _letter(number: int) -> str:
    """a to z, then aa, ab and so on."""
    rounds, place = divmod(number, len(ascii_lowercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_lowercase[place]
