"""Who is timed against whom, and on what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packsum.experiments.bench.contenders import Contender, Packsum, Textbook
from packsum.experiments.bench.summarizers import LexRank, Ours
from packsum.experiments.bench.workloads import SHORT, Workload
from packsum.mmr.similarities import SIMILARITIES
from packsum.mmr.system import MMR
from packsum.oracle.solvers import CHARNES_COOPER

_OBJECTIVES = [
    ("rouge-1", "text"),
    ("rouge-2", "text"),
    ("rouge-2", "utterance"),
    ("rouge-2", "distinct"),
    ("rouge-1:f", "text"),
    ("rouge-2:f", "text"),
    ("rouge-2:f", "utterance"),
    ("wp", "text"),
    ("wr", "text"),
]
_TIME_LIMIT = 10


@dataclass(frozen=True)
class Race:
    workload: Workload
    contenders: Sequence[Contender]
    """The first is the yardstick."""


def against_the_textbook(corpus: str | None) -> Iterator[Race]:
    """ROUGE-2 recall: auto beside the textbook model, from text to proven answer"""
    ours = [Packsum("rouge-2", ngrams, "auto") for ngrams in ("utterance", "text")]
    workloads = [Workload(name) for name in ("sample:all", "icsi:test", "ami:test")]
    for workload in [Workload(corpus)] if corpus else [*workloads, Workload("ami:test", joined=10)]:
        yield Race(workload, [Textbook(), *ours])


def every_solver(corpus: str | None) -> Iterator[Race]:
    """Every objective on every solver, beside CBC on the whole program, with 10 s a problem"""
    budgets = [("abstract", "300w"), ("extract", "9%w")]
    for workload in SHORT, Workload(corpus or "ami:ES2014b,TS3007c", budgets=budgets):
        for metric, ngrams in _OBJECTIVES:
            solvers: list[tuple[str, str | None]] = [("cbc", None), ("cpsat", None), ("auto", None)]
            solvers += [("cbc", CHARNES_COOPER)] * (metric == "wp")
            solvers += [("exhaustive", None)] * (workload is SHORT)
            solvers += [("genetic", None), ("greedy", None)]
            yield Race(workload, [Packsum(metric, ngrams, *each, _TIME_LIMIT) for each in solvers])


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


PARTS = {"textbook": against_the_textbook, "solvers": every_solver, "summarizers": summarizers}
