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
    if unit == "b":
        return len("".join(sentences).encode())
    return len(sentences) if unit == "u" else len(" ".join(sentences).split())


def extracts(texts, capacity, unit):
    """Every selection of utterances with words that fits."""
    spoken = [index for index, text in enumerate(texts) if text.split()]
    for size in range(len(spoken) + 1):
        for selection in combinations(spoken, size):
            if length([texts[index] for index in selection], unit) <= capacity:
                yield selection


def allowed(lengths, capacity, least, full, required):
    """Every selection that meets a budget in any unit. The length 0 excludes an utterance."""
    selectable = [index for index, size in enumerate(lengths) if size]
    for count in range(len(selectable) + 1):
        for selection in combinations(selectable, count):
            used = sum(lengths[j] for j in selection)
            if least <= used <= capacity and all(j in selection for j in required):
                left = [lengths[j] for j in selectable if j not in selection]
                if not full or all(used + size > capacity for size in left):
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


def lcs_places(reference, summary):
    """The places in the reference of the LCS that the ROUGE tools pick, from the whole table."""
    table = [[0] * (len(summary) + 1) for _ in range(len(reference) + 1)]
    for i, theirs in enumerate(reference, 1):
        for j, ours in enumerate(summary, 1):
            matched = table[i - 1][j - 1] + (theirs == ours)
            table[i][j] = max(matched, table[i - 1][j], table[i][j - 1])
    i, j, places = len(reference), len(summary), set()
    while i and j:
        if reference[i - 1] == summary[j - 1]:
            i, j = i - 1, j - 1
            places.add(i)
        elif table[i - 1][j] >= table[i][j - 1]:
            i -= 1
        else:
            j -= 1
    return places


def overlap(kind, sentences, reference, mode):
    """Hits, the reference's units and the summary's, for any kind of ROUGE."""
    ours, theirs = " ".join(sentences).split(), " ".join(reference).split()
    if kind == "l":
        return len(lcs_places(theirs, ours)), len(theirs), len(ours)
    if kind == "lsum":
        found = Counter()
        for words in map(str.split, reference):
            places = set().union(*(lcs_places(words, each.split()) for each in sentences))
            found.update(words[place] for place in places)
        return (found & Counter(ours)).total(), len(theirs), len(ours)
    if kind == "su4":
        ours, theirs = (
            Counter([*w[:-1], *((a, b) for i, a in enumerate(w) for b in w[i + 1 : i + 6])])
            for w in (ours, theirs)
        )
    else:
        ours, theirs = (grams(text, int(kind), mode) for text in (sentences, reference))
    return (ours & theirs).total(), theirs.total(), ours.total()


def exact_rouge(kind, measure, sentences, references, mode="text", multi_ref="pooled"):
    counts = [overlap(kind, sentences, reference, mode) for reference in references]
    if multi_ref == "pooled":
        counts = [tuple(map(sum, zip(*counts, strict=True)))]
    return max(
        (Fraction(h, r) if measure == "r" else Fraction(2 * h, r + s)) if h else Fraction(0)
        for h, r, s in counts
    )


def rouge(*arguments, **settings):
    return float(exact_rouge(*arguments, **settings))


def ranking(scores, texts, required=()):
    """Every extract that is not padded, best first. The empty one counts only if no other does.

    If the `required` alone are an extract, any other must be better.
    """
    unpadded = [
        selection
        for selection, score in scores.items()
        if all(scores.get(tuple(i for i in selection if i != j), -1) < score for j in selection)
        and (not required or selection == required or score > scores.get(required, -1))
    ]

    def order(selection):
        return -scores[selection], length([texts[j] for j in selection], "w"), selection

    return sorted([each for each in unpadded if each] or unpadded, key=order)
