"""The built-in summarizers, by name."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from packsum import defaults
from packsum.baselines.concept import Concept
from packsum.baselines.icsi import icsi
from packsum.baselines.in_order import lead, lexrank, longest, random
from packsum.budget import Budget
from packsum.document import Document, Selection
from packsum.errors import InputError
from packsum.eval.systems import About, Output, Role, System
from packsum.extract import Extract, OracleExtract
from packsum.mmr.system import MMR
from packsum.pipeline.goal import Goal
from packsum.pipeline.lengths import joined_length, knapsack_of, unmet_requirement
from packsum.problem import Status
from packsum.registry import look_up
from packsum.runtime.clock import working_seconds
from packsum.signature import Signature
from packsum.summarizer import CutShort, Summarizer, Transcript
from packsum.text.tokenized import TokenizedDocument

BASELINES = ("random", "longest", "lead")


@dataclass(frozen=True)
class Summarizing(System):
    name: str
    summarizer: Summarizer
    trials: int = 1
    """How many runs a report averages."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """Its part of a signature."""
    seed: int = defaults.SEED
    time_limit: float = defaults.TIME_LIMIT
    reads_query: bool = False

    @property
    def about(self) -> About:
        return About(self.role, reads_query=self.reads_query)

    def __call__(self, text: TokenizedDocument, goal: Goal) -> Output:
        if unmet_requirement(goal.budget, text):
            return Output([()])
        transcript, start = transcript_of(text, goal.budget, self.time_limit), working_seconds()
        trials = [self._select(transcript, text.document, trial) for trial in range(self.trials)]
        cut_short = any(isinstance(trial, CutShort) for trial in trials)
        return Output(
            list(map(tuple, trials)), (working_seconds() - start) / len(trials), cut_short
        )

    def extract(self, text: TokenizedDocument, budget: Budget) -> Extract:
        """That of its first trial."""
        document, transcript = text.document, transcript_of(text, budget)
        capacity, signature = transcript.knapsack.capacity, self._signature(document, budget)
        if unmet := unmet_requirement(budget, text):
            logging.getLogger(__name__).warning("%s: %s", document.id, unmet)
            nothing = None, None, Status.INFEASIBLE, 0.0
            return OracleExtract(document, (), 0, capacity, signature, *nothing)
        selection = self._select(transcript, document, 0)
        if isinstance(selection, CutShort):
            logging.getLogger(__name__).warning(
                "%s: %s stopped before it had proven its extract", document.id, self.name
            )
        length = transcript.knapsack.length(selection)
        joined = joined_length(budget, document, selection, capacity)
        return Extract(
            document, tuple(selection), length, capacity, signature, joined_length=joined
        )

    def _signature(self, document: Document, budget: Budget) -> str:
        settings = {
            **self.settings,
            **({"sim1": "query"} if self.reads_query and document.query else {}),
            **({"seed": self.seed} if self.trials > 1 else {}),
        }
        return str(Signature.of(self.name, settings, document, budget))

    def _select(self, transcript: Transcript, document: Document, trial: int) -> Selection:
        try:
            # Seeded by id, so that a document's draw does not depend on what else is in the input.
            return self.summarizer(transcript, Random(ascii((self.seed, trial, document.id))))
        except InputError as refusal:
            raise document.error(str(refusal)) from None


SUMMARIZERS: dict[str, Summarizing | MMR] = {
    "random": Summarizing("random", random, trials=30),
    "longest": Summarizing("longest", longest),
    "lead": Summarizing("lead", lead),
    "lexrank": Summarizing("lexrank", lexrank),
    "icsi": Summarizing("icsi", icsi),
    "concept": Summarizing("concept", Concept()),
    "mmr": MMR(),
}


def transcript_of(
    text: TokenizedDocument, budget: Budget, time_limit: float = defaults.TIME_LIMIT
) -> Transcript:
    document, knapsack = text.document, knapsack_of(budget, text)
    return Transcript(
        document.utterances, text.words, knapsack, document.language, time_limit, document.query
    )


def summarizer(
    system: str | MMR, seed: int = defaults.SEED, background: Sequence[Document] | None = None
) -> Summarizing:
    """A system ready to run. MMR takes its statistics from the background, if there is one."""
    chosen = system if isinstance(system, MMR) else look_up(SUMMARIZERS, system, "system")
    if isinstance(chosen, Summarizing):
        if background is not None:
            raise InputError(f"a background is for mmr, not for {chosen.name}")
        return replace(chosen, seed=seed)
    from packsum.mmr.statistics import Statistics
    from packsum.mmr.summarizer import MmrSummarizer

    variant = chosen.variant(has_background=bool(background))
    ready = MmrSummarizer(variant, Statistics(background) if background else None, chosen.own)
    # A user's function need not survive pickling.
    return Summarizing(
        "mmr", ready, settings=ready.settings, reads_query=True, is_local=bool(chosen.own)
    )


def built_ins(names: Iterable[str], seed: int = defaults.SEED) -> dict[str, System]:
    return {
        name: replace(
            summarizer(name, seed), role=Role.BASELINE if name in BASELINES else Role.SYSTEM
        )
        for name in names
    }
