"""How far the usual ways to choose a query's context are from the best, and what ROUGE they get."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click

from packsum import api, defaults
from packsum.cli import options
from packsum.cli.run import run
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.report import FILES, Report
from packsum.eval.systems.named import Given
from packsum.experiments.real_data import QMSUM, find
from packsum.inputs import load
from packsum.metrics.embedding import query_cosines
from packsum.metrics.encoder import Encoder
from packsum.mmr.system import MMR, Embeddings
from packsum.results_folder import ResultsFolder
from packsum.terminal import text_table

_OBJECTIVE, _EXACT = "embedding", "exact"
_ROUGE = {"R-1 recall": "rouge-1:r", "R-2 recall": "rouge-2:r", "R-2 F": "rouge-2:f"}
_COLUMNS = ["budget", "selection", "length", "coverage", "missed", "mean gap", "worst gap", *_ROUGE]
_LAMBDAS = 0.5, 0.7, 0.9  # All are reported, so none is chosen on the test set.
_SIGNIFICANT = 0.05


@click.command()
@options.corpus
@click.option(
    "--budget", "budgets", multiple=True, default=["128t", "512t"], show_default=True, metavar="B"
)
@click.option("--encoder", default=defaults.ENCODER, show_default=True, metavar="NAME_OR_FOLDER")
@click.option("--length-tokenizer", metavar="NAME_OR_FILE", help="[default: the encoder's]")
@options.out("results/context-gap")
def context_gap(
    corpus: str | None,
    budgets: Sequence[str],
    encoder: str,
    length_tokenizer: str | None,
    out: Path,
) -> None:
    """Compare top-k, MMR and greedy selection with the optimum of `embedding` against the query.

    The default data are QMSum's specific queries, each with its whole meeting.
    """
    ResultsFolder(out, FILES)
    documents, model = load(corpus) if corpus else _queries(), Encoder.parse(encoder)
    report = api.evaluate(
        documents,
        [_OBJECTIVE, *_ROUGE.values()],
        budget=budgets,
        systems=_systems(model),
        baselines="random",
        encoder=model,
        against="query",
        stemmer="porter",
        length_tokenizer=length_tokenizer or encoder,
        jobs=1,  # Then each meeting is encoded once.
        progress=True,
    )
    proofs = [row.optimum == row.bound for row in report.rows if row.system == _EXACT]
    click.echo(f"{len(documents)} queries; {sum(proofs)} of {len(proofs)} optima are proven.")
    click.echo("Gaps are shares of the best coverage, over all queries.")
    click.echo(f"* marks a ROUGE that differs from {_EXACT}'s, at p < {_SIGNIFICANT} after Holm.")
    click.echo(text_table(_COLUMNS, list(_rows(report)), labels=2))
    report.save(out)


def _queries() -> list[Document]:
    if not (path := find(QMSUM)):
        raise InputError("no data: name a folder in PACKSUM_DATA, or a file with --corpus")
    return load(path, reference_field="specific_query_list", whole_meeting=True)


def _systems(model: Encoder) -> dict[str, Given]:
    """Each fills the budget as far as it can, and none sees a reference."""
    return {
        "top-k": lambda document: {"scores": query_cosines(document, model).tolist()},
        **{f"MMR {each}": MMR(Embeddings(model.vectors), lambda_=each) for each in _LAMBDAS},
        "greedy": f"greedy:{_OBJECTIVE}",
        _EXACT: "embedding-query",
    }


def _rows(report: Report) -> Iterator[list[str]]:
    """The oracle's row has each metric's own optimum."""
    tests = report.comparisons[report.comparisons["p_holm"] < _SIGNIFICANT]
    differing = {
        (each.condition, frozenset((each.system, each.other))) for each in tests.itertuples()
    }
    means = report.summary.set_index(["condition", "system"])["score"].to_dict()
    for budget in dict.fromkeys(each.split()[-1] for each in report.summary["condition"]):
        for system in report.systems:
            key = f"{_OBJECTIVE} {budget}", system
            rows = [row for row in report.rows if (row.condition, row.system) == key]
            gaps = [1 - row.score / row.optimum for row in rows]
            shares = fmean(gap > 0 for gap in gaps), fmean(gaps), max(gaps)
            cells = [f"{fmean(row.length for row in rows):.0f}", f"{means[key]:.4f}"]
            cells += [f"{each:.1%}" for each in shares]
            for condition in (f"{metric} {budget}" for metric in _ROUGE.values()):
                mark = "*" if (condition, frozenset((system, _EXACT))) in differing else " "
                cells.append(f"{100 * means[condition, system]:.2f}{mark}")
            yield [budget, system, *cells]


if __name__ == "__main__":
    run(context_gap)
