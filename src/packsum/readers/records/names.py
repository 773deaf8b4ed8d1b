"""What data sets commonly call their texts, references and ids."""

import functools
import re
from collections.abc import Iterable

from packsum.readers.reading import Reading
from packsum.readers.records.fields import plain_name

OWN_TEXT, OWN_REFERENCES = "utterances", "references"
"""Those of packsum's own format."""

# These often hold something else: a publisher, a question, an instruction.
VAGUE_TEXTS = ("input", "content", "body", "context", "report", "source", "src")
TEXTS = (
    *(OWN_TEXT, "sentences", "article", "article_text", "document", "dialogue", "transcript"),
    *("text", "documents", "articles", *VAGUE_TEXTS),
)
REFERENCES = (
    *(OWN_REFERENCES, "reference", "highlights", "summaries", "summary", "targets", "target"),
    *("tgt", "abstract", "abstract_text", "summary_text", "tldr"),
)
IDS = ("id", "doc_id", "document_id", "paper_id", "article_id", "meeting_id")
PASSAGES = ("passages", "contexts", "ctxs", "chunks")
"""The text of a record that has none of `TEXTS`. Beside one of those, they are something else."""
QUERIES = ("query", "question")
WEIGHTS = "concept_weights"

UTTERANCE_LISTS = (OWN_TEXT, "sentences", "dialogue", "transcript", "segments", *PASSAGES)
"""Under these names the items of a list are utterances, however long."""
SENTENCE_LISTS = ("reference", "highlights", "summary", "tgt", "abstract", "abstract_text")
"""Under these names a list of strings is one reference. Under any other, it is several."""
PLURALS = (OWN_REFERENCES, "summaries", "targets")

_NUMBERED = re.compile(r"(reference|ref|summary|target|tgt|abstract)_?(\d{1,4})")


def numbered(name: str) -> tuple[str, int] | None:
    """`summary` and 2 for `summary2`."""
    return (match[1], int(match[2])) if (match := _NUMBERED.fullmatch(name)) else None


@functools.lru_cache(maxsize=256)
def common_among(keys: tuple[str, ...]) -> tuple[str, ...]:
    """Those that a guess could take for the text or a reference."""
    return tuple(sorted(key for key in keys if key in TEXTS or key in REFERENCES or numbered(key)))


def text_columns(reading: Reading) -> set[str]:
    """A table's header has one of these."""
    if not reading.needs_text:
        return _columns(reading.reference_fields or REFERENCES)
    return _columns([reading.text_field] if reading.text_field else TEXTS)


def known_columns(reading: Reading) -> set[str]:
    ids = [reading.id_field] if reading.id_field else IDS
    return text_columns(reading) | _columns([*(reading.reference_fields or REFERENCES), *ids])


def _columns(paths: Iterable[str]) -> set[str]:
    return {name for path in map(plain_name, paths) for name in (path, path.partition(".")[0])}
