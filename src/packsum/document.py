"""A text to summarize, with its references."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any, Self

from packsum import defaults
from packsum.errors import InputError
from packsum.marks import MARKS

Selection = tuple[int, ...]
"""An extract: indices of utterances, from 0, ascending."""

GIVEN = "given"
"""In a signature: as the input had it."""


@dataclass(frozen=True)
class Utterance:
    """A dialogue act or a sentence. `links` counts the abstract sentences that cite it."""

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    links: float | None = None
    length: int | None = None
    """In a model's tokens, for a budget such as `512t`."""
    concepts: tuple[str, ...] | None = None
    """Their names, for the metric `concepts`."""
    required: bool = False
    """Every extract must hold it."""
    excluded: bool = False
    """No extract may hold it."""

    def __post_init__(self) -> None:
        """Take lists, numpy's numbers and flags as the readers do."""
        is_free = self.required is False and self.excluded is False
        if is_free and self.length is None and self.concepts is None:
            return
        for name, parse in MARKS.items():
            try:
                if (value := getattr(self, name)) is not None:
                    object.__setattr__(self, name, parse(value))
            except InputError as cause:
                raise InputError(f'"{name}" of the utterance {self.text!r:.40} {cause}') from None
        if self.required and self.excluded:
            raise InputError(f"the utterance {self.text!r:.40} is both required and excluded")

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> tuple[Self, ...]:
        """Five times as fast as a call for each, which would set every field."""
        utterances = tuple(map(object.__new__, [cls] * len(texts)))
        deque(map(object.__setattr__, utterances, repeat("text"), texts), maxlen=0)
        return utterances


@dataclass(frozen=True)
class Document:
    """Utterances in order, and any number of references, each a tuple of sentences."""

    id: str
    utterances: tuple[Utterance, ...] = field(repr=False)
    references: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    annotators: int | None = None
    topic_starts: tuple[float, ...] = field(default=(), repr=False)
    """When each top-level topic starts, in seconds, ascending."""
    reference_kind: str = GIVEN
    cleaned: bool = False
    splitter: str = GIVEN
    origin: str = field(default="", compare=False)
    """The file and line, or the corpus, for error messages."""
    language: str = defaults.LANGUAGE
    line: int | None = field(default=None, compare=False, repr=False)
    """Its number, in a file with a document a line."""
    query: str | None = None
    """The question that an extract is to answer."""
    concept_weights: Mapping[str, float] | None = field(default=None, repr=False, hash=False)
    """By name. A concept that is not here weighs 1."""
    faults: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """Why the input's `length`, `concepts` or `concept_weights` cannot be used, if it cannot."""

    def __post_init__(self) -> None:
        """Take strings as packsum's own format does. As sequences, each letter would count."""
        if type(self.utterances) is not tuple or set(map(type, self.utterances)) - {Utterance}:
            object.__setattr__(self, "utterances", self._as_utterances(self.utterances))
        given: Any = (self.references,) if isinstance(self.references, str) else self.references
        by_line = (each.splitlines() if isinstance(each, str) else each for each in given)
        try:
            object.__setattr__(self, "references", tuple(map(tuple, by_line)))
            "".join(map("".join, self.references))  # The fastest test that all are strings.
        except TypeError:
            raise self.error("each reference must be a string, or a sequence of strings") from None
        if self.query is not None:
            if not isinstance(self.query, str):
                raise self.error("its query must be a string")
            object.__setattr__(self, "query", self.query if self.query.strip() else None)

    def _as_utterances(self, given: Any) -> tuple[Utterance, ...]:
        is_sequence = isinstance(given, Iterable) and not isinstance(given, str)
        items = list(given) if is_sequence else []
        if not is_sequence or not all(isinstance(each, str | Utterance) for each in items):
            raise self.error("its utterances must be a sequence; packsum.load splits running text")
        return tuple(Utterance(each) if isinstance(each, str) else each for each in items)

    @property
    def traits(self) -> tuple[object, ...]:
        """All that a signature says of it."""
        references = self.reference_kind, len(self.references)
        asked = self.query is not None, self.is_constrained
        return *references, self.cleaned, self.splitter, self.language, *asked

    @cached_property
    def is_constrained(self) -> bool:
        return any(each.required or each.excluded for each in self.utterances)

    @property
    def required(self) -> Selection:
        return tuple([index for index, each in enumerate(self.utterances) if each.required])

    @property
    def excluded(self) -> Selection:
        return tuple([index for index, each in enumerate(self.utterances) if each.excluded])

    @property
    def texts(self) -> list[str]:
        return [utterance.text for utterance in self.utterances]

    def sentences(self, selection: Iterable[int]) -> list[str]:
        return [self.utterances[index].text for index in selection]

    def error(self, cause: str) -> InputError:
        return record_error(self.origin, self.id, cause)


def record_error(origin: str, document_id: str, cause: str) -> InputError:
    """An error that says where a document came from, which one it is, and what is wrong."""
    place = f"{origin}, " if origin else ""
    return InputError(f"{place}document {document_id!r}: {cause}")
