"""What is found of each line, and of them all."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from packsum.document import Selection
from packsum.problem import Status
from packsum.terminal import printable


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Check(NamedTuple):
    """The verdict on one line of the results."""

    line: int
    """Its number in the file, from 1."""
    id: str | None
    verdict: Verdict
    reason: str
    status: str | None = None
    """What the line says of itself."""
    method: str | None = None
    """The solver, `enumeration` or `table`, if it came to a search."""
    better: Selection | None = None
    """An extract that refutes the line."""
    better_score: float | None = None
    """From the text."""

    def to_dict(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return self._asdict()

    def __str__(self) -> str:
        name = "" if self.id is None else f", document {self.id!r}"
        return printable(f"line {self.line}{name}: {self.verdict}: {self.reason}")


_CLAIMS = {Status.OPTIMAL: "optimal", Status.FEASIBLE: "bounded", Status.INFEASIBLE: "infeasible"}


@dataclass
class Verification:
    """The counts of a run. It prints as a summary, and is true only if it `passed`."""

    lines: int = 0
    """In the file, checked or not. Blank lines and `errors` are not among them."""
    errors: int = 0
    """Lines that stand for a bad record, and claim nothing."""
    documents: int = 0
    """In the input."""
    has_top: bool = False
    skips_digests: bool = False
    confirmed_by_status: Counter[str] = field(default_factory=Counter)
    failures: list[Check] = field(default_factory=list)
    """The refuted and the undecided lines."""

    @property
    def confirmed(self) -> int:
        return self.confirmed_by_status.total()

    @property
    def refuted(self) -> int:
        return sum(each.verdict is Verdict.REFUTED for each in self.failures)

    @property
    def undecided(self) -> int:
        return len(self.failures) - self.refuted

    @property
    def passed(self) -> bool:
        """Whether some lines were checked, and all of those are confirmed."""
        return self.confirmed > 0 and not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def add(self, check: Check) -> None:
        if check.verdict is Verdict.CONFIRMED:
            self.confirmed_by_status[str(check.status)] += 1
        else:
            self.failures.append(check)

    def __str__(self) -> str:
        counts = self.confirmed_by_status
        kinds = ", ".join(
            f"{counts[each]:,} {name}" for each, name in _CLAIMS.items() if counts[each]
        )
        confirmed = f"{self.confirmed:,} confirmed" + f" ({kinds})" * bool(kinds)
        unchecked = {
            "lines outside the sample": self.lines - self.confirmed - len(self.failures),
            "lines for bad records": self.errors,
            "documents with no line": self.documents - self.lines - self.errors,
        }
        notes = [f"{name} ({count:,})" for name, count in unchecked.items() if count > 0]
        notes += ["digests"] * self.skips_digests
        notes += ["whether top misses a runner-up or a tie"] * self.has_top
        summary = f"{confirmed}, {self.refuted:,} refuted, {self.undecided:,} undecided"
        return "; not checked: ".join(filter(None, [summary, ", ".join(notes)]))
