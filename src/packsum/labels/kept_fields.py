"""What `--keep-fields` adds to a line."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, cast

from packsum.document import Document
from packsum.readers.formats.objects import plain_value
from packsum.readers.records.fields import plain_name

_OURS = frozenset(
    "id digest selection score bound status length labels signature error top top_proven "  # noqa: SIM905
    "top_capped soft_labels joined_length cause utterances references".split()
)


def kept_fields(document: Document, fields: Mapping[Any, object] | None) -> dict[str, object]:
    """The record's own fields, and the utterances and references that the labels were made from."""
    used: dict[str, Any] = {"utterances": document.texts, "references": document.references}
    if fields is None:
        return used | _annotations(document)
    if document.is_constrained:  # Read as input, the line must not lose them.
        used["utterances"] = _annotations(document)["utterances"]
    kept, names = dict[str, object](used), {plain_name(str(key)) for key in fields}
    for key, value in fields.items():
        name = str(key)
        if name == "id" and value == document.id:
            continue
        if plain_name(name) in _OURS and not (name in used and _says_the_same(value, used[name])):
            while plain_name(name) in _OURS or plain_name(name) in names:
                name = f"input_{name}"
        kept[name] = value
    return kept


def _annotations(document: Document) -> dict[str, object]:
    """What else an answer may depend on, as packsum's own format has it."""
    kept: dict[str, object] = {}
    if any(
        each.required or each.excluded or each.length is not None or each.concepts is not None
        for each in document.utterances
    ):
        kept["utterances"] = [
            {name: value for name, value in asdict(each).items() if value is not None}
            for each in document.utterances
        ]
    if document.query is not None:
        kept["query"] = document.query
    if document.concept_weights is not None:
        kept["concept_weights"] = document.concept_weights
    return cast(dict[str, object], plain_value(kept))


def _says_the_same(given: object, used: Sequence[object]) -> bool:
    """An utterance may be an object, and a reference one string."""

    def words(item: object) -> list[str]:
        if isinstance(item, list | tuple):
            return [word for part in item for word in words(part)]
        return str(item.get("text") if isinstance(item, dict) else item).split()

    return isinstance(given, list) and (
        given == used or [*map(words, given)] == [*map(words, used)]
    )
