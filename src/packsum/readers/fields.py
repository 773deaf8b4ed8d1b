"""Which fields of a record hold its text, references and id."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from packsum.errors import InputError

# Where a record has several of a kind, the first listed wins: `source` is often a publisher's name.
TEXT_NAMES = (
    *("utterances", "sentences", "article", "article_text", "document", "dialogue", "transcript"),
    *("text", "source", "src"),
)
REFERENCE_NAMES = (
    *("references", "reference", "highlights", "summaries", "summary", "targets", "target", "tgt"),
    *("abstract", "abstract_text"),
)
ID_NAMES = ("id", "doc_id", "document_id", "paper_id", "article_id", "meeting_id")
# Under these names a list of strings is one reference. Under any other, it is several.
SENTENCE_LIST_NAMES = ("reference", "highlights", "summary", "tgt", "abstract", "abstract_text")


class Malformed(Exception):
    """What is wrong with a record. Whoever knows where it came from adds that."""


@dataclass(frozen=True)
class FieldNames:
    """The names that the user chose. Common ones stand in for the rest."""

    text: str | None = None
    references: tuple[str, ...] = ()
    id: str | None = None

    @property
    def for_text(self) -> tuple[str, ...]:
        return (plain_name(self.text),) if self.text else TEXT_NAMES

    @property
    def for_anything(self) -> set[str]:
        references, ids = self.references or REFERENCE_NAMES, [self.id] if self.id else ID_NAMES
        return set(map(plain_name, (*self.for_text, *references, *ids)))

    def refuse_for(self, source_name: str) -> None:
        """An option that would have no effect is a misunderstanding."""
        if self != FieldNames():
            raise InputError(f"{source_name}: this input has no fields to choose from")


class Fields:
    """A record whose fields are found by name, whatever their case and spacing."""

    def __init__(self, record: Mapping[Any, object]) -> None:
        self._record = record
        self._keys: dict[str, list[object]] = {}
        for key in record:
            self._keys.setdefault(plain_name(str(key)), []).append(key)

    def get(self, name: str) -> object:
        if (keys := self._keys.get(plain_name(name))) is None:
            return None
        if len(keys) > 1:
            raise Malformed(f"the fields {keys[0]!r} and {keys[1]!r} mean the same; keep one")
        return self._record[keys[0]]

    def require(self, name: str) -> object:
        if plain_name(name) not in self._keys:
            raise Malformed(f"no field {name!r} among {self}")
        return self.get(name)

    def first_of(self, names: Iterable[str]) -> str | None:
        """Even if it is empty: a gap in `article` must not make `source` the text."""
        return next(filter(self._keys.__contains__, names), None)

    def __str__(self) -> str:
        return listed(self._record)


@functools.lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    return "_".join(name.casefold().replace("-", " ").split())


def listed(names: Iterable[object]) -> str:
    """Short enough for a message, even if a row of data was taken for names."""
    shown = [str(name)[:30] for name in names]
    return str(shown if len(shown) <= 12 else [*shown[:12], "..."])
