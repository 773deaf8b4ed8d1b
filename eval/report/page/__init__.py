"""The report as one HTML page that loads nothing."""

import base64
import hashlib
import math
from collections.abc import Sequence
from importlib.resources import files

import jinja2

from packsum import defaults
from packsum.eval.report.grid import Style
from packsum.eval.report.layouts import grid_of
from packsum.eval.report.page.choice import Choice, PageDocuments, most_telling
from packsum.eval.report.page.embedding import document_elements, element
from packsum.eval.report.page.figures import pictures
from packsum.eval.report.page.listing import Scale, listed_documents, listing_of
from packsum.eval.report.page.notices import notices_for
from packsum.eval.report.page.overview import overview_of
from packsum.eval.report.page.reading import Reading
from packsum.eval.report.table import table_of
from packsum.eval.results import Results

MOST_BYTES = 14_000_000
_LISTING_SHARE = 0.45
_NOTICE_BYTES = 2000
# In the order in which they run. Each uses only those before it.
_SCRIPTS = (
    "dom",
    "report",
    "view",
    "charts",
    "list",
    "references",
    "outputs",
    "transcript",
    "main",
)
_STYLES = ("base", "overview", "document", "media")


def to_html(
    report: Results, documents: PageDocuments = defaults.PAGE_DOCUMENTS, room: int = MOST_BYTES
) -> str:
    """It has at most `room` bytes, unless `documents` says how many to show, or which."""
    reading, blocks = Reading(report), table_of(report).blocks
    choice, grid = Choice.parse(documents, reading.ids), grid_of(report, Style())
    scale = Scale(100, 2) if grid.by_metric else Scale(1, 3)
    shell = {
        "grid": grid,
        "apart": grid.divider,
        "pictures": pictures(blocks),
        "style": _joined("styles", _STYLES, "css") + f":root {{ --columns: {len(grid.columns)}; }}",
        "script": '"use strict";\n' + _joined("scripts", _SCRIPTS, "js"),
    }
    about = element("report", overview_of(reading, blocks, scale))
    left = room - len(_render(shell, []).encode()) - len(about) - _NOTICE_BYTES

    telling = most_telling(reading)
    wanted, is_limited = choice.order(reading, telling), choice.most is None
    order = list(dict.fromkeys([*wanted, *telling]))
    listed = listed_documents(reading, order, int(left * _LISTING_SHARE))
    if not is_limited:
        listed = order[: max(len(listed), len(wanted))]
    numbers = element("listing", listing_of(reading, sorted(listed), scale))
    left -= len(numbers)
    kept = document_elements(
        reading, wanted[: len(listed)], sorted(listed), scale, left if is_limited else math.inf
    )
    notices = notices_for(choice, len(reading.ids), len(listed), len(kept))
    # The data goes round the template, which would copy it several times.
    start, end = _render(shell, notices).split("<!-- data -->\n")
    return "".join([start, *map(bytes.decode, [about, numbers, *kept]), end])


def _render(shell: dict[str, object], notices: Sequence[str]) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["digest"] = _digest
    return environment.from_string(_asset("page.html")).render(shell, notices=notices)


def _asset(*path: str) -> str:
    return files(__package__).joinpath("assets", *path).read_text(encoding="utf-8")


def _joined(folder: str, names: Sequence[str], suffix: str) -> str:
    return "\n".join(_asset(folder, f"{name}.{suffix}") for name in names)


def _digest(source: str) -> str:
    """By this, the page's policy lets its own script and style run, and no other."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
