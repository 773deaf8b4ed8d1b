"""What a user's solver may say, and how packsum reads it."""

import math
import numbers
import operator
import reprlib
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from packsum.document import Selection
from packsum.problem import Value

_TOLERANCE = Fraction(1, 10**9)  # Of a bound in floating point, as a share of it.
_WHOLE_TOLERANCE = Fraction(1, 1000)  # Libraries return 56.99999 for 57.


class Answer(NamedTuple):
    """An extract, and a value that its solver says no extract passes."""

    selection: Iterable[int]
    bound: float | Fraction | None = None


class Progress(NamedTuple):
    """The best value and the lowest claimed bound, so many seconds after the solver began."""

    seconds: float
    value: Value | None
    bound: Value | None


class Attempt(NamedTuple):
    """One run of a user's solver. The extract is checked, but the bound is only its word."""

    selection: Selection
    value: Value | None
    """None if the problem allows no extract."""
    claimed_bound: Value | None
    """The lowest that it gave, and never below `value`."""
    seconds: float
    progress: tuple[Progress, ...] = ()


class BadAnswer(ValueError):
    """Its message goes on from the solver's name."""


def read_answer(given: Any) -> Answer:
    """A pair whose first item is no index is an extract and its bound."""
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    return Answer(*given) if is_pair and not _is_number(given[0]) else Answer(given)


def read_selection(given: Any, size: int) -> Selection:
    """Indices in any order and any container, or a True or False for each utterance."""
    try:
        if isinstance(given, str | bytes | Mapping):
            raise TypeError
        items = given.tolist() if hasattr(given, "tolist") else list(given)
        if not set(map(type, items)) <= {int}:
            items = [each.item() if hasattr(each, "item") else each for each in items]
            if len(items) == size and all(type(each) is bool for each in items):
                return tuple(j for j, is_chosen in enumerate(items) if is_chosen)
            if bool in map(type, items):
                raise TypeError
        selection = tuple(sorted(map(operator.index, items)))
    except TypeError:
        shown = " ".join(reprlib.repr(given).split())
        raise BadAnswer(f"gave {shown}, which is no list of utterance indices") from None
    if selection and not 0 <= selection[0] <= selection[-1] < size:
        wrong = selection[0] if selection[0] < 0 else selection[-1]
        raise BadAnswer(f"gave the index {wrong}, but the utterances are 0 to {size - 1}")
    if len(set(selection)) < len(selection):
        raise BadAnswer("gave an index twice; give indices or booleans, not a 0 or 1 for each")
    return selection


def read_bound(given: Any, *, is_whole: bool) -> Value | None:
    """In exact numbers. A float gets the benefit of its rounding, and infinity is no bound."""
    if given is None or (_is_number(given) and given == math.inf):
        return None
    if not _is_number(given) or isinstance(given, bool) or not math.isfinite(given):
        raise BadAnswer(f"gave the bound {reprlib.repr(given)}, which is no finite number")
    if isinstance(given, numbers.Rational):
        bound = Fraction(int(given.numerator), int(given.denominator))
    else:
        exact = Fraction(float(given))
        bound = exact + abs(exact) * _TOLERANCE + (_WHOLE_TOLERANCE if is_whole else 0)
    return math.floor(bound) if is_whole else bound


def meets(bound: Value, value: Value) -> bool:
    """Whether `read_bound` may have made `bound` from `value` as a float."""
    slack = 2 * _TOLERANCE * max(value, -value)
    return isinstance(bound, Fraction) and value <= bound <= value + slack


def _is_number(given: object) -> bool:
    return isinstance(given, numbers.Real) or getattr(given, "ndim", None) == 0
