"""Small documents for users' own metrics, and their optima by a brute force of its own."""

import zlib
from fractions import Fraction
from itertools import combinations

import numpy as np

from packsum import Document, Utterance


def random_document(rng, name="d", size=None):
    def text():
        return " ".join(rng.choices("abcdefghijkl", k=rng.randint(1, 4)))

    utterances = [
        Utterance(text(), concepts=tuple(rng.choices("pqrstuv", k=rng.randint(0, 3))))
        for _ in range(size or rng.randint(2, 7))
    ]
    weights = {each: rng.choice([0, 2, 0.1, rng.random()]) for each in "pqrs"} | {"unheld": 0.3}
    references = [[text(), text()], [text()]]
    return Document(name, utterances, references, query=text(), concept_weights=weights)


def encode(texts):
    """Each word has a fixed random vector, with some negative numbers."""

    def vector(word):
        return np.random.default_rng(zlib.crc32(word.encode())).random(5) - 0.25

    return np.array([sum(map(vector, text.split()), np.zeros(5)) for text in texts], np.float32)


def as_printed(number):
    return Fraction(repr(float(number)))


def fitting(document, words):
    sizes = [len(text.split()) for text in document.texts]
    subsets = (each for k in range(len(sizes) + 1) for each in combinations(range(len(sizes)), k))
    return [each for each in subsets if sum(sizes[j] for j in each) <= words]


def concept_score(document, selection):
    weights = {each: 1 for utterance in document.utterances for each in utterance.concepts}
    weights |= document.concept_weights
    covered = {each for j in selection for each in document.utterances[j].concepts}
    return sum(as_printed(weights[c]) for c in covered) / sum(map(as_printed, weights.values()))


def facility_score(rows, weights, selection):
    best = [max((as_printed(row[j]) for j in selection), default=0) for row in rows]
    weights = list(map(as_printed, weights))
    return sum(w * b for w, b in zip(weights, best, strict=True)) / sum(weights)
