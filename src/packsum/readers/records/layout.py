"""Which fields hold the text and the references. A guess goes by their names and their content."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from packsum.readers.reading import Reading
from packsum.readers.records import names
from packsum.readers.records.fields import Fields, Malformed, last_name, listed
from packsum.readers.records.values import is_missing, is_token_lists, strings_in
from packsum.text.sentences import split_sentences
from packsum.text.tokens import count_words

_LONGEST_LABEL, _LONGEST_SENTENCE = 6, 60  # words
_GLANCE = 2_000  # The characters of a value that show what it is.
_NAME_IT = "name the field with --text-field"


class Layout(NamedTuple):
    text: str | None
    references: tuple[str, ...]
    split: bool
    """Whether the items of a list are texts to split."""
    guessed: str
    """For telling the user."""


class _Kind(IntEnum):
    """What a value looks like, from the least like a text to the most."""

    EMPTY = 0
    LABEL = 1
    """A name, an address or a number."""
    SENTENCE = 2
    TEXT = 3


class _Column(NamedTuple):
    """A field over all the records of a sample."""

    kind: _Kind
    words: int
    """The most that one record has."""
    letters: str
    """Its content, less spacing and case."""


def guess_layout(sample: Sequence[Fields], reading: Reading) -> Layout:
    """Decide what the user has left open.

    Args:
        sample: Records that have the same common names.
        reading: What the user has said.

    Raises:
        Malformed: If no field is believable, or two are.
    """
    keys, language = sample[0].keys, reading.language
    text, references, guessed = reading.text_field, reading.reference_fields, []
    if text is None and names.OWN_TEXT in keys:
        text = names.OWN_TEXT
    if text is None and reading.needs_text:
        text = _text_field(sample, [*(references or ()), reading.query_field or ""], language)
        guessed.append(f"the text from {text!r}")
    if references is None and text == names.OWN_TEXT and names.OWN_REFERENCES in keys:
        references = (names.OWN_REFERENCES,)
    if references is None and (references := _reference_fields(sample, text, reading)):
        guessed.append(f"the references from {', '.join(map(repr, references))}")
    if (split := reading.split) is None and text and reading.needs_text:
        _refuse_lists_of_texts(sample, text, language)
    return Layout(text, references or (), bool(split), " and ".join(guessed))


def _text_field(sample: Sequence[Fields], taken: Sequence[str], language: str) -> str:
    """Of the fields with a text's name, the one whose content is most like a text."""
    keys = [key for key in sample[0].keys if key not in map(last_name, taken)]
    columns = {name: _column(sample, name, language) for name in names.TEXTS if name in keys}
    columns = columns or {n: _column(sample, n, language) for n in names.PASSAGES if n in keys}
    if not columns:
        found = listed(sample[0].record)
        raise Malformed(f'it needs "utterances" or a text, and has {found}; {_NAME_IT}')
    first, fullest = next(iter(columns)), max(each.kind for each in columns.values())
    # A field with a clear name competes even if another is one kind fuller. A vague one does not.
    least = _Kind.SENTENCE if fullest == _Kind.TEXT else _Kind.LABEL
    rivals = {
        name: column
        for name, column in columns.items()
        if column.kind == fullest or (column.kind >= least and name not in names.VAGUE_TEXTS)
    }
    if fullest == _Kind.LABEL and first not in names.VAGUE_TEXTS:
        rivals = {first: columns[first]}  # A gap in `article` must not make `source` the text.
    chosen = _only(rivals, "the text", "--text-field")
    kind, is_vague = columns[chosen].kind, chosen in names.VAGUE_TEXTS
    if kind == _Kind.EMPTY or (kind == _Kind.TEXT and not is_vague):
        return chosen
    # The choice is in doubt, so no other field may be far longer. A reference may rightly be, but
    # hardly beside a mere `source: CNN`.
    if not (is_vague and kind == _Kind.LABEL):
        keys = [key for key in keys if key not in names.REFERENCES and not names.numbered(key)]
    for name in keys:
        if name in names.QUERIES and chosen in names.PASSAGES:
            continue
        if _dwarfs(_column(sample, name, language), columns[chosen], chosen):
            cause = f"{chosen!r} is too short to pass for the text beside {name!r}"
            raise Malformed(f"{cause}; {_NAME_IT}")
    return chosen


def _dwarfs(other: _Column, text: _Column, text_name: str) -> bool:
    """Whether `other` is so much longer that it is more likely the text."""
    # `source` may be a long notice of copyright.
    is_suspect = text.kind == _Kind.LABEL or (text_name == "source" and other.kind == _Kind.TEXT)
    times = 1 if is_suspect else 3
    return other.kind > _Kind.LABEL and len(other.letters) > times * len(text.letters)


