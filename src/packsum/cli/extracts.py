"""`packsum oracle` and `packsum summarize`, which print an extract of each document."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from packsum import MMR, api, defaults
from packsum.budget import Budget
from packsum.cli import options
from packsum.cli.display import echo
from packsum.document import Utterance
from packsum.errors import InputError
from packsum.extract import Extract, OracleExtract
from packsum.problem import Status
from packsum.terminal import printable


@click.command()
@options.input_options
@options.metric(defaults.METRIC)
@options.budget
@options.solving
@options.method
@click.option(
    "--write-model",
    "models",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save each document's integer program there as an LP file, with a table of what its "
    "variables stand for.",
)
@options.as_json
def oracle(as_json: bool, **settings: Any) -> None:
    """Find and prove the best extract of each document.

    INPUT is a file, a folder, or a corpus: sample, icsi:test, icsi:Bed004,
    icsi-asr:test, ami:test, ami:all.
    """
    for heading, best in api.solve_all(**settings):
        _show(best, f"{heading}: {_verdict(best)}", settings["budget"], as_json=as_json)


@click.command()
@options.input_options
@options.choice("system", "Who selects.", required=True)
@options.budget
@options.limits
@options.seed
@options.embedding
@options.as_json
@click.option("--background", metavar="INPUT", help="mmr: take IDF and PMI from these documents.")
@options.choice("similarity", "mmr: how texts compare.")
@click.option("--lambda", "lambda_", type=float, help="mmr: 1 is all relevance, 0 all novelty.")
@click.option("--approx-1/--no-approx-1", default=None, help="mmr: measure redundancy only once.")
@click.option("--approx-2", type=int, help="mmr: candidates up to so many budgets; 0 for all.")
@click.option("--threshold", type=float, help="mmr: the centroid's least word weight.")
@click.option("--window", type=int, help="mmr: the corpus measure's PMI window, in tokens.")
def summarize(system: str, as_json: bool, **settings: Any) -> None:
    """Summarize each document with a built-in system.

    INPUT is a file, a folder, or a corpus. It needs no references. The options
    of mmr default to what did best on the development meetings.
    """
    name = system.strip().lower()
    mmr = MMR(**{field.name: settings.pop(field.name) for field in fields(MMR)})
    if name != "mmr" and mmr != MMR():
        raise InputError(f"the options of mmr do not apply to {name}")
    for extract in api.summarize_all(system=mmr if name == "mmr" else system, **settings):
        heading = f"{name}: {_verdict(extract)}" if isinstance(extract, OracleExtract) else name
        _show(extract, heading, settings["budget"], as_json=as_json)


def _verdict(best: OracleExtract) -> str:
    if best.status is Status.INFEASIBLE:
        unmet = "the constraints" if best.document.required else "the fill rule"
        return f"infeasible (no extract meets {unmet})"
    if best.status is Status.OPTIMAL:
        return f"{best.score:.5f} (optimal)"
    bound = "no bound" if best.bound is None else f"bound {best.bound:.5f}"
    return f"{best.score:.5f} (feasible, {bound})"


def _show(extract: Extract, heading: str, budget: Budget, *, as_json: bool) -> None:
    if as_json:
        echo(json.dumps(extract.to_dict()))
        return
    document, unit = extract.document, budget.unit_name
    lines = [f"{document.id}: {heading}, {extract.length} of {extract.capacity} {unit}"]
    if extract.joined_length not in (None, extract.length):
        lines[0] += f" ({extract.joined_length} joined)"
    lines += [f"{index:6}  {_spoken(document.utterances[index])}" for index in extract.selection]
    lines += [extract.signature, ""]
    # A transcript's own line breaks and escape codes must not steer the terminal.
    echo("\n".join(map(printable, lines)))


def _spoken(utterance: Utterance) -> str:
    clock = ""
    if utterance.start is not None:
        minutes, seconds = divmod(int(utterance.start), 60)
        clock = f"[{minutes:02}:{seconds:02}] "
    speaker = f"{utterance.speaker}: " if utterance.speaker else ""
    return clock + speaker + " ".join(utterance.text.split())
