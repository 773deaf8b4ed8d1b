"""The built-in summarizers, by name."""

from dataclasses import dataclass
from random import Random

from packsum.baselines.lead import lead
from packsum.baselines.longest import longest
from packsum.baselines.random import random
from packsum.budget import Budget
from packsum.document import Document, Selection
from packsum.eval.signature import signature
from packsum.eval.transcripts import transcript_of
from packsum.extract import Extract
from packsum.registry import look_up
from packsum.summarizer import Summarizer, Transcript


@dataclass(frozen=True)
class BuiltIn:
    name: str
    summarizer: Summarizer
    trials: int = 1
    """How many runs a report averages."""

    def select(self, transcript: Transcript, document_id: str, seed: int, trial: int) -> Selection:
        # Seeded by id, so that a document's draw does not depend on what else is in the input.
        return self.summarizer(transcript, Random(ascii((seed, trial, document_id))))

    def extract(self, document: Document, budget: Budget, seed: int) -> Extract:
        transcript = transcript_of(document, budget)
        selection = self.select(transcript, document.id, seed, trial=0)
        method = self.name + f"|seed:{seed}" * (self.trials > 1)
        knapsack = transcript.knapsack
        return Extract(
            document,
            selection,
            knapsack.length(selection),
            knapsack.capacity,
            signature(method, document, budget),
        )


SUMMARIZERS = {
    system.name: system
    for system in (
        BuiltIn("random", random, trials=30),
        BuiltIn("longest", longest),
        BuiltIn("lead", lead),
    )
}


def find_summarizer(name: str) -> BuiltIn:
    return look_up(SUMMARIZERS, name, "system")
