"""How long an extract may be."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal, Self

from packsum.errors import InputError

_SPELLING = re.compile(
    r"(?P<amount>\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})\s*(?P<percent>%?)\s*"
    r"(?:(?P<words>w|words?)|u|utterances?|das?)",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Budget:
    """A number or a percentage of words or utterances. An `amount` of None is no limit."""

    amount: Decimal | None
    unit: Literal["w", "u"] = "w"
    percent: bool = False

    def __post_init__(self) -> None:
        if self.amount is None:
            return
        if self.amount <= 0:
            raise InputError(f"budget {self} must be above zero")
        if self.percent and self.amount > 100:
            raise InputError(f"budget {self} is more than 100%")
        if not self.percent and self.amount != int(self.amount):
            raise InputError(f"budget {self} must be a whole number, or a percentage with %")

    @classmethod
    def parse(cls, budget: "str | Self") -> Self:
        """Read `350w`, `12.7%w`, `3u`, `4.2%u` or `none`; the papers' `4.2% DA` works too."""
        if isinstance(budget, cls):
            return budget
        spelling = str(budget).strip()
        if spelling.casefold() == "none":
            return cls(None)
        match = _SPELLING.fullmatch(spelling)
        if not match:
            raise InputError(
                f"cannot read the budget {budget!r}; write it like 350w, 12.7%w, 3u, 4.2%u or none"
            )
        return cls(Decimal(match["amount"]), "w" if match["words"] else "u", bool(match["percent"]))

    def __str__(self) -> str:
        if self.amount is None:
            return "none"
        return f"{self.amount.normalize():f}{'%' * self.percent}{self.unit}"

    def knapsack(self, words: Sequence[int]) -> "Knapsack":
        """This budget on a document whose utterances have so many words each."""
        lengths = tuple(words) if self.unit == "w" else tuple(min(count, 1) for count in words)
        whole = sum(words) if self.unit == "w" else len(words)
        if self.amount is None:
            capacity = whole
        elif self.percent:
            capacity = math.floor(Fraction(self.amount) * whole / 100)
        else:
            capacity = int(self.amount)
        return Knapsack(lengths, capacity)


@dataclass(frozen=True)
class Knapsack:
    """A budget in integers. An utterance of length 0 has no words and is never selected."""

    lengths: tuple[int, ...]
    capacity: int

    def length(self, selection: Sequence[int]) -> int:
        return sum(self.lengths[index] for index in selection)

    def candidates(self) -> list[int]:
        """The utterances that some extract can hold."""
        return [index for index, size in enumerate(self.lengths) if 0 < size <= self.capacity]

    def allows(self, selection: Sequence[int]) -> bool:
        has_words = all(self.lengths[index] for index in selection)
        return has_words and self.length(selection) <= self.capacity

    def pack(self, order: Sequence[int]) -> tuple[int, ...]:
        """Take utterances in this order, skipping each that does not fit, to the end."""
        room, selection = self.capacity, []
        for index in order:
            if 0 < self.lengths[index] <= room:
                room -= self.lengths[index]
                selection.append(index)
        return tuple(sorted(selection))
