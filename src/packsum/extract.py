"""What `summarize` and `solve` return."""

from dataclasses import dataclass, field

from packsum.document import Document, Selection
from packsum.problem import ModelSize, Status


@dataclass(frozen=True)
class Extract:
    """Some utterances of a document. `length` and `capacity` are in the budget's unit."""

    document: Document
    selection: Selection
    length: int
    capacity: int
    signature: str

    @property
    def text(self) -> str:
        """The selected utterances, one a line."""
        return "\n".join(self.document.sentences(self.selection))

    def to_dict(self) -> dict[str, object]:
        return {
            "id": self.document.id,
            "selection": list(self.selection),
            "length": self.length,
            "capacity": self.capacity,
            "signature": self.signature,
        }


@dataclass(frozen=True)
class OracleExtract(Extract):
    """The best extract found, and a `bound` that no extract passes. `optimal` if they are equal.

    A heuristic solver has no bound. An `infeasible` answer has neither a score nor a bound.
    """

    score: float | None
    bound: float | None
    status: Status
    seconds: float
    cut_short: bool
    """An exact solver stopped before its proof, or a heuristic before its end."""
    model: ModelSize | None = None
    """The size of the integer program, if a library solved one."""
    trace: tuple[tuple[int, float], ...] = field(default=(), repr=False)
    """For `genetic`, the best score after so many iterations."""

    def to_dict(self) -> dict[str, object]:
        proof = {"score": self.score, "bound": self.bound, "status": self.status.value}
        return {**super().to_dict(), **proof, "seconds": round(self.seconds, 4)}
