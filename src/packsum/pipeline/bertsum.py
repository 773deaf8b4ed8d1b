"""The greedy script that made the labels and the "oracle" of BertSum (Liu and Lapata 2019).

It reads text in its own way, and adds the utterance that most raises ROUGE-1 F + ROUGE-2 F over
*sets* of n-grams, until none does. Its rounding decides ties, so its formula is kept to the letter.
"""

import functools
import logging
import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from packsum.document import Document, Selection
from packsum.errors import SolverError
from packsum.knapsack import Knapsack
from packsum.oracle.params import Settings
from packsum.oracle.solvers import Solver
from packsum.problem import Problem, Solution
from packsum.runtime.deadline import Deadline
from packsum.text.separators import without_separators
from packsum.text.tokens import is_mostly_beyond_ascii

_DROPPED = re.compile(r"[^a-z0-9\s]")
_Grams = tuple[set[object], set[object]]
"""Unigrams and bigrams."""


class Bertsum(Solver):
    """It needs the text, which a problem does not have. So the pipeline calls `select`."""

    name, is_built_in = "bertsum", True

    def solve(self, problem: Problem, deadline: Deadline, settings: Settings) -> Solution:
        raise SolverError("bertsum selects from a document, not from a problem")

    @staticmethod
    def check(document: Document) -> None:
        if not document.references:
            raise document.error("it has no reference, and bertsum needs one")
        if is_mostly_beyond_ascii("".join(document.references[0])):
            _warn_of_other_scripts()

    def select(self, document: Document, knapsack: Knapsack, multi_ref: str) -> Selection:
        """The script knows one reference. Over several, this takes the sum or the `best`."""
        self.check(document)
        references = [_grams(" ".join(reference)) for reference in document.references]
        combine: Callable[[Iterable[float]], float] = max if multi_ref == "best" else sum

        def score_of(unigrams: set[object], bigrams: set[object]) -> float:
            return combine(_f(unigrams, one) + _f(bigrams, two) for one, two in references)

        selection = list(knapsack.required)
        held: _Grams = set(), set()
        for more in map(_grams, document.sentences(selection)):
            held = held[0] | more[0], held[1] | more[1]
        room, best = knapsack.capacity - knapsack.length(selection), score_of(*held)
        others = (j for j in knapsack.candidates() if j not in selection)
        left = {j: _grams(document.utterances[j].text) for j in others}
        while True:
            choice, left = None, {j: left[j] for j in left if knapsack.lengths[j] <= room}
            for j, more in left.items():
                if (score := score_of(held[0] | more[0], held[1] | more[1])) > best:
                    choice, best = j, score
            if choice is None:
                return tuple(sorted(selection))
            selection.append(choice)
            more, room = left.pop(choice), room - knapsack.lengths[choice]
            held = held[0] | more[0], held[1] | more[1]


@functools.cache  # Once is enough.
def _warn_of_other_scripts() -> None:
    logging.getLogger(__name__).warning(
        "bertsum reads only a to z and digits, as its script does, so it misses most of this text; "
        "greedy reads any script"
    )


def _grams(text: str) -> _Grams:
    """Marks are deleted and part no words, so `well-known` is `wellknown`."""
    words = _DROPPED.sub("", without_separators(text).lower()).split()
    return set(words), set(pairwise(words))


def _f(ours: set[object], theirs: set[object]) -> float:
    hits = len(ours & theirs)
    precision, recall = hits / (len(ours) or 1), hits / (len(theirs) or 1)
    return 2.0 * (precision * recall / (precision + recall + 1e-8))
