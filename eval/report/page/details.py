"""One document in full: its text, its references, and every output with its marks."""

import copy
from collections.abc import Hashable
from functools import cache, partial

from packsum.document import Selection, Utterance
from packsum.eval.report.page.copying import Copying
from packsum.eval.report.page.listing import Scale
from packsum.eval.report.page.parts import explainer
from packsum.eval.report.page.reach import Reach
from packsum.eval.report.page.reading import Json, Reading
from packsum.eval.report.page.spelling import spelled, with_runs
from packsum.eval.results import Row
from packsum.eval.systems import Output
from packsum.metrics.metric import Metric
from packsum.metrics.rouge import Rouge
from packsum.metrics.sums import parts_of
from packsum.text.tokenized import Passage, TokenizedDocument

Transcript = tuple[Utterance, ...]


def details(reading: Reading, document: int, scale: Scale) -> tuple[Json, list[Transcript]]:
    """Its `conditions` point by number into its `texts`, each of which has a transcript."""
    texts: dict[TokenizedDocument, _Text] = {}
    conditions: list[Json | None] = []
    for sheet in reading.sheets:
        if (original := sheet.text(document)) is None:
            conditions.append(None)
            continue
        if original not in texts:
            texts[original] = _Text(original, scale)
        rows, number = reading.rows(sheet, document), list(texts).index(original)
        explained = texts[original].explain(sheet.goal.metric, rows)
        conditions.append({"text": number, "budget": int(rows[0].budget), "rows": explained})
    shown = [{"references": each.references, "outputs": each.outputs} for each in texts.values()]
    return {"conditions": conditions, "texts": shown}, [t.document.utterances for t in texts]


def transcript_data(utterances: Transcript) -> list[object]:
    """Each is its text alone, or that with its speaker, its links and its constraint."""
    data: list[object] = []
    for each in utterances:
        about = [each.speaker, each.links, "required" * each.required + "excluded" * each.excluded]
        data.append([each.text, *about[: 3 if about[2] else 2]] if any(about) else each.text)
    return data


class _Text:
    def __init__(self, original: TokenizedDocument, scale: Scale) -> None:
        # A copy, so that what is worked out for the page is let go with it.
        self._text, self._scale = copy.copy(original), scale
        self._reach_of = cache(partial(Reach, Passage(self._text.terms)))
        self._copying = Copying(self._text)
        self._numbers: dict[Hashable, int] = {}
        self.outputs: list[Json] = []
        self.references: list[list[list[str]]] = []

    def explain(self, metric: Metric, rows: list[Row]) -> list[Json]:
        text, parts = self._text, parts_of(metric)
        if not self.references and any(isinstance(part, Rouge) for part in parts):
            self.references = list(map(self._spelled, text.document.references, text.references))
        explainers = [explainer(part, text, self._reach_of, self._scale) for part in parts]
        explained: dict[int, list[Json]] = {}
        shown = []
        for row in rows:
            output, number = row.output, self._number(row.output)
            if number not in explained:
                summary = output.passage or text.extract(_first(output))
                selection = tuple(sorted(_first(output)))
                explained[number] = [each(selection, summary) for each in explainers]
            length = f"{round(float(row.length), 1):,}".removesuffix(".0")
            shown.append({"output": number, "length": length, "parts": explained[number]})
            if len(output.trials) > 1:
                shown[-1]["trials"] = len(output.trials)
        return shown

    def _spelled(self, sentences: tuple[str, ...], reference: Passage) -> list[list[str]]:
        pairs = zip(sentences, reference.sentences(), strict=True)
        return [spelled(sentence, terms, self._text.tokenizer) for sentence, terms in pairs]

    def _number(self, output: Output) -> int:
        if (key := (output.text, _first(output))) not in self._numbers:
            self._numbers[key] = len(self.outputs)
            self.outputs.append(self._output(output))
        return self._numbers[key]

    def _output(self, output: Output) -> Json:
        """Of a text, `selection` is the utterances that it has whole, and `partly` the others."""
        if not output.passage:
            return {"selection": list(map(int, _first(output)))}
        whole, partly, text = [], {}, self._text
        for index, places in self._copying.places(output.passage).items():
            if len(places) == len(terms := self._copying.utterances[index]):
                whole.append(index)
            else:
                pieces = spelled(text.document.utterances[index].text, terms, text.tokenizer)
                partly[index] = with_runs(pieces, places)
        return {"text": output.text, "selection": whole, "partly": partly}


def _first(output: Output) -> Selection:
    return tuple(output.trials[0]) if output.trials else ()
