"""Each command from start to exit, and its API call once warm, on the sample and ten times that."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from packsum import api
from packsum.document import Document
from packsum.experiments.bench.commands import PACKSUM, time_command
from packsum.inputs import load

COLUMNS = ["command", "small s", "large s", "large MB", "API small ms", "API large ms"]
LABELS = 1

_TIMES = 10


def rows(corpus: str | None) -> Iterator[list[str]]:
    """The large input is ten times as long, and so is its reference."""
    document = load(corpus or "sample:kettle")[0]
    with tempfile.TemporaryDirectory(prefix="packsum-") as name:
        small, large = (_uses(document, times, Path(name, str(times))) for times in (1, _TIMES))
        for label, (run, call) in small.items():
            run()  # It compiles, if it must.
            (seconds, _), (more_seconds, megabytes) = run(), large[label][0]()
            calls = [_milliseconds(each) for each in (call, large[label][1])]
            yield [label, f"{seconds:.2f}", f"{more_seconds:.2f}", f"{megabytes:.0f}", *calls]


Use = tuple[Callable[[], tuple[float, float]], Callable[[], object] | None]


def _uses(document: Document, times: int, folder: Path) -> dict[str, Use]:
    def repeated(texts: list[str]) -> list[str]:
        """Every other word differs from copy to copy, as the topics of a long meeting do."""
        return [
            " ".join(word + "x" * copy * (len(word) % 2) for word in text.split())
            for copy in range(times)
            for text in texts
        ]

    folder.mkdir()
    texts, reference = repeated(document.texts), repeated(list(document.references[0]))
    summary, path = texts[:: len(document.texts) // 10 + 1], folder / "in.jsonl"
    path.write_text(json.dumps({"utterances": texts, "references": [reference]}))
    marked = [
        {"text": text, "concepts": text.split(), "length": len(text) // 4 + 1} for text in texts
    ]
    (folder / "marked.jsonl").write_text(json.dumps({"utterances": marked}))
    api.label(path, budget="3u", out=(labels := folder / "labels.jsonl"))
    [with_concepts], tokens = load(folder / "marked.jsonl"), f"{128 * times}t"
    for name, lines in ("summary", summary), ("reference", reference):
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    [own], budget = load(path), f"{100 * times}w"

    def use(words: str, call: Callable[[], object] | None) -> Use:
        return partial(time_command, [*PACKSUM, *words.split()], folder), call

    return {
        "--help": use("--help", None),
        "score": use(
            "score --summary summary --reference reference",
            partial(api.score, summary, [reference]),
        ),
        **{
            f"summarize, {system}": use(
                f"summarize in.jsonl --system {system} --budget {budget}",
                partial(api.summarize, own, system, budget=budget),
            )
            for system in ("lead", "mmr", "concept")
        },
        "oracle": use(f"oracle in.jsonl --budget {budget}", partial(api.solve, own, budget=budget)),
        "label": use("label in.jsonl --budget 3u --out -", partial(api.label, path, budget="3u")),
        "oracle, concepts": use(
            f"oracle marked.jsonl --metric concepts --budget {tokens}",
            partial(api.solve, with_concepts, "concepts", budget=tokens),
        ),
        "verify": use("verify in.jsonl --results labels.jsonl", partial(api.verify, path, labels)),
        "evaluate": use(
            f"evaluate in.jsonl --budget {budget} --no-cache --out report",
            partial(api.evaluate, own, budget=budget, cache=False),
        ),
    }


def _milliseconds(call: Callable[[], object] | None) -> str:
    if call is None:
        return ""
    call()
    start = time.perf_counter()
    call()
    return f"{1000 * (time.perf_counter() - start):.1f}"
