"""A user's system: a function, or a file of what it wrote."""

import inspect
import operator
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from packsum.document import Document, Selection, record_error
from packsum.errors import InputError
from packsum.eval.goal import Goal
from packsum.eval.provenance import find_selection
from packsum.eval.systems import Output
from packsum.readers.jsonl import read_records
from packsum.readers.records import field
from packsum.readers.sources import read_lines
from packsum.text.sentences import split_sentences
from packsum.text.tokens import TOKENIZERS

_RECORD_SUFFIXES = {".jsonl", ".ndjson", ".json"}


@dataclass(frozen=True)
class Calling:
    """`function(document)` or `function(document, budget)`. It sees no reference and no link."""

    name: str
    function: Callable[..., object]

    def __call__(self, document: Document, goal: Goal) -> Output:
        blind = tuple(replace(utterance, links=None) for utterance in document.utterances)
        arguments: list[object] = [replace(document, utterances=blind, references=())]
        parameters = inspect.signature(self.function).parameters.values()
        needed = [
            each for each in parameters if each.default is each.empty or each.name == "budget"
        ]
        if len(needed) > 1:
            arguments.append(goal.transcript(document).knapsack)
        start = time.perf_counter()
        written = self.function(*arguments)
        seconds = time.perf_counter() - start
        output = _read(
            getattr(written, "selection", written), document, goal, f"system {self.name!r}"
        )
        return replace(output, seconds=seconds)


@dataclass(frozen=True)
class Recorded:
    """For each document's id, where its output stands and what it is."""

    outputs: Mapping[str, tuple[str, object]]

    def __call__(self, document: Document, goal: Goal) -> Output:
        origin, written = self.outputs[document.id]
        return _read(written, document, goal, origin)


def read_outputs(path: Path, documents: Sequence[Document]) -> Recorded:
    """JSON Lines by id, or else a line of text for each document, in order."""
    ids = [document.id for document in documents]
    if not _RECORD_SUFFIXES & {suffix.lower() for suffix in path.suffixes[-2:]}:
        lines = read_lines(path)
        while len(lines) > len(ids) and not lines[-1].strip():
            lines.pop()
        if len(lines) != len(ids):
            raise InputError(f"{path}: it has {len(lines)} lines for {len(ids)} documents")
        numbered = enumerate(zip(ids, lines, strict=True), 1)
        return Recorded(
            {name: (f"{path}, line {number}", line) for number, (name, line) in numbered}
        )

    known, outputs = set(ids), dict[str, tuple[str, object]]()
    for origin, record in read_records(path):
        try:
            name, written = _output_of(record)
        except InputError as cause:
            raise InputError(f"{origin}: {cause}") from None
        if name not in known:
            raise record_error(origin, name, "the input has no document with this id")
        if name in outputs:
            raise record_error(origin, name, f"repeated id, first seen in {outputs[name][0]}")
        outputs[name] = origin, written
    if missing := [name for name in ids if name not in outputs]:
        more = f", nor for {len(missing) - 1} more" * (len(missing) > 1)
        raise InputError(f"{path}: it has no output for the document {missing[0]!r}{more}")
    return Recorded(outputs)


def _output_of(record: object) -> tuple[str, object]:
    if isinstance(record, dict) and (name := field(record, "id")) is not None:
        for kind in ("selection", "summary"):
            if (written := field(record, kind)) is not None:
                if kind == "selection" and (isinstance(written, str) or _is_text(written)):
                    raise record_error("", str(name), '"selection" must be a list of numbers')
                return str(name), written
    raise InputError('an output needs "id", and "selection" or "summary"')


def _is_text(items: object) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(each, str) for each in items)


def _read(written: object, document: Document, goal: Goal, origin: str) -> Output:
    """A selection, a text, or a list of sentences."""
    lengths = goal.transcript(document).knapsack.lengths
    items: list[Any]
    if isinstance(written, str):
        items = split_sentences(written)
    elif isinstance(written, Iterable) and not isinstance(written, Mapping):
        items = sorted(written) if isinstance(written, set | frozenset) else list(written)
    else:
        raise record_error(origin, document.id, "the output is neither a selection nor text")
    if not _is_text(items):
        selection = _indices(items, document, origin)
        # An utterance with no words is never part of an extract.
        return Output([tuple(index for index in selection if lengths[index])], 0.0)

    tokenize = TOKENIZERS[goal.metric.scoring.tokenizer].tokenize
    tokens = [token for sentence in items for token in tokenize(sentence)]
    found = find_selection(tokens, list(map(tokenize, document.texts)), lengths)
    if found is not None:
        return Output([found], 0.0)
    if goal.metric.ground_truth(document) == "links":
        raise record_error(origin, document.id, "links cannot score text that is not an extract")
    return Output([], 0.0, text=tuple(items))


def _indices(items: list[Any], document: Document, origin: str) -> Selection:
    last = len(document.utterances) - 1
    for item in items:
        is_whole = hasattr(item, "__index__") and not isinstance(item, bool)
        if not is_whole or not 0 <= item <= last:
            raise record_error(origin, document.id, f"{item!r} is not an index from 0 to {last}")
    if len(items) == last + 1 > 2 and max(items) <= 1:
        cause = "this looks like a 0 or 1 for each utterance; give the indices of the 1s"
        raise record_error(origin, document.id, cause)
    return tuple(map(operator.index, items))
