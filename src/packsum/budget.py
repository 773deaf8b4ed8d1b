"""How long an extract may be."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Protocol, Self

from packsum.errors import InputError
from packsum.knapsack import Knapsack

_NUMBER = r"\d{1,15}(?:\.\d{1,15})?|\.\d{1,15}"
_SPELLING = re.compile(rf"({_NUMBER})\s*(%?)\s*([a-z]+)", re.ASCII)
_UNITS = {
    **dict.fromkeys(["w", "word", "words"], "w"),
    **dict.fromkeys(["u", "utterance", "utterances", "da", "das"], "u"),
    **dict.fromkeys(["b", "byte", "bytes"], "b"),
    **dict.fromkeys(["t", "token", "tokens"], "t"),
    "r": "r",
}
_UNIT_NAMES = {"w": "words", "u": "utterances", "b": "bytes", "t": "tokens", "r": "words"}


class TokenCounter(Protocol):
    """A model's tokenizer, for the unit `t`. It can be hashed and pickled."""

    @property
    def name(self) -> str:
        """For a signature."""

    def count(self, text: str) -> int: ...

    def line_lengths(self, texts: Sequence[str]) -> list[int]:
        """Of each text with its line end."""


@dataclass(frozen=True)
class Fill:
    """How much of a budget an extract must use: till no more fits, a least `percent`, or none."""

    full: bool = False
    percent: Decimal = Decimal(0)
    least: int = 0
    """A least length, for comparing an extract that stops short with its equals."""

    @classmethod
    def parse(cls, fill: str) -> Self:
        spelling = str(fill).strip().casefold()
        if spelling in ("full", "none"):
            return cls(full=spelling == "full")
        match = re.fullmatch(rf"({_NUMBER})\s*%", spelling, re.ASCII)
        if not match or Decimal(match[1]) > 100:
            raise InputError(f"cannot read the fill rule {fill!r}; write full, none, or 0% to 100%")
        return cls(percent=Decimal(match[1]))

    def __str__(self) -> str:
        if self.least:
            return f"{self.least}+"
        if self.percent:
            return f"{self.percent.normalize():f}%"
        return "full" if self.full else "none"


_NO_RULE = Fill()


@dataclass(frozen=True)
class Budget:
    """A number or a percentage of some unit. An `amount` of None is no limit."""

    amount: Decimal | None
    unit: str = "w"
    """`w`: words, `u`: utterances, `b`: bytes, `t`: a model's tokens, `r`: a reference's words."""
    percent: bool = False
    fill: Fill | None = None
    """None leaves the rule to the metric."""
    within: "Budget | None" = None
    """The window at the document's start, in which every selected utterance must end."""
    counter: TokenCounter | None = None
    """With none, tokens are those of each utterance's `length`."""

    def __post_init__(self) -> None:
        if (unit := _UNITS.get(str(self.unit).strip().casefold())) is None:
            raise InputError(
                "a budget's unit is w for words, u for utterances, b for bytes, t for a model's "
                f"tokens or r for a reference's words, not {self.unit!r}"
            )
        object.__setattr__(self, "unit", unit)
        if not isinstance(self.fill, Fill | None):
            object.__setattr__(self, "fill", Fill.parse(self.fill))
        if self.amount is None:
            return
        try:  # Through its text, so that the float 12.7 is 12.7.
            object.__setattr__(self, "amount", Decimal(str(self.amount)))
            int(self.amount)
        except (InvalidOperation, ValueError, OverflowError):
            raise InputError(f"a budget's amount must be a number, not {self.amount!r}") from None
        if self.amount <= 0:
            raise InputError(f"budget {self} must be above zero")
        if unit == "r" and not self.percent:
            raise InputError(f"budget {self} must be a share of the references, such as 100%r")
        if self.percent and self.amount > 100 and unit != "r":
            raise InputError(f"budget {self} is more than 100%")
        if not self.percent and self.amount != int(self.amount):
            raise InputError(f"budget {self} must be a whole number, or a percentage with %")

    @classmethod
    def parse(cls, budget: "str | Self") -> Self:
        """Read `350w`, `12.7%w`, `3u`, `4.2%u`, `665b`, `512t`, `100%r` or `none`; also `4% DA`."""
        if isinstance(budget, cls):
            return budget
        spelling = str(budget).strip().casefold()
        if spelling == "none":
            return cls(None)
        match = _SPELLING.fullmatch(spelling)
        if not match or match[3] not in _UNITS:
            raise InputError(
                f"cannot read the budget {budget!r}; "
                "write it like 350w, 12.7%w, 3u, 4.2%u, 665b, 512t, 100%r or none"
            )
        return cls(Decimal(match[1]), match[3], bool(match[2]))

    def __str__(self) -> str:
        if self.amount is None:
            return "none"
        return f"{self.amount.normalize():f}{'%' * self.percent}{self.unit}"

    @property
    def limit(self) -> Self:
        """The same, whatever the fill rule."""
        return replace(self, fill=None)

    @property
    def units(self) -> str:
        """Its own, and its window's."""
        return self.unit + self.within.unit if self.within else self.unit

    @property
    def unit_name(self) -> str:
        """That of a length."""
        return _UNIT_NAMES[self.unit]

    @property
    def whole_name(self) -> str:
        """What its percentage is of."""
        return "the reference's words" if self.unit == "r" else self.unit_name

    def lengths(self, words: Sequence[int], sizes: Sequence[int] = ()) -> tuple[int, ...]:
        """Of utterances with so many words and, under a budget of bytes or tokens, `sizes`."""
        if self.unit == "u":
            return tuple([1 if count else 0 for count in words])
        if self.unit in ("b", "t"):
            return tuple([size if count else 0 for count, size in zip(words, sizes, strict=True)])
        return tuple(words)

    def capacity(self, whole: int, reference_words: Sequence[int] = ()) -> int:
        """For a document whose length is `whole`."""
        if self.amount is None:
            return whole
        if self.unit == "r":
            if not any(reference_words):
                raise InputError(f"it has no reference with words, and the budget {self} needs one")
            mean = Fraction(sum(reference_words), len(reference_words))
            return math.floor(Fraction(self.amount) * mean / 100)
        return math.floor(Fraction(self.amount) * whole / 100) if self.percent else int(self.amount)

    def knapsack(
        self, words: Sequence[int], sizes: Sequence[int] = (), reference_words: Sequence[int] = ()
    ) -> Knapsack:
        """This budget on a document. `b` and `t` need `sizes`, and `r` each reference's words."""
        lengths = self.lengths(words, sizes)
        capacity = self.capacity(len(words) if self.unit == "u" else sum(lengths), reference_words)
        fill = self.fill or _NO_RULE
        share = math.ceil(Fraction(fill.percent) * capacity / 100) if fill.percent else 0
        return Knapsack(lengths, capacity, max(fill.least, share), fill.full, tuple(words))
