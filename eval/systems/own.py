"""A user's system: a function, or a file of what it wrote."""

import inspect
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from packsum.document import Document
from packsum.eval.systems import Output, System
from packsum.eval.systems.provenance import find_selection, is_copied
from packsum.eval.systems.ranked import pack_blocking
from packsum.knapsack import Knapsack
from packsum.pipeline.goal import Goal
from packsum.readers.outputs import Written, read_order, read_output
from packsum.text.tokenized import Passage, TokenizedDocument, sentences_of


@dataclass(frozen=True)
class Calling(System):
    """`function(document)` or `function(document, budget)`. It sees no reference and no link."""

    name: str
    function: Callable[..., object]
    block_trigrams: bool = False
    is_local: bool = field(default=True, kw_only=True)

    @property
    def may_rank(self) -> bool:
        return True

    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output:
        document = text.document
        blind = tuple(replace(utterance, links=None) for utterance in document.utterances)
        origin, start = f"system {self.name!r}", time.perf_counter()
        knapsack = goal.knapsack(text)
        try:
            written = self._call(replace(document, utterances=blind, references=()), knapsack)
        except Exception as error:
            error.add_note(f"in the {origin}, on the document {document.id!r}")
            raise
        seconds = time.perf_counter() - start
        written = getattr(written, "selection", written)
        output = _read(written, text, goal, origin, self.block_trigrams)
        return output._replace(seconds=seconds)

    def _call(self, document: Document, budget: Knapsack) -> object:
        """The budget goes to a parameter of that name, or else to a second one that is required."""
        function = self.function
        parameters = inspect.signature(function).parameters
        is_bound = isinstance(function, partial) and "budget" in function.keywords
        named = parameters.get("budget")
        if named and named.kind != named.POSITIONAL_ONLY and not is_bound:
            return function(document, budget=budget)
        by_place = (each for each in parameters.values() if each.kind <= each.POSITIONAL_OR_KEYWORD)
        required = sum(each.default is each.empty for each in by_place)
        return function(document, budget) if required > 1 else function(document)


@dataclass(frozen=True)
class Recorded(System):
    outputs: Mapping[str, Written]
    block_trigrams: bool = False
    is_local: bool = field(default=True, kw_only=True)

    @property
    def may_rank(self) -> bool:
        return any(isinstance(written, Mapping) for _, written in self.outputs.values())

    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output:
        origin, written = self.outputs[text.document.id]
        return _read(written, text, goal, origin, self.block_trigrams)


def _read(
    written: object, text: TokenizedDocument, goal: Goal, origin: str, block_trigrams: bool
) -> Output:
    """A ranking is packed, and a text that is made of utterances counts as their selection."""
    knapsack = goal.knapsack(text)
    if isinstance(written, Mapping):
        order = read_order(written, text.document, origin)
        packed = pack_blocking(order, knapsack, text) if block_trigrams else knapsack.pack(order)
        return Output([packed], is_blocked=block_trigrams)
    selection, sentences = read_output(written, text.document, origin)
    if not sentences:  # An utterance with no words is never part of an extract.
        return Output([tuple(index for index in selection if knapsack.words[index])])
    tokens = text.tokenizer.normalize_checked(sentences)
    utterances = sentences_of(text.tokens)
    if (found := find_selection(tokens.split(), utterances, _costs(knapsack))) is not None:
        return Output([found])
    copied = is_copied(sentences_of(tokens), utterances)
    return Output([], text=tuple(sentences), passage=Passage(text.stem(tokens)), is_copied=copied)


def _costs(knapsack: Knapsack) -> list[int]:
    """Of utterances with the same text, a required one is meant first, and an excluded one last."""
    far = sum(knapsack.lengths) + 1
    costs = [length or far for length in knapsack.lengths]
    for index in knapsack.required:
        costs[index] -= far
    return costs
