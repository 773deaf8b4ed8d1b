"""Seeded random problems, with so few distinct words that clipping, seams and ties abound."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

import packsum
from packsum.eval.metrics import parse_metric
from packsum.eval.transcripts import transcript_of
from packsum.problem import Problem
from tests import brute_force

MODES = ["text", "utterance", "distinct"]


def document(texts, *references, name="d"):
    utterances = tuple(map(packsum.Utterance, texts))
    return packsum.Document(name, utterances, tuple(map(tuple, references)))


@dataclass
class Case:
    texts: list
    references: list
    order: int
    mode: str
    capacity: int
    unit: str

    @property
    def document(self):
        return document(self.texts, *self.references)

    @property
    def budget(self):
        return f"{self.capacity}{self.unit}"

    def solve(self, **options):
        metric = f"rouge-{self.order}"
        return packsum.solve(self.document, metric, budget=self.budget, ngrams=self.mode, **options)

    def problem(self):
        objective = parse_metric(f"rouge-{self.order}", self.mode).judge(self.document).objective()
        budget = packsum.Budget.parse(self.budget)
        return Problem(transcript_of(self.document, budget).knapsack, objective)

    def sentences(self, selection):
        return [self.texts[index] for index in selection]

    def hits(self, selection):
        return brute_force.hits(self.sentences(selection), self.references, self.order, self.mode)

    def recall(self, selection):
        return brute_force.recall(self.sentences(selection), self.references, self.order, self.mode)

    @cached_property
    def all_hits(self):
        """The hits of every extract within the budget."""
        extracts = brute_force.extracts(self.texts, self.capacity, self.unit)
        return {selection: self.hits(selection) for selection in extracts}


def random_case(seed, order=2, mode="text", size=9, words=(2, 3, 4, 6), longest=5):
    rng = Random(f"{seed} {order} {mode}")
    vocabulary = [f"w{number}" for number in range(rng.choice(words))]

    def sentence(count):
        return " ".join(rng.choices(vocabulary, k=count))

    counts = [0, 1, 1, 1, *range(2, longest + 1)]
    texts = [sentence(rng.choice(counts)) for _ in range(rng.randint(size // 2, size) - 1)]
    texts.insert(rng.randint(0, len(texts)), sentence(2))
    references = [
        [sentence(rng.randint(1, longest + 1)) for _ in range(rng.randint(1, size // 3))]
        for _ in range(rng.randint(1, 3))
    ]
    unit = rng.choice("wwu")
    capacity = rng.randint(1, max(2, brute_force.length(texts, unit) * 3 // 4))
    return Case(texts, references, order, mode, capacity, unit)


def hard_document():
    """No solver proves this at ROUGE-2 and 700w within seconds."""
    rng = Random(0)

    def sentence(count):
        return " ".join(f"w{rng.randrange(14)}" for _ in range(count))

    texts = [sentence(rng.randint(4, 14)) for _ in range(400)]
    return document(texts, *([sentence(700)] for _ in range(3)), name="hard")
