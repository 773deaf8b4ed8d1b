"""A metric as the page explains it: each part of a sum, with its score, counts and marks."""

from collections.abc import Callable
from decimal import Decimal

from packsum.document import Selection
from packsum.eval.report.captions import name_of
from packsum.eval.report.page.listing import Scale
from packsum.eval.report.page.marks import Marker, letters_of_a_term
from packsum.eval.report.page.reach import Reach
from packsum.eval.report.page.reading import Json
from packsum.metrics.metric import Metric
from packsum.metrics.rouge import Rouge
from packsum.text.tokenized import Passage, TokenizedDocument

Explain = Callable[[Selection, Passage], Json]
"""Takes an output as utterances, if it is an extract, and as terms."""


def described(weight: Decimal, part: Metric) -> Json:
    about = {"name": name_of(part, ""), "weight": f"{weight.normalize():f}"}
    if not isinstance(part, Rouge):
        links = "It counts links, which stand beside each utterance below."
        return {**about, "about": links if part.counts_links else "It scores the selection."}
    return {
        **about,
        "kind": part.kind,
        "order": part.order or 1,
        "width": letters_of_a_term(part),
        "isRecall": part.is_recall,
        "ngrams": part.scoring.ngrams,
    }


def explainer(
    part: Metric, text: TokenizedDocument, reach_of: Callable[[int, str], Reach], scale: Scale
) -> Explain:
    if not isinstance(part, Rouge):
        scorer = part.scorer(text)
        return lambda selection, _: {"score": scale.text(float(scorer.score(selection)))}
    markers = [Marker(part, reference, reach_of) for reference in text.references]
    matchers = [marker.matcher for marker in markers]

    def explain(_: Selection, summary: Passage) -> Json:
        overlap = part.overlap(matchers, summary)
        explained: Json = {
            "score": scale.text(float(part.measure(overlap))),
            "counts": overlap,
            "marks": [marker.marks(summary) for marker in markers],
        }
        if len(matchers) > 1 and part.scoring.multi_ref == "best":
            each = [matcher.overlap(summary) for matcher in matchers]
            explained["best"] = each.index(overlap)
            explained["scores"] = [scale.text(float(part.measure(own))) for own in each]
        return explained

    return explain
