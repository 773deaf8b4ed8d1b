"""`evaluate`: any systems beside the baselines and the optimum."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from packsum import defaults
from packsum.api.options import Options, split_options
from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.systems.named import Listed, systems_of
from packsum.inputs import Input, PathName, path_of, several, stream
from packsum.metrics import GivenMetric, distinctly_named
from packsum.metrics.encoder import Encoder
from packsum.oracle.solvers import GivenSolver
from packsum.pipeline import Pipeline
from packsum.pipeline.cache import Cache
from packsum.pipeline.goal import STANDARD, Goal, is_standard
from packsum.readers.entries import documents_of
from packsum.results_folder import ResultsFolder
from packsum.runtime.progress import advancing, progress_bar

if TYPE_CHECKING:
    from packsum.eval.report import Report

_MANY = 1000
"""So many documents take seconds, so their progress is shown with no wait."""


def evaluate(
    documents: Input,
    metric: GivenMetric | Sequence[GivenMetric] = defaults.METRIC,
    *,
    budget: str | Budget | Sequence[str | Budget],
    systems: Listed | None = None,
    baselines: Listed | str | None = None,
    oracle: bool = True,
    block_trigrams: bool = False,
    out: PathName | None = None,
    page_documents: str | int | Sequence[str] = defaults.PAGE_DOCUMENTS,
    fill: str | None = None,
    solver: GivenSolver = defaults.SOLVER,
    time_limit: float = defaults.TIME_LIMIT,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool | None = None,
    show: Callable[["Report"], object] | None = None,
    **options: Unpack[Options],
) -> "Report":
    """Report systems as a share of the optimum, beside some baselines and the oracle.

    Args:
        documents: One or more, or whatever `load` takes.
        metric: As for `solve`, or several. `standard` is ROUGE-1, 2 and Lsum F.
        budget: As for `solve`, or several. Each metric runs at each budget.
        systems: A list, or a dict by name. Each is a built-in one's name, `oracle:METRIC`,
            `greedy:METRIC`, an `MMR`, the path of its outputs, or a function of a document, and
            perhaps its budget, that returns a selection, text, or a dict with `ranking` or
            `scores`.
        baselines: As `systems`, or names with commas between them, or `none`. They replace
            `random`, `longest` and `lead`, and the oracle that `standard` brings.
        oracle: Whether to find each metric's optimum. Without it there are only scores.
        block_trigrams: Whether a ranking skips an utterance that shares a trigram with one taken.
        out: A folder to save the report in. It is checked before the run.
        page_documents: Those whose text the HTML page holds: `telling`, `first` or `random`, as
            many as fit or as in `first:50`; a number of telling ones; `all`, `none`, or a list
            of ids.
        fill: As for `solve`.
        solver: As for `solve`, but an exact one.
        time_limit: In seconds, for each problem.
        seed: For `random`, `genetic` and your own solver.
        jobs: How many processes. The default is one for each core.
        scheduler: The address of a Dask scheduler, whose workers take their place.
        cache: Whether to keep proven optima for later runs, and use those that were kept.
        progress: Whether to show it. By default it appears after a short wait, and at once for
            a thousand documents or more.
        show: Such as `print`. It gets the report before any file is written.
        **options: Those of `load`, and the `scoring` options of `solve`: ROUGE's settings,
            `encoder`, `against`, `length_tokenizer` and `within`.

    Returns:
        The report, which prints as a table. Its DataFrames are `gaps`, `summary`,
        `comparisons` and `tests`.

    Raises:
        UnfinishedReport: If the page or the plots fail. The other files are in `out` all the same,
            and the error's `report` is the report.
    """
    from packsum.runtime.workers import Workers

    scoring, loading = split_options(options)
    budgets, asked = several(budget), distinctly_named(several(metric))
    scoring["encoder"] = Encoder.parse(scoring.get("encoder"))

    def goals_for(name: GivenMetric) -> list[Goal]:
        return [Goal.parse(name, each, fill=fill, **scoring) for each in budgets]

    metrics = [part for each in asked for part in (STANDARD if is_standard(each) else [each])]
    if not (goals := [goal for name in metrics for goal in goals_for(name)]):
        raise InputError("evaluate needs at least one metric and one budget")
    exact = Pipeline.parse(solver, time_limit, seed=seed, cache=Cache.of_user() if cache else None)
    if not exact.solver.exact:
        name = exact.solver.name
        raise InputError(f"{name} proves nothing; add it as a system, not as the solver")
    workers, loaded = Workers(jobs, scheduler), _load(documents, loading, progress)
    if progress is None and len(loaded) >= _MANY:
        progress = True

    from packsum.eval.harness import measure  # It loads pandas.
    from packsum.eval.report import FILES
    from packsum.eval.report.page.choice import Choice
    from packsum.eval.results import Condition

    Choice.parse(page_documents, [document.id for document in loaded])  # Before the long part.
    if out is not None:
        ResultsFolder(path_of(out), FILES)
    everyone = partial(
        systems_of,
        systems or (),
        loaded,
        exact,
        baselines=baselines,
        is_standard=any(map(is_standard, asked)),
        with_oracle=oracle,
        block_trigrams=block_trigrams,
        goals_for=goals_for,
    )
    texts = list(map(goals[0].tokenize, loaded))
    conditions = [Condition(f"{g.metric.name} {g.budget}", texts, g) for g in dict.fromkeys(goals)]
    # With no reference to the systems here, their files are freed once they have been read.
    report = measure(conditions, everyone(), progress=progress, workers=workers)
    report = replace(report, page_documents=page_documents)
    try:
        if show:
            show(report)
    finally:
        if out is not None:
            report.save(path_of(out))
    return report


def _load(source: Input, options: dict[str, Any], progress: bool | None) -> list[Document]:
    entries = stream(source, **options)  # A corpus's download has a bar of its own.
    with progress_bar(progress, "loading", " records", many=_MANY) as advance:
        return documents_of(advancing(entries, advance))
