"""What the user has said about an input. Whatever is None is guessed."""

import io
from dataclasses import dataclass

from packsum import defaults
from packsum.errors import InputError


@dataclass(frozen=True)
class Reading:
    format: str | None = None
    encoding: str = defaults.ENCODING
    language: str = defaults.LANGUAGE
    text_field: str | None = None
    reference_fields: tuple[str, ...] | None = None
    id_field: str | None = None
    split: bool | None = None
    """Whether the items of a list are texts to split, or else utterances."""
    query_field: str | None = None
    reads_query: bool = True
    whole_meeting: bool = False
    """Whether QMSum's specific queries come with all turns, or else with those that they mark."""
    needs_text: bool = True
    """False where only the references are wanted."""

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except (LookupError, TypeError, ValueError):
            raise InputError(f"unknown encoding {self.encoding!r}; try utf-16 or cp1252") from None

    def refuse_fields(self, source_name: str) -> None:
        """An option that would have no effect is a misunderstanding."""
        if self.text_field or self.reference_fields or self.id_field or self.query_field:
            raise InputError(f"{source_name}: this input has no fields to choose from")
        if self.split is not None:
            raise InputError(f"{source_name}: --split and --no-split are for lists in records")
        if self.whole_meeting:
            raise InputError(f"{source_name}: --whole-meeting is for QMSum's files")
