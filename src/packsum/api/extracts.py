"""`solve` and `summarize`, for one document or for a whole input."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Unpack

from packsum import defaults
from packsum.api.options import CHOICES, GoalOptions, split_options
from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.systems.embedding import EMBEDDING_SYSTEMS, EmbeddingSystem
from packsum.eval.systems.summarizing import Summarizing, summarizer
from packsum.extract import Extract, OracleExtract
from packsum.inputs import Input, PathName, load, path_of
from packsum.metrics import GivenMetric
from packsum.metrics.scoring import Scoring
from packsum.mmr.system import MMR
from packsum.oracle.solvers import GivenSolver
from packsum.pipeline import Pipeline
from packsum.pipeline.goal import Goal
from packsum.pipeline.lengths import knapsack_of, parse_budget
from packsum.pipeline.model_files import file_names, legend_name, model_writers
from packsum.registry import name_in
from packsum.results_folder import ResultsFolder
from packsum.text.sentences import language_code
from packsum.text.tokenized import TokenizedDocument


def solve(
    document: Document,
    metric: GivenMetric = defaults.METRIC,
    *,
    budget: str | Budget,
    fill: str | None = None,
    solver: GivenSolver = defaults.SOLVER,
    method: str | None = None,
    time_limit: float = defaults.TIME_LIMIT,
    seed: int = defaults.SEED,
    language: str | None = None,
    **scoring: Unpack[GoalOptions],
) -> OracleExtract:
    """Find the extract with the highest score within a budget, and prove it.

    Args:
        document: With what the metric needs, such as references for ROUGE.
        metric: A name such as `rouge-2`, `wp`, `concepts` or `embedding`; a sum such as
            `0.5*rouge-1:f+rouge-2:f`; a `Concepts` or a `FacilityLocation`; or any function
            `(document, selection) -> float`.
        budget: Such as `350w`, `3u`, `12.7%w`, `665b`, `512t`, `100%r` or `none`.
        fill: How much of the budget to use: `full`, `none`, or a share such as `80%`. The default
            is `full` for `wp`, and else `none`.
        solver: A name such as `auto` or `highs`; or your own, as `module:name`, an entry point's
            name, a function of a `ProblemView`, or an object with such a method `solve`.
            `genetic`, `greedy` and `bertsum` prove nothing.
        method: For a ratio: `dinkelbach`, or for `wp` also `charnes-cooper`.
        time_limit: In seconds.
        seed: For `genetic`, and for your own solver.
        language: For the stemmer `snowball`, in place of the document's own.
        **scoring: `ngrams`, `stemmer`, `tokenizer`, `multi_ref` and `preset` for ROUGE; `encoder`
            and `against` for `embedding`; `length_tokenizer` and `within` for the budget.
            `GoalOptions` describes each.

    Returns:
        The extract, with its score and a bound that no extract passes. Its status is `optimal` if
        they are equal, and `feasible` if the solver stopped before that. It is `infeasible` if no
        extract holds the required utterances and meets the fill rule.

    Raises:
        InputError: If the document lacks what the metric or the budget needs, or an option is bad.
        SolverError: If the solver fails, or its answer does not pass the check.
    """
    goal = Goal.parse(metric, budget, fill=fill, **scoring)
    text = goal.tokenize(_one(document, language))
    return Pipeline.parse(solver, time_limit, method, seed).solve(text, goal)


def solve_all(
    source: Input, metric: str, *, budget: str | Budget, models: PathName | None, **options: Any
) -> Iterator[tuple[str, OracleExtract]]:
    """`solve` each document of an input, once all have been checked.

    `source` is whatever `load` takes, and `models` is a folder for the integer programs. The rest
    are the options of `solve` and `load`. It yields the metric's name in full, and each extract.
    """
    from packsum.pipeline.precompiling import compiling_ahead

    solving = [name for name in ("solver", "time_limit", "method", "seed") if name in options]
    pipeline = Pipeline.parse(**{name: options.pop(name) for name in solving})
    fill, (scoring, loading) = options.pop("fill", None), split_options(options)
    goal = Goal.parse(metric, budget, fill=fill, **scoring)
    texts = list(map(goal.tokenize, load(source, **loading)))
    for text in texts:
        goal.scorer(text)
    names = file_names([text.document.id for text in texts])
    folder = ResultsFolder(path_of(models), [*names, *map(legend_name, names)]) if models else None
    texts.reverse()  # Each is let go once it is solved.
    for name in names:
        with compiling_ahead():
            best = pipeline.solve(text := texts.pop(), goal)
        if folder:
            folder.save(model_writers(name, text, goal, best, pipeline.settings.method))
        yield goal.metric.heading, best


def summarize(
    document: Document,
    system: str | MMR,
    *,
    budget: str | Budget,
    seed: int = defaults.SEED,
    background: Sequence[Document] | None = None,
    within: str | Budget | None = None,
    length_tokenizer: object = None,
    encoder: object = None,
    against: str | None = None,
) -> Extract:
    """Summarize a document with a built-in system.

    Args:
        document: It needs no reference, unless the budget is a share of one.
        system: `random`, `longest`, `lead`, `lexrank`, `icsi`, `concept`, `mmr`, an `MMR`,
            `embedding`, `embedding-query` or `embedding-document`.
        budget: As for `solve`.
        seed: For `random`.
        background: For MMR, documents to take word statistics from, in place of this one.
        within: Such as `512t`. Utterances that end past that length are excluded.
        length_tokenizer: For tokens: a Hugging Face name, a `tokenizer.json` or its folder, a
            tokenizer, or a function from a text to its tokens or their number. The default is each
            utterance's `length`.
        encoder: For `embedding`: a model's name or folder, a model, or a function of texts.
        against: For `embedding`: `query`, the default if the document has one, or `document`.

    Returns:
        The system's extract. If the required utterances cannot be had, it is empty and has the
        status `infeasible`.
    """
    ready = _ready(system, seed, background and list(map(_one, background)), encoder, against)
    limit = parse_budget(budget, within, length_tokenizer)
    return ready.extract(TokenizedDocument(_one(document)), limit)


def summarize_all(
    source: Input,
    system: str | MMR,
    *,
    budget: Budget,
    seed: int,
    background: Input | None,
    within: str | Budget | None = None,
    length_tokenizer: object = None,
    encoder: object = None,
    against: str | None = None,
    **loading: Any,
) -> Iterator[Extract]:
    """`summarize` each document of an input, once all have been checked.

    `source` and `background` are whatever `load` takes, and `loading` has its options for
    `source`. The rest are as for `summarize`. It gives each extract in turn.
    """
    budget = parse_budget(budget, within, length_tokenizer)
    if "r" not in budget.units:  # No other needs references, so a doubt about them stops nothing.
        loading["reference_field"] = loading.get("reference_field") or False
    texts = list(map(TokenizedDocument, load(source, **loading)))
    for text in texts:
        knapsack_of(budget, text)
    # Cleaned as the input is, or fillers would look like rare and telling words.
    clean, language = texts[0].document.cleaned, texts[0].document.language
    others = background and load(background, clean=clean, language=language, reference_field=False)
    ready = _ready(system, seed, others or None, encoder, against)
    for text in texts:
        ready.check(text)
    return (ready.extract(text, budget) for text in texts)


def _ready(
    system: str | MMR,
    seed: int,
    background: Sequence[Document] | None,
    encoder: object,
    against: str | None,
) -> Summarizing | EmbeddingSystem:
    name = "mmr" if isinstance(system, MMR) else name_in([*CHOICES["system"]], system, "system")
    if name not in EMBEDDING_SYSTEMS:
        if encoder is not None or against is not None:
            raise InputError(f"--encoder and --against are for embedding, not for {name}")
        return summarizer(system, seed, background)
    if background is not None:
        raise InputError(f"a background is for mmr, not for {name}")
    return EmbeddingSystem.alone(name, Scoring.parse(encoder=encoder, against=against))


def _one(document: Document, language: str | None = None) -> Document:
    if not isinstance(document, Document):
        given = type(document).__name__
        raise InputError(f"expected one Document, such as packsum.load(...)[0], not a {given}")
    return replace(document, language=language_code(language)) if language else document
