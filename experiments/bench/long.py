"""Long documents, from text to proof in one thread, with 10 s a problem."""

import logging
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from tqdm import tqdm

from packsum import defaults
from packsum.document import Document
from packsum.experiments.bench.contenders import (
    Contender,
    GreedyScript,
    Packsum,
    Result,
)
from packsum.experiments.real_data import LONG, SQUALITY, find
from packsum.inputs import load
from packsum.oracle.solvers import SOLVERS
from packsum.runtime.clock import working_seconds

COLUMNS = [
    *("input", "metric", "solver", "documents", "proven", "within 1 s"),
    *("gap", "seconds", "slowest", "times as fast"),
]
LABELS = 3

_TIME_LIMIT = 10
_FEW = 5  # Documents, where each can take seconds.
_BOUNDED = {
    "SQuALITY": (SQUALITY, "rouge-l:f", ("5u", "200w")),
    "PubMed": (LONG["PubMed"][0], f"{defaults.LABEL_METRIC}+rouge-l:f", ("7u", "200w")),
}
"""ROUGE-L with pooled references and in a sum, where a gap may stay."""


class _Race(NamedTuple):
    name: str
    documents: Sequence[Document]
    budget: str
    metric: str
    yardsticks: Sequence[Contender]
    """Ratios are to the fastest of them."""


class _Run(NamedTuple):
    results: list[Result]
    seconds: list[float]


def rows(
    corpus: str | None, half: str = "second", documents: int | None = None
) -> Iterator[list[str]]:
    """`documents` caps every row. By default only the slow ones are capped."""
    races = list(_races(corpus, half, documents))
    for name in "cpsat", "highs":  # `auto` may hand over to another.
        SOLVERS[name].load()
    for race in tqdm(races, desc="long", unit=" races"):
        yield from _rows(race)


def _races(corpus: str | None, half: str, most: int | None) -> Iterator[_Race]:
    for name, whole, budgets in _sets(corpus):
        documents = half_of(whole, half)[:most]
        for budget in budgets if documents else ():
            if name != "AMI":
                yield _Race(name, documents, budget, defaults.LABEL_METRIC, [GreedyScript()])
            for metric in "rouge-l:f", "rouge-lsum:f", "rouge-su4:f":
                yield _Race(name, documents, budget, metric, [])
    if not corpus:
        for name, (file, metric, budgets) in _BOUNDED.items():
            few = half_of(load(path), half)[: most or _FEW] if (path := find(file)) else []
            yield from (_Race(name, few, budget, metric, []) for budget in budgets if few)


def half_of(whole: list[Document], half: str) -> list[Document]:
    return whole[: len(whole) // 2] if half == "first" else whole[len(whole) // 2 :]


def _sets(corpus: str | None) -> Iterator[tuple[str, list[Document], Sequence[str]]]:
    if corpus:
        yield corpus, load(corpus), ["7u"]
        return
    for name, (file, budgets) in LONG.items():
        if path := find(file):
            yield name, load(path), budgets
    yield "AMI", load("ami:test", refs="abstract"), ["300w"]


def _rows(race: _Race) -> Iterator[list[str]]:
    contenders = [*race.yardsticks, Packsum(race.metric, "text", _TIME_LIMIT)]
    runs = {each: _run(each, race) for each in contenders}
    yardstick = min((sum(runs[each].seconds) for each in race.yardsticks), default=0)
    for each in contenders:
        labels = [f"{race.name} {race.budget}", race.metric, each.label]
        results, seconds = runs[each]
        proofs = [taken for result, taken in zip(results, seconds, strict=True) if result.proven]
        counts = len(proofs), sum(taken <= 1 for taken in proofs)
        yield [
            *labels,
            str(len(results)),
            *("" if results[0].proven is None else f"{n / len(results):.0%}" for n in counts),
            f"{fmean(gaps):.1%}" if (gaps := [each.gap for each in results if each.gap]) else "",
            f"{sum(seconds):.3f}",
            f"{max(seconds):.3f}",
            f"{yardstick / sum(seconds):.2f}" if yardstick else "",
        ]


def _run(contender: Contender, race: _Race) -> _Run:
    """The clock leaves out the loading of kernels."""
    run = _Run([], [])
    logging.disable(logging.WARNING)  # The table says what was not proven.
    try:
        contender.warm_up([])
        for document in race.documents:
            start = working_seconds()
            run.results.append(contender.solve(document, race.budget))
            run.seconds.append(working_seconds() - start)
    finally:
        logging.disable(logging.NOTSET)
    return run
