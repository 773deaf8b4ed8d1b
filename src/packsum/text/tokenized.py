"""A document as ROUGE and budgets read it. It is tokenized once, however much is asked of it."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from packsum.document import Document, Selection
from packsum.lazy import OnFirstUse
from packsum.text.stems import NO_STEMMER, Stemmer
from packsum.text.tokens import UNICODE, Tokenizer, words_in

if TYPE_CHECKING:
    from packsum.text import numbering
else:  # It loads numba, which scoring alone does not need.
    numbering = OnFirstUse("packsum.text.numbering")


class Passage:
    """A summary or a reference, from its normalized terms with a sentence a line."""

    __slots__ = ("normalized", "terms")

    def __init__(self, normalized: bytes) -> None:
        self.normalized, self.terms = normalized, normalized.split()

    def sentences(self) -> list[list[bytes]]:
        return sentences_of(self.normalized)


def sentences_of(normalized: bytes) -> list[list[bytes]]:
    return list(map(bytes.split, normalized.split(b"\n")))


class TokenizedDocument:
    """Each form is made when it is first needed. A term is a token after stemming."""

    def __init__(
        self, document: Document, tokenizer: Tokenizer = UNICODE, stemmer: Stemmer = NO_STEMMER
    ) -> None:
        self.document, self.tokenizer, self._stemmer = document, tokenizer, stemmer

    @cached_property
    def tokens(self) -> bytes:
        """Normalized, with a line for each utterance."""
        return self.tokenizer.normalize_checked(self.document.texts)

    @cached_property
    def terms(self) -> bytes:
        return self.stem(self.tokens)

    @cached_property
    def references(self) -> list[Passage]:
        tokens = map(self.tokenizer.normalize_checked, self.document.references)
        return [Passage(self.stem(each)) for each in tokens]

    @cached_property
    def words(self) -> list[int]:
        """How many each utterance has."""
        self.require_words()
        return words_in(self.tokens)

    @cached_property
    def numbered(self) -> "tuple[numbering.Numbered, list[int]]":
        """The terms as numbers for the solvers, and `words` from the same compiled pass."""
        return self.numbered_for(self.references)

    @cached_property
    def model_lengths(self) -> dict[object, list[int]]:
        """Of the utterances, for each counter of a model's tokens that has been asked."""
        return {}

    @cached_property
    def remembered(self) -> dict[object, Any]:
        """For each metric that asks a user's function or an encoder, what that gave."""
        return {}

    @cached_property
    def own_values(self) -> dict[object, Any]:
        """For each function that is a metric, its values of extracts so far."""
        return {}

    def numbered_for(self, references: Sequence[Passage]) -> "tuple[numbering.Numbered, list[int]]":
        return numbering.number_tokens([each.normalized for each in references], self.terms)

    def stem(self, tokens: bytes) -> bytes:
        return self._stemmer.stemmed(tokens, self.document.language)

    def extract(self, selection: Selection) -> Passage:
        return Passage(self.lines_of(selection))

    def lines_of(self, selection: Selection) -> bytes:
        """Its normalized terms."""
        return b"\n".join(map(self._lines.__getitem__, selection))

    def forget(self, *but: str) -> None:
        """Free the forms made so far. A user's function may be slow, so its work is kept."""
        kept = ["document", "tokenizer", "_stemmer", "model_lengths", "remembered", *but]
        kept += ["tokens", "references"] * bool(self.tokenizer.function)
        self.__dict__ = {name: form for name, form in vars(self).items() if name in kept}

    def require_words(self) -> None:
        if not self.tokens or self.tokens.isspace():
            why = " in ASCII" * (self.tokenizer.name == "ascii")
            why += " left after cleanup" * self.document.cleaned
            raise self.document.error(f"it has no words{why}")

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.terms.split(b"\n")
