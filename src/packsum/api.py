"""The functions that take one document. They import the heavy parts when first called."""

from collections.abc import Sequence

from packsum import defaults
from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError
from packsum.extract import Extract, OracleExtract
from packsum.mmr.system import MMR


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
    document: Document,
    system: str | MMR,
    *,
    budget: str | Budget,
    seed: int = defaults.SEED,
    background: Sequence[Document] | None = None,
) -> Extract:
    """The extract that a built-in summarizer makes. It needs no reference.

    MMR takes its word statistics from `background`, or else from the document itself.
    """
    from packsum.eval.summarizers import prepare

    others = None if background is None else list(map(_one, background))
    return prepare(system, others).extract(_one(document), Budget.parse(budget), seed)


def _one(document: Document) -> Document:
    if not isinstance(document, Document):
        given = type(document).__name__
        raise InputError(f"expected one Document, such as packsum.load(...)[0], not a {given}")
    return document