def _reference_fields(
    sample: Sequence[Fields], text: str | None, reading: Reading
) -> tuple[str, ...]:
    """The likeliest group of fields. Numbered ones, such as `ref1` and `ref2`, are one group."""
    taken = last_name(text or ""), last_name(reading.query_field or "")
    keys = [key for key in sample[0].keys if key not in taken]
    groups = {name: [name] for name in names.REFERENCES if name in keys}
    numbered = [(parts, key) for key in keys if (parts := names.numbered(key))]
    for (stem, number), name in sorted(numbered):
        if not any(isinstance(each.get(name), str | list) for each in sample):  # A score.
            continue
        # `summary` and `summary2` are two references. Beside `summary1`, it is a rival.
        is_sequel = number > 1 and stem in groups and f"{stem}N" not in groups
        groups.setdefault(stem if is_sequel else f"{stem}N", []).append(name)
    if not groups and text == "input":  # As in SCROLLS.
        groups = {name: [name] for name in ("output", "outputs") if name in keys}
    if not groups:
        return ()
    by_first = {group[0]: tuple(group) for group in groups.values()}
    columns = {name: _column(sample, name, reading.language) for name in by_first}
    first = next(iter(columns))
    # A gap in `summary` must not make `abstract` the reference.
    if columns[first].kind == _Kind.EMPTY:
        return by_first[first]
    # A class, a score or an address is one word. A headline is several.
    rivals = {name: each for name, each in columns.items() if each.words > 1}
    if rivals:
        return by_first[_only(rivals, "the references", "--reference-field")]
    # One word is still a summary, unless the field's name often stands for a class or a citation.
    is_sentence = columns[first].letters.endswith(".") or columns[first].kind > _Kind.LABEL
    return by_first[first] if is_sentence or first not in ("target", "reference") else ()


def _only(rivals: Mapping[str, _Column], role: str, option: str) -> str:
    """The first, if the others are copies of it."""
    first, *others = rivals
    for other in others:
        if rivals[other].letters != rivals[first].letters:
            raise Malformed(f"both {first!r} and {other!r} could hold {role}; choose with {option}")
    return first


def _column(sample: Sequence[Fields], name: str, language: str) -> _Column:
    values = [value for fields in sample if not is_missing(value := fields.get(name))]
    letters = "".join("".join(strings_in(values)).casefold().split())
    kind = max((_kind(each, language) for each in values), default=_Kind.EMPTY)
    return _Column(kind, max(map(count_words, map(_glance, values)), default=0), letters)


def _glance(value: object) -> str:
    return " ".join(islice(strings_in(value), _GLANCE))[:_GLANCE].strip()


def _kind(value: object, language: str) -> _Kind:
    if not (text := _glance(value)):
        return _Kind.LABEL if isinstance(value, int | float) else _Kind.EMPTY
    words, is_stopped = count_words(text), text.rstrip("\"')")[-1:] in tuple(".!?\u3002")
    sentences = len(split_sentences(text, language))
    if isinstance(value, list) and words > 2 * len(value):
        sentences = max(sentences, len(value))
    if words > _LONGEST_SENTENCE or (sentences > 1 and words > 3):
        return _Kind.TEXT
    is_long = words > _LONGEST_LABEL or (isinstance(value, list) and len(value) > 1)
    return _Kind.SENTENCE if is_long or (is_stopped and words > 2) else _Kind.LABEL


def _refuse_lists_of_texts(sample: Sequence[Fields], path: str, language: str) -> None:
    """A list of sentences has the odd item of two. A list of articles has little else."""
    if last_name(path) in names.UTTERANCE_LISTS:
        return
    items: list[str] = []
    for fields in sample:
        try:
            value = fields.require(path)
        except Malformed:  # That record's own fault.
            continue
        for item in value[:100] if isinstance(value, list) and not is_token_lists(value) else ():
            if isinstance(item, dict):  # One with a speaker or a time is a turn.
                own = Fields(item)
                item = None if own.keys.keys() & {"speaker", "start", "links"} else own.get("text")
            items += filter(str.strip, strings_in(item))
    counts = [len(split_sentences(item[:_GLANCE], language)) for item in items]
    in_long_ones = sum(len(item) for item, count in zip(items, counts, strict=True) if count > 2)
    if 2 * in_long_ones > sum(map(len, items)) or min(counts, default=0) > 1:
        raise Malformed(
            f"the items of {path!r} hold several sentences each; add --split to split them, "
            "or --no-split to take each as one utterance"
        )
