"""The functions that take one document. They import the heavy parts when first called."""

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError
from packsum.extract import Extract, OracleExtract


def solve(
    document: Document,
    metric: str = defaults.METRIC,
    *,
    budget: str | Budget,
    ngrams: str = defaults.NGRAMS,
    fill: str | None = None,
    solver: str = defaults.SOLVER,
    method: str | None = None,
    time_limit: float = defaults.TIME_LIMIT,
    seed: int = defaults.SEED,
) -> OracleExtract:
    """The extract with the highest score within the budget, with a bound that proves it.

    If `time_limit` seconds are not enough, the status is `feasible` and the bound still holds.
    `fill` is `full` for `wp` and `none` for the other metrics, unless it is given.
    """
    from packsum.eval.best import Oracle
    from packsum.eval.goal import Goal

    oracle = Oracle(solver, time_limit, method, seed)
    return oracle.solve(_one(document), Goal.parse(metric, budget, ngrams, fill))


def summarize(
    document: Document, system: str, *, budget: str | Budget, seed: int = defaults.SEED
) -> Extract:
    """The extract that a built-in summarizer makes. It needs no reference."""
    from packsum.eval.summarizers import find_summarizer

    return find_summarizer(system).extract(_one(document), Budget.parse(budget), seed)


def _one(document: Document) -> Document:
    if not isinstance(document, Document):
        given = type(document).__name__
        raise InputError(f"expected one Document, such as packsum.load(...)[0], not a {given}")
    return document
