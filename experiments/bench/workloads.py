"""The problems that are timed. No budget here is in a paper's table, or was used for tuning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from packsum.document import Document
from packsum.inputs import load

Problems = list[tuple[Document, str]]

_BUDGETS = (("abstract", "300w"), ("extract", "9%w"), ("extract", "14%w"), ("extract", "6%u"))


@dataclass(frozen=True)
class Workload:
    corpus: str
    joined: int = 0
    """If above 0, so many meetings end to end as one document."""
    excerpt: int = 0
    """If above 0, only so many utterances of each meeting, from its first link on."""
    budgets: Sequence[tuple[str, str]] = _BUDGETS
    """Pairs of a kind of reference and a budget."""

    def __str__(self) -> str:
        joined, excerpt = f", {self.joined} joined", f", {self.excerpt} utterances"
        return self.corpus + joined * bool(self.joined) + excerpt * bool(self.excerpt)

    def problems(self) -> Problems:
        problems = []
        for refs, budget in self.budgets:
            documents = load(self.corpus, refs=refs)
            if self.joined:
                documents = [_join(documents[: self.joined])]
            if self.excerpt:
                documents = [_cut(document, self.excerpt) for document in documents]
            problems += [(document, budget) for document in documents]
        return problems


SHORT = Workload("sample:kettle", excerpt=16, budgets=[("abstract", "45w")])


def _cut(document: Document, size: int) -> Document:
    first = next(place for place, each in enumerate(document.utterances) if each.links)
    return replace(document, utterances=document.utterances[first : first + size])


def _join(documents: Sequence[Document]) -> Document:
    references = zip(*(document.references for document in documents), strict=True)
    return replace(
        documents[0],
        utterances=tuple(chain.from_iterable(document.utterances for document in documents)),
        references=tuple(tuple(chain.from_iterable(parts)) for parts in references),
    )
