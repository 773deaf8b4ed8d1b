"""The concept ILP of Gillick and Favre (2009), known as ICSI, solved exactly.

    maximize    the sum of weight(c) over the concepts c that some selected utterance holds
    subject to  the budget

A concept is a stemmed bigram that is not all stop words. They weigh it by the documents of a
cluster that hold it. Here there is one document, so its utterances take their place.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from random import Random

from packsum.document import Document, Selection, Utterance
from packsum.errors import InputError
from packsum.metrics.scoring import Scoring
from packsum.oracle.solvers import SOLVERS
from packsum.problem import Problem, Status
from packsum.summarizer import CutShort, Transcript
from packsum.text.tokenized import TokenizedDocument

_LEAST_WEIGHT = 3
_STOP_WORDS = {
    "en": frozenset(
        b"""a an the this that these those some any each every all both no other such
        i me my we us our you your he him his she her it its they them their who whom whose which
        what am is are was were be been being have has had having do does did can could will would
        shall should may might must of in on at to for from by with about as into over under after
        before between through during up down out off and or but nor so if because while than then
        when where why how there here not also just only very too more most
        s t d m n ll re ve don doesn didn isn aren wasn weren""".split()
    )
}


def icsi(transcript: Transcript, rng: Random) -> Selection:
    from packsum.oracle.objectives.coverage import Coverage  # These load numba.
    from packsum.oracle.optimize import optimize
    from packsum.runtime import interrupts
    from packsum.runtime.deadline import Deadline

    knapsack = transcript.knapsack.without_fill_rule()
    held = bigram_concepts(transcript.utterances, transcript.language)
    counts, candidates = Counter(chain.from_iterable(held)), knapsack.candidates()
    # A short text repeats little. Rarer concepts count where the others leave nothing to choose.
    for least in range(_LEAST_WEIGHT, 0, -1):
        weights = {concept: [count] for concept, count in counts.items() if count >= least}
        holders = [j for j in candidates if not weights.keys().isdisjoint(held[j])]
        if knapsack.length(holders) > knapsack.capacity:
            break
    with interrupts.held_back():
        problem = Problem(knapsack, Coverage.of_concepts(held, weights))
        best = optimize(problem, SOLVERS["auto"], Deadline(transcript.time_limit))
    selection = knapsack.pack(dict.fromkeys([*best.selection, *candidates]))
    return selection if best.status is Status.OPTIMAL else CutShort(selection)


def bigram_concepts(utterances: Sequence[Utterance], language: str) -> list[list[Hashable]]:
    """Each utterance's, once each, in an order that no hash seed changes."""
    document = Document("", tuple(utterances), language=language)
    text = TokenizedDocument(document, stemmer=Scoring.parse(stemmer="snowball").stemmer)
    stems = tokens = text.tokens
    with suppress(InputError):  # Snowball does not know every language.
        stems = text.terms
    stop_words, held = _STOP_WORDS.get(language, frozenset()), list[list[Hashable]]()
    for line, stemmed_line in zip(tokens.split(b"\n"), stems.split(b"\n"), strict=True):
        pairs = zip(pairwise(line.split()), pairwise(stemmed_line.split()), strict=True)
        concepts = (concept for words, concept in pairs if not stop_words.issuperset(words))
        held.append(list(dict.fromkeys(concepts)))
    return held
