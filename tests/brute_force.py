"""Scores and extracts from the text alone. Nothing here uses packsum's own code."""

from collections import Counter
from fractions import Fraction
from itertools import combinations


def grams(sentences, order, mode):
    runs = [" ".join(sentences)] if mode == "text" else sentences
    found = Counter()
    for run in runs:
        words = run.split()
        found.update(tuple(words[i : i + order]) for i in range(len(words) - order + 1))
    return Counter(set(found)) if mode == "distinct" else found


def hits(sentences, references, order, mode):
    ours = grams(sentences, order, mode)
    return sum((ours & grams(reference, order, mode)).total() for reference in references)


def recall(sentences, references, order, mode):
    total = sum(grams(reference, order, mode).total() for reference in references)
    return hits(sentences, references, order, mode) / total if total else 0.0


def length(sentences, unit):
    return len(sentences) if unit == "u" else len(" ".join(sentences).split())


def extracts(texts, capacity, unit):
    """Every selection of utterances with words that fits."""
    spoken = [index for index, text in enumerate(texts) if text.split()]
    for size in range(len(spoken) + 1):
        for selection in combinations(spoken, size):
            if length([texts[index] for index in selection], unit) <= capacity:
                yield selection


def f_score(sentences, references, order, mode):
    found = hits(sentences, references, order, mode)
    if not found:
        return Fraction(0)
    r = Fraction(found, sum(grams(reference, order, mode).total() for reference in references))
    p = Fraction(found, len(references) * grams(sentences, order, mode).total())
    return 2 * p * r / (p + r)


def is_filled(texts, selection, capacity, unit, fill):
    used = length([texts[index] for index in selection], unit)
    if fill == "full":
        others = [text for index, text in enumerate(texts) if text and index not in selection]
        return all(used + length([text], unit) > capacity for text in others)
    return fill == "none" or 100 * used >= int(fill.removesuffix("%")) * capacity
