"""Fixed sets of problems. A published suite never changes: add one, and edit none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from packsum import defaults
from packsum.experiments.own_objectives import counted_bigrams, word_cosines
from packsum.experiments.settings import EQ_4, ROUGE_ROWS, WP_ROWS, Setting
from packsum.metrics import GivenMetric
from packsum.metrics.concepts import Concepts
from packsum.metrics.facility import FacilityLocation

Level = tuple[str, str]
"""A kind of reference and a budget."""


class Family(NamedTuple):
    """An objective, with what is asked of it on the meetings of each level."""

    name: str
    metric: GivenMetric
    easy: Level = ("abstract", "100w")
    medium: Level = ("extract", "9%w")
    hard: Level = ("extract", "16%w")
    ngrams: str = defaults.NGRAMS

    def on(self, meetings: str, level: Level, name: str) -> Setting:
        refs, budget = level
        title = f"{self.name} {name}"
        return Setting(title, meetings, self.metric, budget, refs, self.ngrams, family=self.name)


_ABSTRACTS = ("abstract", "3u"), ("abstract", "150w"), ("abstract", "350w")
_LENGTHS = ("abstract", "100w"), ("abstract", "350w"), ("abstract", "1000w")

FAMILIES = {
    family.name: family
    for family in (
        Family("rouge-1", "rouge-1"),
        Family("rouge-1-f", "rouge-1:f", hard=("extract", "10%u")),
        Family("rouge-2-utterance", "rouge-2", ngrams="utterance"),
        Family("rouge-2-text", "rouge-2"),
        Family("wp", "wp", medium=("abstract", "300w"), hard=("abstract", "1500w")),
        Family("sum-f", "rouge-1:f+rouge-2:f", *_ABSTRACTS),
        Family("rouge-lsum", "rouge-lsum:f", *_ABSTRACTS),
        Family("rouge-l", "rouge-l:f", *_ABSTRACTS),
        Family("rouge-su4", "rouge-su4:f", *_ABSTRACTS),
        Family("rouge-3", "rouge-3:f", *_ABSTRACTS),
        Family("rouge-4", "rouge-4:f", *_ABSTRACTS),
        Family("concepts", Concepts(counted_bigrams), *_LENGTHS),
        Family("facility", FacilityLocation(word_cosines), *_LENGTHS),
    )
}

_MEETINGS = {
    "easy": "ami:ES2004a,ES2014a,IS1009a,IS1009c,TS3003a,TS3007a",
    "medium": "icsi:Bed005,Bed010,Bmr011,Bmr014,Bro008,Bro012",
    "hard": "icsi:test",  # Each has three references.
}
# For `make bench`: AMI's meetings get a family's easy level, and ICSI's its medium one. Those of
# the second half are in no suite, no test and no other benchmark. Never tune on them.
HALVES = {
    "first": ("ami:ES2003b,IS1008c,TS3004d", "icsi:Bed010,Bmr014,Bro021"),
    "second": ("ami:ES2009c,IS1005b,TS3011d", "icsi:Bed013,Bmr025,Bro024"),
}


def half_of(family: Family, half: str) -> list[Setting]:
    ami, icsi = HALVES[half]
    return [family.on(ami, family.easy, "AMI"), family.on(icsi, family.medium, "ICSI")]


def _suites() -> dict[str, Sequence[Setting]]:
    papers = [replace(row, ngrams=EQ_4) for row in ROUGE_ROWS + WP_ROWS]
    tiny = [
        Setting(name, "sample", metric, "40w")
        for name, metric in (("rouge-2", "rouge-2"), ("rouge-1-f", "rouge-1:f"), ("wp", "wp"))
    ]
    suites = {"papers": papers, "tiny": tiny}
    for family in FAMILIES.values():
        for level, meetings in _MEETINGS.items():
            row = family.on(meetings, getattr(family, level), level)
            for name in "all", level, family.name, f"{family.name}-{level}":
                suites.setdefault(name, []).append(row)
    return dict(suites)


SUITES = _suites()
SUITE_HELP = (
    f"papers; tiny; a family: {', '.join(FAMILIES)}; a level: {', '.join(_MEETINGS)}; both, as in "
    "rouge-1-hard; or all."
)
