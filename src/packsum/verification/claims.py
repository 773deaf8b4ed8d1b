"""What a line says of its extracts, checked against the text. This takes no search."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from packsum.document import Selection
from packsum.errors import InputError
from packsum.knapsack import Knapsack
from packsum.problem import Status

Line = Mapping[str, Any]

STATUSES = Status.OPTIMAL, Status.FEASIBLE, Status.INFEASIBLE


class Contradiction(Exception):
    """A line says something that is not so."""


@dataclass(frozen=True)
class Facts:
    knapsack: Knapsack
    score: Callable[[Selection], Fraction]
    joined_length: Callable[[Selection], int | None]
    """None where no tokenizer counts the budget."""
    noise: float
    """How far a score may be from another machine's."""

    def check(self, line: Line) -> None:
        """Raises `Contradiction` for the first field that is wrong."""
        selection, bound = indices(line), line.get("bound")
        if line["status"] == Status.INFEASIBLE:
            if selection or line["score"] is not None or bound is not None or line.get("top"):
                raise Contradiction("it is infeasible, and yet has an extract, a score or a bound")
        else:
            score = self._rescored(line, "its extract")
            if line["status"] == Status.OPTIMAL and not self._is_near(bound, score):
                raise Contradiction("it is optimal, but its bound is not its score")
            if bound is not None and not (
                _is_number(bound) and bound >= score - self._slack(score)
            ):
                raise Contradiction("its own extract passes its bound")
        chosen = set(selection)
        expected = {
            "length": self.knapsack.length(selection),
            "labels": [int(j in chosen) for j in range(len(self.knapsack.lengths))],
        }
        if "labels" not in line:  # A label's field of this name is its record's own.
            expected["capacity"] = self.knapsack.capacity
        if (joined := self.joined_length(selection)) is not None:
            expected["joined_length"] = joined
        for name, value in expected.items():
            if line.get(name) is not None and line[name] != value:
                truth = f"is {value}, not {line[name]}" if isinstance(value, int) else "is wrong"
                raise Contradiction(f"its field {name} {truth}")
        if line.get("top") is not None or line.get("soft_labels") is not None:
            self._check_top(line)

    def _check_top(self, line: Line) -> None:
        top, soft = line.get("top"), line.get("soft_labels")
        if not isinstance(top, list) or not all(isinstance(each, dict) for each in top):
            raise Contradiction("its field top is no list of extracts")
        scores = [self._rescored(each, f"extract {n} of top") for n, each in enumerate(top, 1)]
        listed = list(map(indices, top))
        if line["status"] != Status.INFEASIBLE and listed[:1] != [indices(line)]:
            raise Contradiction("top does not start with its extract")
        if len(set(listed)) < len(listed):
            raise Contradiction("top lists an extract twice")
        if any(later - earlier > self._slack(later) for earlier, later in pairwise(scores)):
            raise Contradiction("top is not in order of score")
        counts = Counter(j for selection in listed for j in selection)
        shares = [Fraction(counts[j], len(top) or 1) for j in range(len(self.knapsack.lengths))]
        is_aligned = isinstance(soft, list) and len(soft) == len(shares)
        if soft is not None and not (is_aligned and all(map(self._is_near, soft, shares))):
            raise Contradiction("soft_labels are not the shares of top")

    def _rescored(self, claim: Line, name: str) -> Fraction:
        selection, knapsack = indices(claim, name), self.knapsack
        count = len(knapsack.lengths)
        if any(one >= later for one, later in pairwise([-1, *selection, count])):
            raise Contradiction(f"{name} needs ascending indices from 0 to {count - 1}")
        if (length := knapsack.length(selection)) > knapsack.capacity:
            raise Contradiction(f"{name} is over the budget: {length} for {knapsack.capacity}")
        if not knapsack.is_filled(selection):
            raise Contradiction(f"{name} breaks the fill rule")
        if not knapsack.allows(selection):
            raise Contradiction(
                f"{name} has an empty or excluded utterance, or lacks a required one"
            )
        if not self._is_near(claim.get("score"), score := self.score(selection)):
            raise Contradiction(f"{name} scores {float(score)}, not {claim.get('score')}")
        return score

    def _is_near(self, printed: Any, true: Fraction) -> bool:
        return _is_number(printed) and abs(Fraction(printed) - true) <= self._slack(true)

    def _slack(self, true: Fraction) -> float:
        return max(self.noise, printing_error(float(true)))


def printing_error(number: float) -> float:
    """pandas saves ten decimals. But they cannot stand for a tiny score, nor a float for a huge."""
    return max(min(1e-9, 1e-5 * abs(number)), 4 * math.ulp(number))


def indices(claim: Line, name: str = "its extract") -> Selection:
    """Raises `InputError` if its `selection` cannot be read as one."""
    given = claim.get("selection")
    if not isinstance(given, list) or not all(_is_number(j) and j % 1 == 0 for j in given):
        raise InputError(f"{name} is no list of indices")
    return tuple(map(int, given))


def _is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))
