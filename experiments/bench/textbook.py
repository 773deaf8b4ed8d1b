"""The oracle as papers describe it, for `auto` to be timed against.

Binary levels, PuLP, CBC's defaults, no reductions. It shares only tokens and budgets with packsum.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from packsum.budget import Budget
from packsum.document import Document
from packsum.oracle.mip.cbc import find_cbc
from packsum.oracle.mip.libraries import importing_pulp
from packsum.text.tokens import count_words, tokenize

with importing_pulp():
    import pulp

Bigram = tuple[str, str]


def textbook_rouge_2(document: Document, budget: str) -> float:
    """The best ROUGE-2 recall, with bigrams that stop at the end of each sentence."""
    references = [_bigrams(reference) for reference in document.references]
    knapsack = Budget.parse(budget).knapsack([count_words(text) for text in document.texts])

    model = pulp.LpProblem("oracle", pulp.LpMaximize)
    x = {j: model.add_variable(f"x{j}", cat=pulp.LpBinary) for j in knapsack.candidates()}
    model += pulp.lpSum(knapsack.lengths[j] * x[j] for j in x) <= knapsack.capacity

    holders: defaultdict[Bigram, list[tuple[int, int]]] = defaultdict(list)
    for j in x:
        for bigram, count in _bigrams([document.utterances[j].text]).items():
            holders[bigram].append((j, count))
    hits = []
    for g, (bigram, held) in enumerate(holders.items()):
        counts = [reference[bigram] for reference in references]
        if max(counts):
            levels = [
                model.add_variable(f"y{g}_{k}", cat=pulp.LpBinary) for k in range(max(counts))
            ]
            model += pulp.lpSum(levels) <= pulp.lpSum(count * x[j] for j, count in held)
            hits += [sum(count > k for count in counts) * y for k, y in enumerate(levels)]
    model += pulp.lpSum(hits)

    solver = pulp.COIN_CMD(path=find_cbc(), msg=False)
    solver.tmpDir = "."  # The benchmark runs this in a scratch folder.
    model.solve(solver)
    found: int = round(pulp.value(model.objective) or 0)
    return found / (sum(reference.total() for reference in references) or 1)


def _bigrams(sentences: Iterable[str]) -> Counter[Bigram]:
    return Counter(pair for sentence in sentences for pair in pairwise(tokenize(sentence)))
