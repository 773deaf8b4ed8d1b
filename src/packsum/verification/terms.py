"""A metric on one document as sums of ratios, each with its program."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from packsum.document import Selection
from packsum.knapsack import Knapsack
from packsum.metrics.concepts import ConceptCoverage
from packsum.metrics.embedding import Embedding
from packsum.metrics.facility import OwnTargets, Targets
from packsum.metrics.gram_matchers import ngrams, skip_bigrams
from packsum.metrics.lcs_matchers import SentenceMatcher
from packsum.metrics.metric import Metric
from packsum.metrics.rouge import Rouge
from packsum.metrics.sums import weighted_parts
from packsum.oracle.mip.program import Form, Program
from packsum.oracle.mip.ratio_sums import Linear, Term, term_of
from packsum.oracle.mip.target_hits import assignment_term
from packsum.oracle.mip.token_hits import Seams, Tokens, add_grams, add_lcs, add_union_lcs
from packsum.oracle.objectives.capabilities import is_stated
from packsum.text.tokenized import Passage, TokenizedDocument

_SU4_REACH = 5
_MOST_SIMILARITIES = 500_000  # Each takes a variable, so their program would be too large.


def sums_of(
    metric: Metric, text: TokenizedDocument, knapsack: Knapsack
) -> Iterator[Sequence[Term]] | None:
    """Sums of which the score is the highest: one for each choice of best references.

    None if no program states some part of the metric.
    """
    choices = []
    for weight, part in weighted_parts(metric):
        if isinstance(part, Rouge):
            is_pooled = part.scoring.multi_ref == "pooled"
            groups = [text.references] if is_pooled else [[each] for each in text.references]
            terms = [_rouge_term(part, text, references) for references in groups]
        elif isinstance(part, ConceptCoverage):
            terms = [_concept_term(part, text)]
        elif isinstance(part, Embedding | OwnTargets):
            scorer = part.scorer(text)
            alternatives = [scorer] if isinstance(scorer, Targets) else scorer.alternatives
            if any(each.similarities.size > _MOST_SIMILARITIES for each in alternatives):
                return None
            terms = list(map(_facility_term, alternatives))
        elif is_stated((scaled := part.scorer(text).objective()).objective):
            terms = [term_of(scaled, knapsack)]
        else:
            return None
        choices.append([term._replace(weight=term.weight * Fraction(weight)) for term in terms])
    return product(*choices)


def _concept_term(metric: ConceptCoverage, text: TokenizedDocument) -> Term:
    """A concept is a target that each of its holders serves in full."""
    scorer = metric.scorer(text)
    targets: list[dict[int, Fraction]] = [{} for _ in scorer.weights]
    for j, concepts in enumerate(scorer.held):
        for concept in concepts:
            if weight := scorer.weights[concept]:
                targets[concept][j] = Fraction(weight, scorer.whole)
    return assignment_term(targets, len(scorer.held))


def _facility_term(scorer: Targets) -> Term:
    """As in the scorer, a number is the decimal that `repr` prints."""
    weights = [Fraction(repr(each)) for each in scorer.weights.tolist()]
    whole = sum(weights)
    targets = [
        {j: weight * Fraction(repr(each)) / whole for j, each in enumerate(row.tolist()) if each}
        for weight, row in zip(weights, scorer.similarities, strict=True)
        if weight
    ]
    return assignment_term(targets, scorer.similarities.shape[1])


def _rouge_term(rouge: Rouge, text: TokenizedDocument, references: list[Passage]) -> Term:
    """Recall is hits / units in the references, and F is 2 hits / (those + the extract's)."""
    matchers = list(map(rouge.matcher, references))
    utterances = [text.extract((j,)) for j in range(len(text.document.utterances))]
    theirs = max(1, sum(each.units for each in matchers))

    def hits(selection: Selection) -> int:
        return sum(each.overlap(text.extract(selection)).hits for each in matchers)

    add_hits = partial(_add_hits, rouge, references, utterances)
    if rouge.is_recall:
        return Term(Fraction(1), hits, add_hits, Linear([0] * len(utterances), theirs))
    # A text of t tokens has per_token * t - short units, or more if it is shorter than a gram.
    per_token, short = (6, 16) if rouge.kind == "SU4" else (1, (rouge.order or 1) - 1)
    sizes = [per_token * len(each.terms) for each in utterances]
    if not rouge.scoring.seams:
        sizes, short = [max(0, size - short) for size in sizes], 0
    count = len(references)
    denominator = Linear([count * size for size in sizes], theirs - count * short)
    return Term(Fraction(2), hits, add_hits, denominator, least=theirs)


def _add_hits(
    rouge: Rouge, references: list[Passage], utterances: list[Passage], program: Program
) -> Form:
    tokens = [tuple(each.terms) for each in utterances]
    if rouge.kind == "L":
        return [hit for each in references for hit in add_lcs(program, tuple(each.terms), tokens)]
    if rouge.kind == "Lsum":
        return [
            hit
            for each in references
            for hit in add_union_lcs(
                program, tuple(each.terms), tokens, _places_hit(program, each, utterances)
            )
        ]
    grams: Callable[[Passage], Collection[Hashable]] = skip_bigrams
    if order := rouge.order:
        grams = partial(ngrams, order, rouge.scoring.ngrams)
        seams = _ngram_seams(order, references) if rouge.scoring.seams and order > 1 else None
    else:
        seams = _skip_seams(references)
    counts = [Counter(grams(each)) for each in references]
    return add_grams(program, counts, list(map(grams, utterances)), tokens, seams)


def _places_hit(program: Program, reference: Passage, utterances: list[Passage]) -> list[list[int]]:
    """A sentence at a time, so that the scorer does not yet limit hits to the tokens there are."""
    places: list[list[int]] = [[] for _ in utterances]
    offset = 0
    for line in reference.normalized.split(b"\n"):
        matcher = SentenceMatcher(Passage(line))
        for j in program.choices:
            program.check_time(j)
            places[j] += [offset + place for place in matcher.hit_places(utterances[j])]
        offset += matcher.units
    return places


def _ngram_seams(order: int, references: list[Passage]) -> Seams:
    """A tail is the longest end of a text with which an n-gram of the references starts."""
    starts = {
        tuple(each.terms[at : at + size])
        for each in references
        for at in range(len(each.terms) - order + 1)
        for size in range(1, order)
    }

    def tail(tokens: Tokens) -> Tokens:
        return next((tokens[-k:] for k in range(order - 1, 0, -1) if tokens[-k:] in starts), ())

    def crossing(before: Tokens, tokens: Tokens) -> list[Hashable]:
        both = before + tokens[: order - 1]
        return [both[at : at + order] for at in range(len(both) - order + 1)]

    return Seams(tail, crossing, order - 1)


def _skip_seams(references: list[Passage]) -> Seams:
    """A tail is the last five tokens, with blanks for those that the references lack."""
    known = {term for each in references for term in each.terms}

    def tail(tokens: Tokens) -> Tokens:
        last = tuple(token if token in known else b"" for token in tokens[-_SU4_REACH:])
        return next((last[at:] for at, token in enumerate(last) if token), ())

    def crossing(before: Tokens, tokens: Tokens) -> list[Hashable]:
        """A text's last unigram counts only once something follows it."""
        back = enumerate(reversed(before))
        return [before[-1], *((a, b) for gap, a in back if a for b in tokens[: _SU4_REACH - gap])]

    return Seams(tail, crossing, _SU4_REACH)
