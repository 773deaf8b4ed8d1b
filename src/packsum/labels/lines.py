"""From a record to its line of output."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from packsum.errors import InputError, PacksumError
from packsum.extract import OracleExtract
from packsum.labels.digests import OWN_SOLVER, Settings, line_digest, solver_suffix
from packsum.labels.kept_fields import kept_fields
from packsum.labels.tally import Labels
from packsum.oracle.solvers import OwnSolver
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal
from packsum.readers.entries import Entry
from packsum.signature import version_1_signature
from packsum.text.separators import has_separators
from packsum.text.tokenized import TokenizedDocument

Json = dict[str, Any]

# What JSON has no form for, such as a date, becomes its text.
_ENCODER = json.JSONEncoder(default=str, check_circular=False)
_IN_A_ROW = 32  # The records that go through the pipeline together.


class _Blank(InputError):
    """A line that is blank in all of some aligned files. It gets a line, and stops nothing."""


class Item(NamedTuple):
    """What one line is made from."""

    text: TokenizedDocument | InputError
    """A document, or the reason why a record gave none."""
    fields: Mapping[Any, object] | None = None


class Batch(NamedTuple):
    text: bytes
    tally: Labels
    seconds: float
    error: PacksumError | None
    """What stopped it, after the lines that it has."""


@dataclass(frozen=True)
class Labeller:
    goal: Goal
    pipeline: Pipeline
    keep_fields: bool = False
    skip_bad: bool = False

    def label(self, entries: Sequence[Entry]) -> Batch:
        """The lines of these records, up to the first that stops the run."""
        lines, tally, stop, start = [], Labels(), None, time.monotonic()
        try:
            for at in range(0, len(entries), _IN_A_ROW):
                for line in self._lines(entries[at : at + _IN_A_ROW], tally):
                    tally.add(line)
                    lines.append(_ENCODER.encode(line))
        except PacksumError as error:
            stop = error
        return Batch("\n".join([*lines, ""]).encode(), tally, time.monotonic() - start, stop)

    def items_of(self, entry: Entry) -> list[Item]:
        try:
            documents, fields, _ = entry()
        except InputError as error:
            return [Item(error)]
        items = [Item(self.goal.tokenize(document), fields) for document in documents]
        return items or [Item(_Blank("a blank line"))]

    def opening(self, item: Item, line: bytes) -> bytes:
        """How the item's line starts, whatever the solver finds. `line` stands in its place.

        A line of version 1 is as good as a new one, unless it lists extracts, where it may lack a
        tie, or took a separator for a token.
        """
        kept = self._kept(item)
        new = _ENCODER.encode(self._identity(item, kept)).encode()[:-1]
        if line.startswith(new) or isinstance(item.text, InputError) or self.pipeline.settings.top:
            return new
        document = item.text.document
        if any(map(has_separators, chain(document.texts, *document.references))):
            return new
        signature = version_1_signature(self.goal.signature(document))
        old = _ENCODER.encode(self._identity(item, kept, signature)).encode()[:-1]
        return old if old.startswith(line.rstrip(b"\0")[: len(old)]) else new

    def _lines(self, entries: Sequence[Entry], tally: Labels) -> Iterator[Json]:
        items = [item for entry in entries for item in self.items_of(entry)]
        results = self.pipeline.solve_batch([item.text for item in items], self.goal)
        for item, result in zip(items, results, strict=True):
            if isinstance(result, OracleExtract):
                answer = self._answer(result)
                tally.time(result.document.id, result.seconds)
            elif self.skip_bad or isinstance(result, _Blank):
                answer = {"error": str(result)}
            else:
                raise result
            kept = self._kept(item)
            yield self._identity(item, kept) | answer | kept

    def _kept(self, item: Item) -> Json:
        if self.keep_fields and isinstance(item.text, TokenizedDocument):
            return kept_fields(item.text.document, item.fields)
        return {}

    def _identity(self, item: Item, kept: Json, signature: str | None = None) -> Json:
        parts, name = [], None
        if isinstance(text := item.text, TokenizedDocument):
            name, signature = text.document.id, signature or str(self.goal.signature(text.document))
            parts += [signature, name, *self.goal.content(text)]
        if kept:
            parts.append(_ENCODER.encode(kept))
        return {"id": name, "digest": line_digest(self._settings, parts) + self._suffix}

    @cached_property
    def _settings(self) -> str:
        solver, run = self.pipeline.solver, self.pipeline.settings
        name = OWN_SOLVER if isinstance(solver, OwnSolver) else solver.name
        return Settings(name, run.seed, run.top, self.keep_fields).spelled(self.goal)

    @cached_property
    def _suffix(self) -> str:
        if not isinstance(solver := self.pipeline.solver, OwnSolver):
            return ""
        return solver_suffix(f"{solver.name} {solver.identity} {self.pipeline.settings.seed}")

    def _answer(self, best: OracleExtract) -> Json:
        labels = [0] * len(best.document.utterances)
        for j in best.selection:
            labels[j] = 1
        line: Json = {
            "selection": best.selection,
            "score": best.score,
            "bound": best.bound,
            "status": best.status.value,
            "length": best.length,
            "labels": labels,
        }
        if best.joined_length is not None:
            line["joined_length"] = best.joined_length
        if best.score is None and best.document.required:
            line["cause"] = self.goal.why_infeasible(best.document)
        if self.pipeline.settings.top:
            counts = Counter(j for selection, _ in best.top for j in selection)
            line["top"] = [{"selection": each, "score": score} for each, score in best.top]
            line["top_proven"], line["top_capped"] = best.top_proven, best.top_capped
            line["soft_labels"] = [counts[j] / (len(best.top) or 1) for j in range(len(labels))]
        line["signature"] = best.signature
        return line
