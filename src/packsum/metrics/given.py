"""Calls users' functions, and checks the numbers that they give. An error names no document."""

import math
import re
import reprlib
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import TYPE_CHECKING, Any

from packsum.errors import InputError
from packsum.terminal import cause_of, in_one_line

if TYPE_CHECKING:
    from packsum.runtime.kernel import Floats


def name_of(function: object) -> str:
    inner = getattr(function, "func", function)  # Of a `partial`.
    return re.sub(r"[^\w.-]", "", str(getattr(inner, "__name__", type(inner).__name__)))


def shown(value: object) -> str:
    return in_one_line(reprlib.repr(value))


def called(who: str, function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        raise InputError(f"{who} raised {cause_of(error)}") from error


def exact(number: Any) -> Fraction | None:
    """A float counts as the decimal that `repr` prints. None if it is no finite number."""
    if getattr(number, "shape", None) == ():  # A scalar of numpy or torch.
        number = number.item()
    try:
        if not isinstance(number, float | Real | Decimal) or not math.isfinite(number):
            return None
    except (OverflowError, ValueError):  # Past all floats, or a signalling NaN.
        return None
    if isinstance(number, int | Fraction | Decimal):
        return Fraction(number)
    return Fraction(Decimal(repr(float(number))))


def floats(given: Any, what: str) -> "Floats":
    """A copy in float64, since a function may fill the same array again."""
    import numpy as np

    try:
        array = np.asarray(given.toarray() if hasattr(given, "toarray") else given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{what} are no array of numbers: {in_one_line(str(error))}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} are no array of numbers, but {shown(given)}")
    if not np.isfinite(array).all():
        raise InputError(f"{what} hold NaN or infinity")
    return np.array(array, np.float64, order="C")
