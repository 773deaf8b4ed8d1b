"""`score`: ROUGE of texts against references, with no document behind them."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.metrics import parse_metric
from packsum.eval.metrics.rouge import Rouge
from packsum.eval.metrics.rouge_scorer import RougeScorer
from packsum.eval.scoring import Scoring
from packsum.eval.signature import signature

Scores = dict[str, dict[str, float]]
"""For each metric, its `r`, `p` and `f`."""


def rouge_metrics(names: Sequence[str], scoring: Scoring, preset: str | None) -> dict[str, Rouge]:
    metrics = {}
    for name in (name.strip().casefold() for name in names):
        if not isinstance(metric := parse_metric(name, scoring), Rouge):
            raise InputError(f"{name} needs a document's links; texts are scored with ROUGE")
        if ":" not in name and str(preset).strip().casefold() == "rouge-score":
            metric = replace(metric, is_recall=False)  # That package picks its reference by F.
        # The measure only matters where it picks the reference.
        metrics[name if scoring.multi_ref == "best" else name.partition(":")[0]] = metric
    return metrics


def score_one(summary: Sequence[str], target: Document, metrics: dict[str, Rouge]) -> Scores:
    """`target` has the references, and says where they came from."""
    scores = {}
    for name, metric in metrics.items():
        metric.check(target)
        overlap = RougeScorer(metric, target.references).overlap(summary)
        measures = overlap.recall, overlap.precision, overlap.f
        scores[name] = dict(zip("rpf", map(float, measures), strict=True))
    return scores


def mean_scores(scores: Sequence[Scores]) -> Scores:
    return {
        name: {measure: fmean(each[name][measure] for each in scores) for measure in "rpf"}
        for name in scores[0]
    }


def signature_of(metrics: dict[str, Rouge], target: Document) -> str:
    first = next(iter(metrics.values()))
    settings = first.signature(target).partition("|")[2]
    is_pooled = first.scoring.multi_ref == "pooled"
    names = ",".join(metrics if is_pooled else (metric.name for metric in metrics.values()))
    return signature(f"{names}|{settings}", target, Budget(None), first.scoring.tokenizer)
