"""Texts as ROUGE reads them. A document is tokenized once, for its budget and all its metrics."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from packsum.document import Document, Selection
from packsum.eval.scoring import Scoring
from packsum.eval.transcripts import no_words
from packsum.lazy import OnFirstUse

if TYPE_CHECKING:
    from packsum.ngrams import numbering as _numbering
    from packsum.ngrams.numbering import Numbered
else:  # It loads numba, which scoring alone does not need.
    _numbering = OnFirstUse("packsum.ngrams.numbering")


class Passage:
    """A summary or a reference, from its spelled terms with a sentence a line."""

    __slots__ = ("spelled", "terms")

    def __init__(self, spelled: bytes) -> None:
        self.spelled, self.terms = spelled, spelled.split()

    def sentences(self) -> list[list[bytes]]:
        return [line.split() for line in self.spelled.split(b"\n")]


_NOTHING = Passage(b"")


class Wording:
    def __init__(self, document: Document, scoring: Scoring) -> None:
        self.document, self._spelled = document, scoring.spell(document.texts)
        if not self._spelled or self._spelled.isspace():
            raise no_words(document, scoring.tokenizer)
        self.references = [Passage(scoring.spell(each)) for each in document.references]
        self._spell = scoring.spell
        self._extract: tuple[Selection | None, Passage] = None, _NOTHING
        self._numbered: tuple[Numbered, list[int]] | None = None

    def extract(self, selection: Selection) -> Passage:
        if selection != self._extract[0]:  # Each part of a sum asks for the same one.
            self._extract = selection, Passage(self._spell(self.document.sentences(selection)))
        return self._extract[1]

    def numbered(self) -> "tuple[Numbered, list[int]]":
        """The tokens as numbers, and the words in each utterance."""
        self._numbered = self._numbered or self.numbered_for(self.references)
        return self._numbered

    def numbered_for(self, references: Sequence[Passage]) -> "tuple[Numbered, list[int]]":
        return _numbering.number_tokens([each.spelled for each in references], self._spelled)
