"""The text of each gram of a coverage, in which grams are mere numbers."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from packsum.metrics.metric import Metric
from packsum.metrics.rouge import Rouge
from packsum.metrics.sums import parts_of
from packsum.oracle.objectives.capabilities import is_stated
from packsum.oracle.objectives.coverage import Coverage
from packsum.oracle.objectives.terms import ratio_of
from packsum.text.tokenized import TokenizedDocument

Holders = tuple[int, ...]


def holders_of(coverage: Coverage) -> list[Holders]:
    """For each gram, the utterances that hold it."""
    holders: list[list[int]] = [[] for _ in coverage.level_start[1:]]
    owners = np.arange(len(coverage.gain)).repeat(np.diff(coverage.hold_start))
    for j, gram in zip(owners.tolist(), coverage.hold_gram.tolist(), strict=True):
        holders[gram].append(j)
    return list(map(tuple, holders))


def gram_names(text: TokenizedDocument, metric: Metric, coverage: Coverage) -> list[str]:
    """A name is empty where the metric has none to give.

    The coverage of a sum has its parts' grams in runs, which are known by who holds them.
    """
    holders, names, runs = holders_of(coverage), list[str](), []
    for part in parts_of(metric):
        if is_stated(objective := part.scorer(text).objective().objective):
            own = holders_of(numerator := ratio_of(objective).numerator)
            runs.append((own, np.diff(numerator.level_start), _names(text, part, own)))
    sizes = np.diff(coverage.level_start)
    while len(names) < len(holders):
        for place, (own, own_sizes, own_names) in enumerate(runs):
            cut = slice(len(names), len(names) + len(own))
            if own == holders[cut] and np.array_equal(own_sizes, sizes[cut]):
                names += own_names
                del runs[place]
                break
        else:
            names += [""] * (len(holders) - len(names))
    return names


def concept_names(text: TokenizedDocument, holders: list[Holders]) -> list[str]:
    """Concepts that just the same utterances hold cannot be told apart, and are named together."""
    held, named = defaultdict(list), defaultdict(list)
    for j, utterance in enumerate(text.document.utterances):
        for concept in dict.fromkeys(utterance.concepts or ()):
            held[concept].append(j)
    for concept, own in held.items():
        named[tuple(own)].append(str(concept))
    return [" or ".join(named[each]) for each in holders]


def _names(text: TokenizedDocument, metric: Metric, holders: list[Holders]) -> list[str]:
    names: list[str] = []
    if metric.name == "concepts":
        names = concept_names(text, holders)
    elif isinstance(metric, Rouge) and metric.order:
        names = _ngrams(text, metric.order, across=metric.scoring.seams)
    elif isinstance(metric, Rouge) and metric.kind == "Lsum":
        names = list(_positions(text))
    return names if len(names) == len(holders) else [""] * len(holders)


def _ngrams(text: TokenizedDocument, order: int, *, across: bool) -> list[str]:
    """In order of first appearance in the references, as `number_grams` has them.

    Those that can reach across several seams are sorted by their tokens' numbers, as in `Grams`.
    """
    lines = chain(*([each.terms] if across else each.sentences() for each in text.references))
    grams = (line[at : at + order] for line in lines for at in range(len(line) - order + 1))
    listed = list(dict.fromkeys(map(tuple, grams)))
    if across and order > 2:
        terms = dict.fromkeys(chain(*(each.terms for each in text.references)))
        number = {term: place for place, term in enumerate(terms)}
        listed.sort(key=lambda gram: [number[term] for term in gram])
    return [b" ".join(gram).decode(errors="replace") for gram in listed]


def _positions(text: TokenizedDocument) -> Iterator[str]:
    """By term and then by reference, each word just before its positions, as in `lsum_coverage`."""
    places: dict[bytes, dict[int, list[int]]] = {}
    for number, reference in enumerate(text.references):
        for at, term in enumerate(reference.terms):
            places.setdefault(term, {}).setdefault(number, []).append(at)
    for term, by_reference in places.items():
        for number, positions in by_reference.items():
            yield (word := term.decode(errors="replace"))
            yield from (f"{word} (token {at} of reference {number})" for at in positions)
