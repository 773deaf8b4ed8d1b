"""The problems that are timed. No budget here is in a paper's table, or was used for tuning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from packsum.document import Document
from packsum.inputs import load

_BUDGETS = {"abstract": ("300w",), "extract": ("9%w", "14%w", "6%u")}


@dataclass(frozen=True)
class Workload:
    corpus: str
    joined: int = 0
    """If above 0, so many meetings end to end as one document."""

    def __str__(self) -> str:
        return f"{self.corpus}, {self.joined} joined" if self.joined else self.corpus

    def problems(self) -> list[tuple[Document, str]]:
        problems = []
        for refs, budgets in _BUDGETS.items():
            documents = load(self.corpus, refs=refs)
            if self.joined:
                documents = [_join(documents[: self.joined])]
            problems += [(document, budget) for document in documents for budget in budgets]
        return problems


WORKLOADS = (
    Workload("sample:all"),
    Workload("icsi:test"),
    Workload("ami:test"),
    Workload("ami:test", joined=10),
)


def _join(documents: Sequence[Document]) -> Document:
    references = zip(*(document.references for document in documents), strict=True)
    return replace(
        documents[0],
        utterances=tuple(chain.from_iterable(document.utterances for document in documents)),
        references=tuple(tuple(chain.from_iterable(parts)) for parts in references),
    )
