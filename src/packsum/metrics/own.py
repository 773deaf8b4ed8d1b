"""What the metrics that are made from a user's function have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from packsum.budget import Fill
from packsum.document import Document
from packsum.errors import InputError
from packsum.metrics.given import name_of, shown
from packsum.metrics.scoring import Scoring
from packsum.text.tokenized import Passage

REFUSED = "refused"
"""The `content` of a document that a metric cannot score. `--skip-bad` gives it a line too."""


@dataclass(frozen=True, eq=False)
class Own:
    """A user's function, and its name in reports. It need not be hashable."""

    function: Callable[..., Any]
    name: str | None = None
    prefix: ClassVar[str] = ""

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise InputError(f"{type(self).__name__} takes a function, not {shown(self.function)}")
        name = self.label
        # Signatures and headings are parted at these two marks.
        if not (isinstance(name, str) and name.strip() and name.isprintable()) or {*name} & {*"|,"}:
            raise InputError(f"a metric's name is one line with no | or comma, not {shown(name)}")

    @property
    def label(self) -> str:
        return self.prefix + name_of(self.function) if self.name is None else self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Own) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[object, ...]:
        return type(self), id(self.function), self.name


class OfExtracts:
    """The traits of a metric that scores selections, and no other text."""

    is_recall, fill, counts_links, scores_text = False, Fill(), False, False

    def settings(self, document: Document) -> dict[str, object]:
        return {"function": "own"}


@dataclass(frozen=True)
class OwnMetric(OfExtracts):
    own: Own
    scoring: Scoring

    @property
    def name(self) -> str:
        return self.own.label

    @property
    def heading(self) -> str:
        return self.name


class ExtractScorer:
    def score_text(self, summary: Passage) -> Fraction:
        raise InputError("this metric cannot score text that is not an extract")
