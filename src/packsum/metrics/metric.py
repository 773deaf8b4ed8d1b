"""What the oracle and the harness need of a metric."""

from fractions import Fraction
from typing import Protocol

from packsum.budget import Fill
from packsum.document import Document, Selection
from packsum.metrics.scoring import Scoring
from packsum.oracle.objectives.capabilities import Scaled
from packsum.text.tokenized import Passage, TokenizedDocument


class Scorer(Protocol):
    """A metric, set up for one document."""

    def score(self, selection: Selection) -> Fraction:
        """From the text, with no use of the objective: this is the check on every solver."""

    def score_text(self, summary: Passage) -> Fraction:
        """For text that is not made of the document's utterances."""

    def objective(self) -> Scaled:
        """The same score, as the solvers take it."""


class Metric(Protocol):
    @property
    def name(self) -> str:
        """As the command line spells it, with its measure."""

    @property
    def scoring(self) -> Scoring: ...

    @property
    def heading(self) -> str:
        """Its name in full, such as `ROUGE-2 recall, pooled`."""

    @property
    def is_recall(self) -> bool: ...

    @property
    def fill(self) -> Fill:
        """The fill rule that applies unless another is asked for."""

    @property
    def counts_links(self) -> bool:
        """Whether it reads the utterances' links."""

    @property
    def scores_text(self) -> bool:
        """Or else it can score nothing but extracts."""

    def settings(self, document: Document) -> dict[str, object]:
        """Its own part of a signature."""

    def content(self, text: TokenizedDocument) -> list[str]:
        """All that its scores depend on, beside the signature, the texts and the references.

        No stored answer is used again once this has changed.
        """

    def scorer(self, text: TokenizedDocument) -> Scorer:
        """Raises `InputError` if it cannot score this document."""
