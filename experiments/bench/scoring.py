"""ROUGE-1, 2 and L of many pairs, a call for each, beside the rouge-score package."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice

from packsum import api
from packsum.errors import SolverError
from packsum.experiments.real_data import NEWS, find
from packsum.inputs import load

COLUMNS = ["pairs", "stemmer", "count", "rouge-score s", "packsum s", "times as fast"]
LABELS = 2

_PAIRS = 2000
_METRICS = {"rouge1": "rouge-1", "rouge2": "rouge-2", "rougeL": "rouge-l"}

Pair = tuple[str, str]


def rows(corpus: str | None) -> Iterator[list[str]]:
    sources = {corpus: (corpus, 3)} if corpus else {"news": (find(NEWS), 3), "AMI": ("ami:dev", 25)}
    for name, (source, lead) in sources.items():
        if source:
            pairs = [
                (" ".join(each.texts[at : at + lead]), " ".join(each.references[0]))
                for each in load(source)
                for at in range(min(100, len(each.texts) - lead))
            ]
            pairs = list(islice(cycle(pairs), _PAIRS))
            for stemmer in "none", "nltk":
                yield [f"{name}, {lead} utterances", stemmer, *_race(pairs, stemmer)]


def _race(pairs: Sequence[Pair], stemmer: str) -> list[str]:
    from rouge_score.rouge_scorer import RougeScorer

    scorer, metrics = RougeScorer(list(_METRICS), stemmer != "none"), list(_METRICS.values())

    def by_package(summary: str, reference: str) -> list[float]:
        return [each.fmeasure for each in scorer.score(reference, summary).values()]

    def by_packsum(summary: str, reference: str) -> list[float]:
        scores = api.score(summary, reference, metrics, preset="rouge-score", stemmer=stemmer)
        return [each["f"] for each in scores.values()]

    (theirs, slow), (ours, fast) = _timed(by_package, pairs), _timed(by_packsum, pairs)
    if max(abs(a - b) for a, b in zip(ours, theirs, strict=True)) > 1e-12:
        raise SolverError("packsum and rouge-score disagree")
    return [str(len(pairs)), f"{slow:.3f}", f"{fast:.3f}", f"{slow / fast:.1f}"]


def _timed(score: Callable[..., list[float]], pairs: Sequence[Pair]) -> tuple[list[float], float]:
    score("warming", "warms")
    start = time.perf_counter()
    return [value for pair in pairs for value in score(*pair)], time.perf_counter() - start
