"""`packsum score`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from packsum import defaults
from packsum.cli import options
from packsum.document import Document
from packsum.errors import InputError
from packsum.eval.layout import text_table
from packsum.eval.progress import progress_bar
from packsum.readers.sources import read_lines
from packsum.text.sentences import SPLITTER, split_sentences, unmarked

_FILE = click.Path(allow_dash=True, path_type=Path)


@click.command()
@click.option("--summary", required=True, type=_FILE, metavar="FILE", help="A sentence a line.")
@click.option("--reference", "references", required=True, multiple=True, type=_FILE, metavar="FILE")
@click.argument("more_references", nargs=-1, type=_FILE, metavar="[FILE]...")
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    default=defaults.TEXT_METRICS,
    show_default=True,
    metavar="M",
    help="rouge-1 to rouge-4, rouge-su4, rouge-l, rouge-lsum. Repeat it for more.",
)
@click.option("--lines", is_flag=True, help="Each line is a text of its own. Prints their means.")
@click.option("--each", is_flag=True, help="With --lines: print a JSON line for each text.")
@options.scoring
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def score(
    summary: Path,
    references: tuple[Path, ...],
    more_references: tuple[Path, ...],
    metrics: Sequence[str],
    lines: bool,
    each: bool,
    as_json: bool,
    **scoring: str | None,
) -> None:
    """Score a summary against references with ROUGE: recall, precision and F.

    Name several references after one --reference, or repeat it.
    """
    from packsum.eval import text_scores

    rouges = text_scores.rouge_metrics(*metrics, **scoring)
    if lines:
        splits = any(each.kind == "Lsum" or not each.scoring.seams for each in rouges.values())
        pairs = _line_by_line(summary, references + more_references, splits=splits)
    else:
        pairs = _whole_files(summary, references + more_references)
    scores = []
    with progress_bar(None, "scoring", " texts", total=len(pairs)) as advance:
        for text, target in pairs:
            scores.append(text_scores.score_one(text, target.references, rouges, target.error))
            advance(1)
    means, signature = (
        text_scores.mean_scores(scores),
        text_scores.signature_of(rouges, pairs[0][1]),
    )
    if each or as_json:
        for result in scores if each else [means]:
            click.echo(json.dumps({**result, "signature": signature}))
        return
    rows = [[name, *(f"{value:.5f}" for value in mean.values())] for name, mean in means.items()]
    title = f"mean of {len(pairs)}" if lines else ""
    click.echo(f"{text_table([title, 'recall', 'precision', 'F'], rows, labels=1)}\n{signature}")


_Pairs = list[tuple[Sequence[str], Document]]


def _whole_files(summary: Path, references: Sequence[Path]) -> _Pairs:
    def sentences(path: Path) -> tuple[str, ...]:
        return tuple(unmarked(read_lines(path)))

    origin = ", ".join(map(str, references))
    target = Document(summary.name, (), tuple(map(sentences, references)), origin=origin)
    return [(sentences(summary), target)]


def _line_by_line(summary: Path, references: Sequence[Path], *, splits: bool) -> _Pairs:
    """Finding sentences is the slow part, and most metrics need none."""
    split = split_sentences if splits else lambda line: unmarked([line])
    files = [read_lines(path) for path in (summary, *references)]
    # Blank lines at the end are no texts. A blank summary of a reference is one, and scores 0.
    count = max(max((n for n, line in enumerate(f, 1) if line.strip()), default=0) for f in files)
    if not count:
        raise InputError(f"{references[0]}: it has no text")
    for path, lines in zip((summary, *references), files, strict=True):
        if len(lines) < count:
            raise InputError(f"{path}: it has {len(lines)} lines where another file has {count}")
    origin, pairs = ", ".join(map(str, references)), _Pairs()
    for line in range(count):
        text, *targets = (tuple(split(lines[line])) for lines in files)
        place = f"{origin}, line {line + 1}"
        target = Document(str(line + 1), (), tuple(targets), splitter=SPLITTER, origin=place)
        pairs.append((text, target))
    return pairs
