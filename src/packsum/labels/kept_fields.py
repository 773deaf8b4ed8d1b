"""What `--keep-fields` adds to a line."""

from collections.abc import Mapping, Sequence
from typing import Any

from packsum.document import Document
from packsum.readers.records.fields import plain_name

_OURS = frozenset(
    "id digest selection score bound status length labels signature error top top_proven "  # noqa: SIM905
    "top_capped soft_labels joined_length cause utterances references".split()
)


def kept_fields(document: Document, fields: Mapping[Any, object] | None) -> dict[str, object]:
    """The record's own fields, and the utterances and references that the labels were made from."""
    used: dict[str, Any] = {"utterances": document.texts, "references": document.references}
    kept, names = dict[str, object](used), {plain_name(str(key)) for key in fields or ()}
    for key, value in (fields or {}).items():
        name = str(key)
        if name == "id" and value == document.id:
            continue
        if plain_name(name) in _OURS and not (name in used and _says_the_same(value, used[name])):
            while plain_name(name) in _OURS or plain_name(name) in names:
                name = f"input_{name}"
        kept[name] = value
    return kept


def _says_the_same(given: object, used: Sequence[object]) -> bool:
    """An utterance may be an object, and a reference one string."""

    def words(item: object) -> list[str]:
        if isinstance(item, list | tuple):
            return [word for part in item for word in words(part)]
        return str(item.get("text") if isinstance(item, dict) else item).split()

    return isinstance(given, list) and (
        given == used or [*map(words, given)] == [*map(words, used)]
    )
