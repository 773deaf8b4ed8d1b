"""From a line and its document to a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from packsum.document import Document
from packsum.errors import PacksumError
from packsum.pipeline.goal import Goal
from packsum.pipeline.lengths import joined_length
from packsum.problem import Status
from packsum.runtime import interrupts
from packsum.text.separators import has_separators
from packsum.text.tokenized import TokenizedDocument
from packsum.verification.claims import Contradiction, Facts, Line, indices, printing_error
from packsum.verification.lcs_table import LcsTable
from packsum.verification.proving import Prover
from packsum.verification.signatures import StoredSignature
from packsum.verification.terms import sums_of
from packsum.verification.verdicts import Check, Verdict

_ENCODED = 1e-5  # Embeddings differ between machines.
_FOREIGN = "its digest is not this document's"


class Pair(NamedTuple):
    """A line, and the document that it speaks of."""

    number: int
    line: Line
    document: Document
    has_digest: bool | None
    """Whether the line's digest is the document's. None if it has none that can be checked."""


@dataclass(frozen=True)
class Checker:
    prover: Prover
    own: Mapping[str, Any]
    """The user's options, for what a signature can only name."""
    _goals: dict[str, Goal] = field(default_factory=dict, init=False)

    def goal(self, signature: str) -> Goal:
        if signature not in self._goals:
            self._goals[signature] = StoredSignature(signature).goal(self.own)
        return self._goals[signature]

    def has_true_scores(self, line: Line, document: Document) -> bool:
        goal = self.goal(line["signature"])
        try:
            _facts(goal, goal.tokenize(document)).check(line)
        except (Contradiction, PacksumError):
            return False
        return True

    @interrupts.held_back()
    def check(self, pair: Pair) -> Check:
        line = pair.line
        blank = Check(pair.number, pair.document.id, Verdict.UNDECIDED, "", line["status"])
        try:
            check = self._judge(line, pair.document, blank)
        except Contradiction as contradiction:
            check = blank._replace(verdict=Verdict.REFUTED, reason=str(contradiction))
        except PacksumError as error:
            check = blank._replace(reason=str(error))
        if check.verdict is Verdict.REFUTED and (excuse := self._excuse(pair)):
            return check._replace(verdict=Verdict.UNDECIDED, reason=f"{check.reason}; but {excuse}")
        if pair.has_digest is not False:
            return check
        if check.verdict is not Verdict.CONFIRMED:
            return check._replace(reason=f"{check.reason}; {_FOREIGN}, so the input may be wrong")
        reason = f"it holds on this text, but {_FOREIGN}: it was changed, or made from other input"
        return check._replace(verdict=Verdict.UNDECIDED, reason=reason)

    def _judge(self, line: Line, document: Document, check: Check) -> Check:
        goal = self.goal(line["signature"])
        facts = _facts(goal, text := goal.tokenize(document))
        facts.check(line)
        knapsack, score, known = facts.knapsack, facts.score, indices(line)
        if line["status"] == Status.INFEASIBLE:
            claim, breach = "no extract is allowed", "is allowed"
            finding = self.prover.any_extract(knapsack)
        elif line.get("bound") is None:
            return check._replace(reason="its score is right, but it claims no optimum or bound")
        else:
            search = partial(self.prover.better_extract, knapsack, score)
            claim, breach, threshold = "no extract beats it", "beats it", score(known)
            if line["status"] == Status.FEASIBLE:
                claim, breach = "no extract passes its bound", "passes its bound"
                bound = line["bound"]
                threshold = max(threshold, Fraction(bound) + Fraction(printing_error(bound)))
            stated = goal.metric, text, knapsack
            finding = search(sums_of(*stated), known, threshold, LcsTable.of(*stated))
        check = check._replace(method=finding.method)
        if finding.doubt:
            reason = f"its score is right, but it is not shown that {claim}: {finding.doubt}"
            return check._replace(reason=reason)
        if (better := finding.counterexample) is None:
            return check._replace(verdict=Verdict.CONFIRMED, reason=claim)
        value = float(score(better))
        reason = f"the extract {list(better)} {breach}, and scores {value}"
        check = check._replace(better=better, better_score=value)
        if facts.noise and 0 <= value - (line.get("bound") or -1) <= _ENCODED:
            return check._replace(reason=f"{reason}; but embeddings differ by so much")
        return check._replace(verdict=Verdict.REFUTED, reason=reason)

    def _excuse(self, pair: Pair) -> str | None:
        """Why the text may have had other tokens or sentences when the line was made."""
        stored, document = StoredSignature(pair.line["signature"]), pair.document
        texts = chain(document.texts, *document.references)
        if stored.is_version_1 and any(map(has_separators, texts)):
            return "its release took separators such as <n> for words"
        if not pair.has_digest and stored.settings.get("split") != document.splitter:
            return f"it was split by {stored.settings['split']}, and now by {document.splitter}"
        return None


def _facts(goal: Goal, text: TokenizedDocument) -> Facts:
    noise = _ENCODED if "embedding" in goal.metric.name else 0
    score, knapsack = goal.scorer(text).score, goal.knapsack(text)
    joined = partial(joined_length, goal.budget, text.document, capacity=knapsack.capacity)
    return Facts(knapsack, score, joined, noise)
