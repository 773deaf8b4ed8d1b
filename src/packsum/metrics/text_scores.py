"""ROUGE of texts against references, with no document behind them, by the plain scorer."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from packsum.budget import Budget
from packsum.document import Document
from packsum.errors import InputError
from packsum.metrics import parse_metric
from packsum.metrics.lcs_matchers import ClippedSentenceMatcher, with_clipping_line
from packsum.metrics.rouge import Rouge
from packsum.metrics.scoring import Scoring
from packsum.registry import refuse_unknown_options
from packsum.signature import Signature, merge_signatures
from packsum.text.cutting import Cut
from packsum.text.sentences import language_code
from packsum.text.separators import sentences_in
from packsum.text.stems import names_a_file
from packsum.text.tokenized import Passage

_SETTINGS = ("preset", "ngrams", "stemmer", "tokenizer", "multi_ref")

Scores = dict[str, dict[str, float]]
"""For each metric, its `r`, `p` and `f`."""


class TextScorer(NamedTuple):
    """All the settings of `score`. A text is a string with a sentence a line."""

    metrics: dict[str, Rouge]
    scoring: Scoring
    language: str
    cut: Cut | None

    @classmethod
    def parse(cls, names: Iterable[str], language: str, cut: Cut | None, **settings: Any) -> Self:
        refuse_unknown_options(settings, _SETTINGS)
        names = list(names)
        if not all(isinstance(name, str) for name in names):
            raise InputError("texts are scored with ROUGE; give a metric's name, such as rouge-2")
        # A file may have changed since the last call.
        parse = _metrics if names_a_file(settings.get("stemmer")) else _remembered_metrics
        return cls(*parse(*names, **settings), language_code(language), cut)

    @property
    def needs_sentences(self) -> bool:
        """Whether a score can depend on where they end."""
        has_lsum = any(metric.kind == "Lsum" for metric in self.metrics.values())
        return has_lsum or not self.scoring.seams or self.cut is not None

    def is_cut_apart(self, metric: Rouge) -> bool:
        """Whether ROUGE-1.5.5 reads more of a text for this metric: see `Cut`."""
        return self.cut is not None and self.cut.in_bytes and metric.kind == "Lsum"

    def score(
        self,
        summary: str,
        references: Sequence[str],
        error: Callable[[str], InputError] = InputError,
    ) -> Scores:
        """`error` can add where the texts came from."""
        texts, cut, scores = [summary, *references], self.cut, {}
        passages = list(map(self._passage, map(cut.start_of, texts) if cut else texts))
        next(iter(self.metrics.values())).check(passages[1:], error)
        for name, metric in self.metrics.items():
            (ours, *theirs), matcher = passages, metric.matcher
            if cut and self.is_cut_apart(metric):
                ours, *theirs = (
                    Passage(with_clipping_line(longer.normalized, short.normalized))
                    for text, short in zip(texts, passages, strict=True)
                    for longer in [self._passage(cut.start_of(text, adds_up=False))]
                )
                matcher = ClippedSentenceMatcher
            r, p, f = metric.overlap(list(map(matcher, theirs)), ours).measures()
            scores[name] = {"r": r[0] / r[1], "p": p[0] / p[1], "f": f[0] / f[1]}
        return scores

    def signature(self, targets: Iterable[Document]) -> str:
        """For a mean over the references of these documents."""
        first, tokenizer = next(iter(self.metrics.values())), self.scoring.tokenizer.name
        is_pooled, cut = self.scoring.multi_ref == "pooled", {"cut": self.cut} if self.cut else {}
        names = ",".join(name if is_pooled else each.name for name, each in self.metrics.items())
        signatures = (
            Signature.of(names, first.settings(each) | cut, each, Budget(None), tokenizer)
            for each in targets
        )
        return " ".join(merge_signatures(signatures))

    def _passage(self, text: str) -> Passage:
        tokens = self.scoring.tokenizer.normalize_checked(sentences_in(text))
        return Passage(self.scoring.stemmer.stemmed(tokens, self.language))


def _metrics(*names: str, **settings: Any) -> tuple[dict[str, Rouge], Scoring]:
    scoring, preset, metrics = Scoring.parse(**settings), settings.get("preset"), {}
    if not names:
        raise InputError("name at least one metric")
    for name in (part.strip().casefold() for each in names for part in each.split("+")):
        if not isinstance(metric := parse_metric(name, scoring), Rouge):
            needed = "a document's links" if metric.counts_links else "a document"
            raise InputError(f"{name} needs {needed}; texts are scored with ROUGE")
        if ":" not in name and str(preset).strip().casefold() == "rouge-score":
            metric = replace(metric, is_recall=False)  # That package picks its reference by F.
        # The measure only matters where it picks the reference.
        metrics[name if scoring.multi_ref == "best" else name.partition(":")[0]] = metric
    return metrics, scoring


_remembered_metrics = functools.lru_cache(64)(_metrics)  # A loop asks for the same each time.
