"""The problems that are timed. No budget here is in a paper's table."""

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
    name: str = ""

    def __str__(self) -> str:
        joined, excerpt = f", {self.joined} joined", f", {self.excerpt} utterances"
        return (
            (self.name or self.corpus) + joined * bool(self.joined) + excerpt * bool(self.excerpt)
        )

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


# Nor is any of these meetings. The search's constants were chosen on the first set, and on the
# ICSI test meetings. The second set is for measuring only: never tune on it.
FIRST_SET = [
    Workload("icsi:Bed005,Bed010,Bmr011,Bmr014,Bro008,Bro012,Bro021,Bro026", name="ICSI 1"),
    Workload(
        "ami:ES2003b,ES2003d,ES2011a,ES2011c,IS1008b,IS1008c,IS1008d,TS3004b,TS3004d,TS3006c",
        name="AMI 1",
    ),
]
_OTHER_BUDGETS = (("abstract", "250w"), ("extract", "8%w"), ("extract", "18%w"), ("extract", "7%u"))
SECOND_SET = [
    Workload(
        "icsi:Bed006,Bed011,Bed014,Bmr007,Bmr020,Bro011,Bro016,Bro023",
        budgets=_OTHER_BUDGETS,
        name="ICSI 2",
    ),
    Workload(
        "ami:ES2005b,ES2008d,ES2012c,ES2016a,IS1000c,IS1004d,IS1006b,TS3008c,TS3010a,TS3012d",
        budgets=_OTHER_BUDGETS,
        name="AMI 2",
    ),
]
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
