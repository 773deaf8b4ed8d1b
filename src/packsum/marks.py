"""What an input may say of an utterance beside its text, from the forms in which people write it.

Each function takes a value that is not None. Its error completes a sentence about that value.
"""

import contextlib
import math
import reprlib
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

from packsum.errors import InputError

_FLAGS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False),
    **dict.fromkeys(["", "nan", "na", "<na>", "n/a", "none", "null"], False),
}


def as_length(value: Any) -> int | None:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if value == "" or math.isnan(number := float(value)):
            return None
        if number.is_integer() and number >= 0 and not isinstance(value, bool):
            return int(number)
    raise InputError(f"must be a whole number of tokens, not {reprlib.repr(value)}")


def as_flag(value: object) -> bool:
    if (flag := _FLAGS.get(str(value).strip().casefold())) is None:
        raise InputError(f"must be true or false, not {reprlib.repr(value)}")
    return flag


def as_concepts(value: object) -> tuple[str, ...]:
    """A string is refused: it may be one name, or several with commas between them."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InputError(f"must be a list of names, not {reprlib.repr(value)}")
    names = map(concept_name, value)
    return tuple(sorted(names) if isinstance(value, Set) else names)


def concept_name(value: Any) -> str:
    """A number is named by its digits, as it must be where it is a key in JSON."""
    name = value.item() if getattr(value, "ndim", None) == 0 else value
    if isinstance(name, float) and name.is_integer():
        name = int(name)
    if isinstance(name, bool) or not isinstance(name, str | int):
        raise InputError(f"must have strings or whole numbers as names, not {reprlib.repr(value)}")
    return str(name)


MARKS: dict[str, Callable[[Any], Any]] = {
    "length": as_length,
    "concepts": as_concepts,
    "required": as_flag,
    "excluded": as_flag,
}
