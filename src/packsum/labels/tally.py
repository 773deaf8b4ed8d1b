"""What a label file holds, in sums that take no more memory as it grows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from packsum.errors import InputError
from packsum.labels.reading import read_lines


class Slowest(NamedTuple):
    id: str
    seconds: float


@dataclass
class Labels:
    """The counts of a run. Iterating over it reads its lines, as dicts."""

    path: Path | None = None
    documents: int = 0
    proven: int = 0
    unlabelled: int = 0
    """Their best extract is empty, or no extract meets the fill rule."""
    bad: int = 0
    scored: int = 0
    total_score: float = 0.0
    resumed: int = 0
    """Lines that an earlier run had written."""
    seconds: float = field(default=0.0, compare=False)
    slowest: Slowest | None = field(default=None, compare=False)
    """The document that this run took longest to solve."""

    @property
    def mean_score(self) -> float | None:
        return self.total_score / self.scored if self.scored else None

    def add(self, line: Mapping[str, Any]) -> None:
        self.documents += 1
        if "error" in line:
            self.bad += 1
            return
        self.proven += line["status"] != "feasible" and line.get("top_proven", True)
        self.unlabelled += not line["selection"]
        if line["score"] is not None:
            self.scored += 1
            self.total_score += line["score"]

    def time(self, document: str, seconds: float) -> None:
        if self.slowest is None or seconds > self.slowest.seconds:
            self.slowest = Slowest(document, seconds)

    def absorb(self, batch: "Labels") -> None:
        if batch.slowest:
            self.time(*batch.slowest)
        for name in "documents", "proven", "unlabelled", "bad", "scored", "total_score":
            setattr(self, name, getattr(self, name) + getattr(batch, name))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        if self.path is None:
            raise InputError("these lines went to standard output")
        yield from read_lines(self.path)

    def __len__(self) -> int:
        return self.documents

    def __str__(self) -> str:
        good = self.documents - self.bad
        # Rounded down, so that 100% means all.
        share = f" ({10_000 * self.proven // good / 100:g}%)" if good else ""
        parts = [f"{self.documents:,} documents", f"{self.proven:,} proven{share}"]
        parts += [f"{self.unlabelled:,} with no label"] + [f"{self.bad:,} bad"] * (self.bad > 0)
        parts += [] if self.mean_score is None else [f"mean score {self.mean_score:.5f}"]
        parts += [f"{self.resumed:,} from an earlier run"] * (self.resumed > 0)
        if self.slowest:
            parts.append(f"slowest {self.slowest.id!r} in {self.slowest.seconds:.3f} s")
        rate = (self.documents - self.resumed) / self.seconds
        return ", ".join([*parts, f"{rate:,.{1 if rate < 100 else 0}f} documents a second"])
