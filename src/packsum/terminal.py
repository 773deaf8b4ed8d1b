"""Text that is safe to show, and tables of it."""

import re
from collections.abc import Sequence

# Controls, line breaks, overrides of the writing direction, and halves of surrogate pairs.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_CAUSE = 300


def code_point(character: str) -> str:
    """Unlike a blank or a box, it keeps two names apart."""
    return f"[U+{ord(character):04X}]"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: code_point(match[0]), text)


def in_one_line(text: str) -> str:
    """Another program's words, cut to fit in a message."""
    return printable(" ".join(text.split())[:_LONGEST_CAUSE])


def cause_of(error: BaseException) -> str:
    """Its type and its message, in one line."""
    return in_one_line(f"{type(error).__name__}: {error}").removesuffix(":")


def spreadsheet_text(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]], labels: int) -> str:
    """The first `labels` columns are set flush left, and the others flush right."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if column < labels else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in (header, rule, *rows)
    )
