"""What each variable of a written model stands for."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from packsum.metrics.metric import Metric
from packsum.oracle.mip.model import coverage_lp
from packsum.oracle.objectives.capabilities import HasFacility, is_stated, offers
from packsum.oracle.objectives.terms import ratio_of
from packsum.pipeline.gram_names import concept_names, gram_names, holders_of
from packsum.problem import Objective
from packsum.terminal import spreadsheet_text
from packsum.text.tokenized import TokenizedDocument

# By the first part of a variable's name. The number after it fills the braces.
_OF_AN_UTTERANCE = {
    "x": "utterance {} is selected",
    "emit": "utterance {} is selected, and offers its last token to a seam",
    "passing": "an earlier utterance's offer of its last token passes utterance {}",
}
_HELPERS = {
    "left": "an offer of a last token that no seam has taken yet",
    "all": "every utterance of length {} or less is selected",
    "carry": "the carry from the low digits of a sum of lengths",
    "t": "the least denominator over the extract's",
    "one": "fixed at 1, to carry the objective's constant",
    "length": "the extract's length, which is 0 as nothing fits",
}


class Meaning(NamedTuple):
    kind: str
    meaning: str
    utterances: Sequence[int] = ()
    """The one that it is about, or those that hold its gram."""
    text: str = ""


class Legend:
    """Reads the names that `oracle/mip/` gives to the variables of an `objective`."""

    def __init__(self, text: TokenizedDocument, metric: Metric, objective: Objective) -> None:
        self._texts = text.document.texts
        if is_stated(objective):
            self._coverage = coverage = ratio_of(objective).numerator
            self._names, self._holders = gram_names(text, metric, coverage), holders_of(coverage)
            self._levels = self._read_levels()
        elif offers(objective, HasFacility):
            start, member, *_ = objective.as_facility().rows
            self._holders = [tuple(row.tolist()) for row in np.split(member, start[1:-1])]
            self._names = concept_names(text, self._holders) if metric.name == "concepts" else []

    def write(self, variables: Sequence[str], path: Path) -> None:
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            table = csv.writer(file)
            table.writerow(["variable", *Meaning._fields])
            for name in variables:
                kind, meaning, utterances, text = self.meaning(name)
                listed = " ".join(map(str, utterances))
                table.writerow([name, kind, meaning, listed, spreadsheet_text(text)])

    def meaning(self, name: str) -> Meaning:
        stem, _, rest = name.partition("_")
        if stem == "t" and rest:
            plain = self.meaning(rest)
            return plain._replace(kind="helper", meaning=f"t times: {plain.meaning}")
        if stem == "level":
            return self._levels[int(rest)]
        if stem == "match":
            return self._match(*map(int, rest.split("_")))
        if stem == "seam":
            return self._seam(*map(int, rest.split("_")))
        if stem in _OF_AN_UTTERANCE:
            kind, j = "utterance" if stem == "x" else "helper", int(rest)
            text = self._texts[j] if stem == "x" else ""
            return Meaning(kind, _OF_AN_UTTERANCE[stem].format(j), [j], text)
        return Meaning("helper", _HELPERS.get(stem, "").format(rest))

    def _read_levels(self) -> dict[int, Meaning]:
        """A level stands in its gram's row, and maybe in an earlier one: that of its parent."""
        _, upper, matrix, _ = coverage_lp(self._coverage)
        by_column, counted, levels = matrix.tocsc(), Counter[int](), {}
        for column in range(len(self._coverage.gain), len(upper)):
            gram = int(by_column.indices[slice(*by_column.indptr[column : column + 2])].max())
            first, last = counted[gram] + 1, counted[gram] + int(upper[column])
            counted[gram] = last
            meaning = f"how many of the occurrences {first} to {last} count"
            meaning = meaning if last > first else f"occurrence {first} counts"
            levels[column] = Meaning("level", meaning, self._holders[gram], self._names[gram])
        return levels

    def _match(self, target: int, j: int) -> Meaning:
        if self._names:
            return Meaning("match", "it is covered", self._holders[target], self._names[target])
        meaning = f"utterance {j}, or one as similar, is the best match of target {target}"
        return Meaning("match", meaning, [j])

    def _seam(self, tail: int, j: int) -> Meaning:
        coverage = self._coverage
        row = slice(*coverage.seam_start[j : j + 2])
        grams = coverage.seam_gram[row][np.equal(coverage.seam_tail[row], tail)]
        meaning = f"utterance {j} and the one selected before it make this n-gram"
        return Meaning("seam", meaning, [j], " and ".join(self._names[gram] for gram in grams))
