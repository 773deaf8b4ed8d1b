"""What `summarize` and `solve` return."""

from dataclasses import dataclass, field

from packsum.document import Document, Selection
from packsum.problem import ModelSize, Reason, Status


@dataclass(frozen=True)
class Extract:
    """Some utterances of a document. `length` and `capacity` are in the budget's unit."""

    document: Document
    selection: Selection
    length: int
    capacity: int
    signature: str
    joined_length: int | None = field(default=None, kw_only=True)
    """The tokens of `text`, where a tokenizer counts the budget. `length` is a sum of counts."""

    @property
    def text(self) -> str:
        """The selected utterances, one a line."""
        return "\n".join(self.document.sentences(self.selection))

    def to_dict(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return {
            "id": self.document.id,
            "selection": list(self.selection),
            "length": self.length,
            **({} if self.joined_length is None else {"joined_length": self.joined_length}),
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
    reason: Reason | None = None
    """Why it was cut short."""
    model: ModelSize | None = None
    """The size of the integer program, if a library solved one."""
    trace: tuple[tuple[int, float], ...] = field(default=(), repr=False)
    """For `genetic`, the best score after so many iterations."""
    top: tuple[tuple[Selection, float], ...] = field(default=(), repr=False, compare=False)
    """For `label --top`, this extract and its runners-up, with their scores."""
    top_proven: bool = field(default=False, repr=False, compare=False)
    top_capped: bool = field(default=False, repr=False, compare=False)

    @property
    def cut_short(self) -> bool:
        """Whether an exact solver stopped before its proof, or a heuristic before its end."""
        return self.reason is not None

    def to_dict(self) -> dict[str, object]:
        proof = {"score": self.score, "bound": self.bound, "status": self.status.value}
        return {**super().to_dict(), **proof, "seconds": round(self.seconds, 4)}
