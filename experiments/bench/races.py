"""Who is timed against whom, and on what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packsum.experiments.bench.contenders import Contender, Packsum, Textbook
from packsum.experiments.bench.summarizers import LexRank, Ours
from packsum.experiments.bench.workloads import FIRST_SET, SECOND_SET, Workload
from packsum.mmr.similarities import SIMILARITIES
from packsum.mmr.system import MMR


@dataclass(frozen=True)
class Race:
    workload: Workload
    contenders: Sequence[Contender]
    """Ratios are to the first."""


def first_set(corpus: str | None) -> Iterator[Race]:
    """ROUGE-2 from text to proven answer, beside the textbook model"""
    return map(_against_the_textbook, [Workload(corpus)] if corpus else FIRST_SET)


def second_set(corpus: str | None) -> Iterator[Race]:
    """The same on meetings and budgets that nothing was tuned on"""
    return map(_against_the_textbook, [] if corpus else SECOND_SET)


def other_sizes(corpus: str | None) -> Iterator[Race]:
    """ROUGE-2 on short meetings, with three references, and on a very long document"""
    workloads = Workload("sample:all"), Workload("icsi:test"), Workload("ami:test", joined=10)
    return map(_against_the_textbook, [] if corpus else workloads)


def _against_the_textbook(workload: Workload) -> Race:
    ours = [Packsum("rouge-2", ngrams) for ngrams in ("utterance", "text")]
    return Race(workload, [Textbook(), *ours])


def summarizers(corpus: str | None) -> Iterator[Race]:
    """Summarizers at 4.2%u, with statistics loaded and tagging done, beside the first of a group"""
    budgets, background = [("extract", "4.2%u")], None if corpus else "icsi-nxt:train"
    ours = [
        Ours(MMR(similarity, *approximations), background)
        for similarity in SIMILARITIES
        for approximations in ((False, 0), (True, 0), (True, 2))
    ]
    meeting = Workload(corpus or "icsi:Bmr005", budgets=budgets)
    yield Race(meeting, [LexRank(), *ours, Ours("concept")])
    if not corpus:  # LexRank's time grows with the square of the length.
        yield Race(Workload("ami:test", joined=16, budgets=budgets), [*ours[::3], Ours("concept")])


PARTS = {
    "first-set": first_set,
    "second-set": second_set,
    "sizes": other_sizes,
    "summarizers": summarizers,
}
