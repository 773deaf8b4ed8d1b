"""Seeded random problems, with so few distinct words that clipping, seams and ties abound."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random

import packsum
from packsum.knapsack import Knapsack
from packsum.oracle.solvers import SOLVERS, Solver
from packsum.pipeline.goal import Goal
from packsum.problem import Problem, Solution
from packsum.runtime.deadline import Deadline
from tests import brute_force

MODES = ["text", "utterance", "distinct"]
FILLS = ["full", "none", "60%", "100%"]

BRIEF_GENETIC = SOLVERS["genetic"].tuned(iterations=3000, hypotheses=20)
# Cases that brute force can check are so small that `auto` would never get past subsets.
WITHOUT_SUBSETS = SOLVERS["auto"].tuned(ample_work=0, brief_work=0, opening_work=0)


@dataclass
class Claiming(Solver):
    """A solver that gives the same answer to everything."""

    answer: Solution
    name: str = "claiming"
    exact = True
    is_built_in = True  # So no search confirms its bound.

    def solve(self, problem, deadline, settings):
        return self.answer


class LookingDeadline(Deadline):
    """It passes after so many looks at it or at its shares, whatever the time."""

    def __init__(self, looks):
        super().__init__(60)
        self.looks = looks

    def remaining(self):
        self.looks -= 1
        return 60 * (self.looks >= 0)

    def share(self, fraction):
        return self


def document(texts, *references, name="d"):
    utterances = tuple(map(packsum.Utterance, texts))
    return packsum.Document(name, utterances, tuple(map(tuple, references)))


def task(document, *arguments, **settings):
    goal = Goal.parse(*arguments, **settings)
    return goal.state(goal.tokenize(document))


@dataclass
class Case:
    texts: list
    references: list
    order: int
    mode: str
    capacity: int
    unit: str
    measure: str = "r"
    """Or `f`; or `wp` or `wr`, which use the links."""
    fill: str = "none"
    links: tuple = ()

    @property
    def document(self):
        plain = document(self.texts, *self.references)
        if not self.links:
            return plain
        linked = (
            packsum.Utterance(t, links=n) for t, n in zip(self.texts, self.links, strict=True)
        )
        return replace(plain, utterances=tuple(linked), annotators=2)

    @property
    def budget(self):
        return f"{self.capacity}{self.unit}"

    @property
    def settings(self):
        metric = self.measure if self.links else f"rouge-{self.order}:{self.measure}"
        return {"metric": metric, "budget": self.budget, "ngrams": self.mode, "fill": self.fill}

    def solve(self, **options):
        return packsum.solve(self.document, **{**self.settings, **options})

    def problem(self):
        return task(self.document, **self.settings).problem

    def sentences(self, selection):
        return [self.texts[index] for index in selection]

    def hits(self, selection):
        return brute_force.hits(self.sentences(selection), self.references, self.order, self.mode)

    def recall(self, selection):
        return brute_force.recall(self.sentences(selection), self.references, self.order, self.mode)

    def score(self, selection):
        if self.measure == "r":
            return self.recall(selection)
        if self.measure == "f":
            texts = self.sentences(selection)
            return float(brute_force.f_score(texts, self.references, self.order, self.mode))
        links = sum(self.links[index] for index in selection)
        whole = 2 * len(selection) if self.measure == "wp" else sum(self.links)
        return float(Fraction(links, whole)) if links else 0.0

    @cached_property
    def all_scores(self):
        """The score of every extract that meets the budget and the fill rule."""
        return {
            selection: self.score(selection)
            for selection in brute_force.extracts(self.texts, self.capacity, self.unit)
            if brute_force.is_filled(self.texts, selection, self.capacity, self.unit, self.fill)
        }

    def exact_scores(self, metric, multi_ref="pooled"):
        """The same under any metric or sum, as fractions."""

        def score(part, selection):
            if "*" in part:
                weight, name = part.split("*")
                return Fraction(weight) * score(name, selection)
            if part in ("wp", "wr"):
                whole = 2 * len(selection) if part == "wp" else sum(self.links)
                return Fraction(sum(self.links[j] for j in selection), whole or 1)
            kind, measure = part.removeprefix("rouge-").split(":")
            texts = self.sentences(selection)
            return brute_force.exact_rouge(
                kind, measure, texts, self.references, self.mode, multi_ref
            )

        return {s: sum(score(part, s) for part in metric.split("+")) for s in self.all_scores}

    @cached_property
    def all_hits(self):
        """The hits of every extract within the budget."""
        extracts = brute_force.extracts(self.texts, self.capacity, self.unit)
        return {selection: self.hits(selection) for selection in extracts}


@dataclass
class ConstrainedCase(Case):
    """Its knapsack is given, and takes the place of the budget and the fill rule."""

    knapsack: Knapsack = None

    def task(self, metric, multi_ref="pooled"):
        free = task(self.document, metric, "1u", ngrams=self.mode, multi_ref=multi_ref)
        return free._replace(problem=Problem(self.knapsack, free.problem.objective))

    @cached_property
    def all_scores(self):
        return dict.fromkeys(allowed_by(self.knapsack))


def allowed_by(knapsack):
    rules = knapsack.capacity, knapsack.least, knapsack.full, knapsack.required
    return brute_force.allowed(knapsack.lengths, *rules)


def constrained_knapsack(rng, words, fills=True):
    """With required and excluded utterances, and lengths that may have nothing to do with words."""
    draw = rng.choice(
        [
            lambda count: count,
            lambda _: 1,
            lambda _: rng.randint(1, 6),
            lambda _: rng.choice([1, 2, 50, 900]),
            lambda _: rng.randint(1, 3) * 10**6 + rng.randint(-1, 1),  # Past a library's tolerance.
        ]
    )
    excluded_share = rng.choice([0, 0.2, 0.5])
    lengths = [draw(count) if count and rng.random() >= excluded_share else 0 for count in words]
    pool = [j for j, length in enumerate(lengths) if length or rng.random() < 0.03]
    required = rng.sample(pool, min(len(pool), rng.choice([0, 1, 1, 2, 3])))
    # Some extract just fits, or just fails to.
    held = [length for j, length in enumerate(lengths) if j in required or rng.random() < 0.6]
    capacity = max(1, sum(held) + rng.choice([-1, 0, 0, 1, 10**12 * (rng.random() < 0.3)]))
    rules = [(0, True), (1, False), (capacity * 3 // 5, False), (capacity, False)]
    least, full = rng.choice(rules) if fills and rng.random() < 0.4 else (0, False)
    return Knapsack(tuple(lengths), capacity, least, full, tuple(words), tuple(required))


def constrained_case(seed, mode="text", fills=True, **shape):
    """It has links, so it takes every metric. Some of its words are in no reference."""
    rng, case = Random(f"{seed} constrained"), varied_case(seed, "wp", mode=mode, **shape)
    texts = [rng.choice(["x", "x x", f"{t} x"]) if rng.random() < 0.2 else t for t in case.texts]
    knapsack = constrained_knapsack(rng, [len(text.split()) for text in texts], fills)
    return ConstrainedCase(**{**vars(case), "texts": texts}, knapsack=knapsack)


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


def varied_case(seed, measure, order=2, mode="text", fill=None, **shape):
    """A case for any metric, under the given fill rule or a random one."""
    rng, case = Random(f"{seed} {measure}"), random_case(seed, order, mode, **shape)
    links = ()
    if measure in ("wp", "wr"):
        links = [rng.choice([0, 0, 1, 1, 2, 5]) for _ in case.texts]
        links[rng.randrange(len(links))] += 1
    capacity = case.capacity if rng.random() < 0.85 else 99
    fill = fill or rng.choice(FILLS)
    return replace(case, measure=measure, fill=fill, links=tuple(links), capacity=capacity)


def hard_document():
    """No solver proves this at ROUGE-2 and 700w within seconds."""
    rng = Random(0)

    def sentence(count):
        return " ".join(f"w{rng.randrange(14)}" for _ in range(count))

    texts = [sentence(rng.randint(4, 14)) for _ in range(400)]
    return document(texts, *([sentence(700)] for _ in range(3)), name="hard")


# A Thue-Morse word and its complement collide under any polynomial hash modulo 2^64. Before them
# stand the eight bytes that a digest holds as they are.
COLLIDING = [
    "longword" + "".join("ab"[(n.bit_count() + flip) % 2] for n in range(1024)) for flip in (0, 1)
]
