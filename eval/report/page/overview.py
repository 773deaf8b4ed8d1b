"""Over all documents: how each system's gaps are spread, and where it chooses."""

import copy
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from packsum.eval.report.page.choice import shuffled
from packsum.eval.report.page.copying import Copying
from packsum.eval.report.page.listing import Scale
from packsum.eval.report.page.names import short_names
from packsum.eval.report.page.parts import described
from packsum.eval.report.page.reading import Json, Reading, Sheet
from packsum.eval.report.table import Block
from packsum.eval.systems import Output, Role
from packsum.metrics.sums import weighted_parts
from packsum.terminal import printable
from packsum.text.tokenized import TokenizedDocument

PARTS = 10
SAMPLE = 1000
_BINS = 24


def overview_of(reading: Reading, blocks: Sequence[Block], scale: Scale) -> Json:
    roles, conditions = reading.roles, []
    for sheet, block, chosen in zip(reading.sheets, blocks, _positions(reading), strict=True):
        names, goal = [line.name for line in block.lines], sheet.goal
        conditions.append(
            {
                "key": printable(block.condition.name),
                "heading": block.heading,
                "unit": goal.budget.unit_name,
                "hasBudget": goal.budget.amount is not None,
                "hasLinks": goal.metric.counts_links,
                "parts": [described(*each) for each in weighted_parts(goal.metric)],
                "names": names,
                "shortNames": short_names(names),
                "documents": len(sheet.documents),
                "spreads": _spreads(reading, sheet, scale),
                "positions": chosen,
            }
        )
    # The user's own systems are the last that do not see the reference.
    first = max(sum(not role.sees_reference for role in roles) - 1, 0)
    return {
        "systems": [printable(line.mean["system"]) for line in blocks[0].lines],
        "firstShown": first,
        "oracle": roles.index(Role.ORACLE) if reading.has_optima else None,
        "factor": scale.factor,
        "conditions": conditions,
    }


def _spreads(reading: Reading, sheet: Sheet, scale: Scale) -> Json | None:
    """Histograms on one axis: of gaps or, with no optima, of scores."""
    from matplotlib.ticker import MaxNLocator

    values = reading.losses(sheet) * (1 if reading.has_optima else -1)
    if not (known := values[~np.isnan(values)]).size:
        return None
    low, high = min(known.min(), 0), max(known.max(), 0.01)
    edges = MaxNLocator(_BINS, steps=[1, 2, 5, 10]).tick_values(low, high)
    edges = np.round(edges, 9) + 0.0  # A gap on an edge is in the bin above, whatever its last bit.
    systems = []
    for column in values.T:
        own = column[~np.isnan(column)]
        inside = np.clip(np.round(own, 9), edges[0], edges[-1])
        systems.append(
            {
                "counts": np.histogram(inside, edges)[0].tolist(),
                "median": scale.text(float(np.median(own))),
                "most": scale.text(own.max()),
            }
        )
    return {"edges": [f"{scale.factor * edge:g}" for edge in edges], "systems": systems}


def _positions(reading: Reading) -> list[Json]:
    """For each condition and system, the share of its choices in each tenth of a document.

    They are of a random sample, since the most telling documents are not typical ones.
    """
    shape = len(reading.sheets), len(reading.roles)
    sums, counts, sampled = np.zeros((*shape, PARTS)), np.zeros(shape, int), [0] * shape[0]
    for document in shuffled(len(reading.ids))[:SAMPLE]:
        seen: dict[TokenizedDocument, _Positions] = {}
        for number, sheet in enumerate(reading.sheets):
            if (text := sheet.text(document)) is None:
                continue
            if text not in seen:
                seen[text] = _Positions(text)
            sampled[number] += 1
            for system, row in enumerate(reading.rows(sheet, document)):
                if (shares := seen[text].of(row.output)) is not None:
                    sums[number, system] += shares
                    counts[number, system] += 1
    percents = 100 * sums / np.maximum(counts, 1)[:, :, None]
    return [
        {"sampled": size, "documents": count.tolist(), "percents": percent.round(1).tolist()}
        for size, count, percent in zip(sampled, counts, percents, strict=True)
    ]


class _Positions:
    def __init__(self, text: TokenizedDocument) -> None:
        self._copying = Copying(copy.copy(text))
        self._spans = _spans(len(text.document.utterances))

    def of(self, output: Output) -> NDArray[np.float64] | None:
        chosen: Sequence[int] = [index for trial in output.trials for index in trial]
        if output.passage:
            chosen = list(self._copying.places(output.passage))
        if not chosen:
            return None
        shares: NDArray[np.float64] = self._spans.take(chosen, axis=0).sum(axis=0) / len(chosen)
        return shares


def _spans(count: int) -> NDArray[np.float64]:
    """How much of each utterance lies in each part, so that short documents leave none empty."""
    before = np.clip(np.linspace(0, count, PARTS + 1) - np.arange(count)[:, None], 0, 1)
    return np.diff(before)
