"""The paper's equations, read plainly. A text is a list of terms. No code of packsum's is used."""

import math
from collections import Counter


def idf_of(topics):
    return lambda word: math.log(len(topics) / max(1, sum(word in topic for topic in topics)))


def pmi_of(documents, window):
    near = Counter()
    for words in documents:
        for i, one in enumerate(words):
            for other in words[i + 1 : i + window]:
                near.update([(one, other), (other, one)])
    total = near.total()

    def alone(word):
        return sum(count for (one, _), count in near.items() if one == word) / total

    def pmi(one, other):
        if one == other:
            return 1
        if not near[one, other]:
            return 0
        joint = near[one, other] / total
        return max(0, math.log2(joint / (alone(one) * alone(other))) / -math.log2(joint))

    return pmi


def dot(one, other, idf):
    return sum(one.count(word) * other.count(word) * idf(word) ** 2 for word in set(one))


def cosine(one, other, idf):
    norms = math.sqrt(dot(one, one, idf) * dot(other, other, idf))
    return dot(one, other, idf) / norms if norms else 0


def centroid(utterance, document, idf, threshold):
    weights = [document.count(word) * idf(word) for word in utterance]
    return sum(weight for weight in weights if weight > threshold)


def corpus(one, other, idf, pmi):
    def toward(source, target):
        mass = sum(map(idf, source))
        matched = sum(idf(w) * max((pmi(w, v) for v in target), default=0) for w in source)
        return matched / mass if mass else 0

    return (toward(one, other) + toward(other, one)) / 2


def mmr(relevance, sim2, lengths, capacity, lambda_, approx_1, approx_2):
    """`sim2(j, others)` compares utterance j with those utterances as one text."""
    fitting = [j for j, length in enumerate(lengths) if 0 < length <= capacity]
    ranked, pool = sorted(fitting, key=lambda j: -relevance[j]), []
    for j in ranked:
        if not approx_2 or sum(lengths[i] for i in pool) < approx_2 * capacity:
            pool.append(j)

    def score(j):
        if approx_1:
            redundancy = max((sim2(j, [i]) for i in ranked[: ranked.index(j)]), default=0)
        else:
            redundancy = sim2(j, summary) if summary else 0
        return lambda_ * relevance[j] - (1 - lambda_) * redundancy

    summary = []
    while True:
        room = capacity - sum(lengths[j] for j in summary)
        left = [j for j in ranked if j not in summary and lengths[j] <= room]
        if not left:
            return tuple(sorted(summary))
        summary.append(max((j for j in left if j in pool), key=score, default=left[0]))
