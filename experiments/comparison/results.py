"""A comparison's frames: a row for each run, and what is computed from those."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from packsum.eval.results import with_gap
from packsum.eval.statistics import bootstrap_interval
from packsum.experiments.comparison.running import Checked, Runs
from packsum.experiments.comparison.runs import FAILED, REFUSED
from packsum.problem import Status
from packsum.runtime.kernel import Floats

SHIFT_SECONDS = 0.01
ALL, REPORTED = "all", "reported by the solver"
PROBLEM = ["condition", "document"]

_SLACK_SECONDS = 0.5  # An answer that comes so soon after the limit is in time.
_MEANS = ["score", "optimum", "bound", "length", "budget", "seconds"]
_GAPS = ["primal_gap", "proven_gap"]
_TIME_OF = {"proved_itself": "seconds", "reached": "seconds_to_score"}
_OWN = ["own_bound", "variables", "constraints"]


def shifted_geometric_mean(values: ArrayLike, shift: float) -> float:
    return float(np.exp(np.log(np.asarray(values, float) + shift).mean()) - shift)


def performance_ratios(seconds: pd.DataFrame) -> pd.DataFrame:
    """Dolan and Moré's: each time over its row's least. An unsolved problem's is infinite."""
    return seconds.div(seconds.min(axis="columns"), axis="index").fillna(np.inf)


@dataclass(frozen=True)
class Results:
    checked: Checked
    shift: float = SHIFT_SECONDS

    @property
    def limit(self) -> float:
        return self.checked.main[0][0].limit

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each problem, solver, seed and time limit."""
        return self._frame([*self.checked.main, *self.checked.rungs])

    @cached_property
    def gaps(self) -> pd.DataFrame:
        """A row for each problem and solver at the full limit, with means over the seeds."""
        runs = self.runs[self.runs["limit"] == self.limit]
        keys = [*PROBLEM, "system"]
        means = [*_MEANS, "seconds_to_score", *_GAPS]
        # Its worst seed speaks for a solver.
        rank = runs["status"].map({FAILED: 0, Status.OPTIMAL.value: 2}).fillna(1)
        worst = runs.iloc[np.argsort(rank, kind="stable")].drop_duplicates(keys).set_index(keys)
        groups = runs.groupby(keys, sort=False)
        gaps = groups[means].mean(skipna=False).join(worst.drop(columns=means))
        gaps[["proved_itself", "reached"]] = groups[["proved_itself", "reached"]].all()
        gaps[["cut_short", "unconfirmed"]] = groups[["cut_short", "unconfirmed"]].any()
        gaps = with_gap(gaps.reset_index().drop(columns=["gap", "percent_of_optimum"]), "length")
        whole = [name for name in ("length", "budget") if (gaps[name].dropna() % 1 == 0).all()]
        return gaps[runs.columns.drop(["limit", "seed"])].astype(dict.fromkeys(whole, "Int64"))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each condition and solver. A failure or a refusal leaves its means empty."""
        summary = []
        for (condition, system), rows in self.gaps.groupby(["condition", "system"], sort=False):
            means = rows[_MEANS + _OWN].astype(float).mean(skipna=False)
            low, high = bootstrap_interval(rows["score"].to_numpy())
            summary.append(
                {"condition": condition, "system": system, "documents": len(rows)}
                | {"score": means["score"], "score_low": low, "score_high": high}
                | {name: means[name] for name in _MEANS + _OWN}
                | {"proven": (rows["optimum"] == rows["bound"]).sum()}
                | {str(s): (rows["status"] == s).sum() for s in (*Status, FAILED, REFUSED)}
                | {"covered": True, "signature": " ".join(rows["signature"].unique())}
                | {name: rows[name].sum() for name in ("cut_short", "proved_itself")}
            )
        return with_gap(pd.DataFrame(summary), "proven")

    @cached_property
    def solvers(self) -> pd.DataFrame:
        """A row for each family and solver, over the problems that the solver took."""
        table = []
        for family, gaps in self._families():
            for system, rows in gaps.groupby("system", sort=False):
                taken = rows[rows["status"] != REFUSED]
                table.append(
                    {
                        "family": family,
                        "system": system,
                        "problems": len(rows),
                        "proved": taken["proved_itself"].sum(),
                        "reached": taken["reached"].sum(),
                        "failed": (taken["status"] == FAILED).sum(),
                        "refused": len(rows) - len(taken),
                        "mean_gap": taken["primal_gap"].mean(),
                        "worst_gap": taken["primal_gap"].max(),
                        "seconds_to_prove": self._mean_time(taken[taken["exact"]], "proved_itself"),
                        "seconds_to_reach": self._mean_time(taken, "reached"),
                        "total_seconds": taken["seconds"].fillna(self.limit).sum(min_count=1),
                        "worst_seconds": taken["seconds"].fillna(self.limit).max(),
                    }
                )
        return pd.DataFrame(table)

    def seconds_to(self, success: str) -> pd.DataFrame:
        """Problems by solvers: the time of each run with that `success`, and else infinity."""
        gaps = self.gaps[self.gaps["status"] != Status.INFEASIBLE.value]
        gaps = gaps.assign(seconds=gaps[_TIME_OF[success]].where(gaps[success], np.inf))
        times = gaps.pivot(index=PROBLEM, columns="system", values="seconds")
        return times.reindex(columns=self.gaps["system"].unique())

    @cached_property
    def progress(self) -> pd.DataFrame:
        """A row for each time at which a solver is known to have had an answer, on the first seed.

        A solver that failed on a problem has none for it.
        """
        main, rows = self.checked.main, []
        failed = {(id(job.entrant), id(job.case)) for job, run in main if run.status == FAILED}
        for (entrant, case, limit, seed), run in [*main, *self.checked.rungs]:
            if seed != main[0][0].seed or run.score is None or (id(entrant), id(case)) in failed:
                continue
            names = case.condition, case.document.id, entrant.name
            last = run.seconds or 0, run.score, run.own_bound
            source = REPORTED if run.progress else f"the end of a run with a limit of {limit:g} s"
            for seconds, score, bound in run.progress or [last]:
                gaps = _gap(score, self.checked.known[id(case)].score), _gap(score, bound)
                rows.append([*names, seconds, score, bound, *gaps, source])
        columns = [*PROBLEM, "system", "seconds", "score", "own_bound", *_GAPS, "source"]
        return pd.DataFrame(rows, columns=columns)

    def gap_curve(self, system: str, gap: str) -> tuple[Floats, Floats]:
        """Times, and the mean `gap` from each on: for a problem, the least so far, or else 1."""
        problems = self.gaps[gap][self.gaps["system"] == system].count()
        points = self.progress[self.progress["system"] == system].sort_values("seconds")
        points = points.assign(least=points.groupby(PROBLEM)[gap].cummin())
        gains = points.groupby(PROBLEM)["least"].shift(fill_value=1.0) - points["least"]
        return points["seconds"].to_numpy(), (1 - gains.cumsum() / problems).clip(0).to_numpy()

    def _families(self) -> Iterator[tuple[str, pd.DataFrame]]:
        gaps = self.gaps[self.gaps["status"] != Status.INFEASIBLE.value]
        gaps = gaps if len(gaps) else self.gaps
        if gaps["family"].nunique() > 1:
            yield from ((str(name), rows) for name, rows in gaps.groupby("family", sort=False))
        yield ALL, gaps

    def _mean_time(self, rows: pd.DataFrame, success: str) -> float:
        seconds = rows[_TIME_OF[success]].where(rows[success], self.limit).clip(upper=self.limit)
        return shifted_geometric_mean(seconds, self.shift) if len(rows) else np.nan

    def _frame(self, runs: Runs) -> pd.DataFrame:
        rows, provers = [], {job.entrant.name for job, run in runs if run.own_bound is not None}
        for (entrant, case, limit, seed), run in runs:
            known, (family, condition, document, goal) = self.checked.known[id(case)], case
            has_score, status = run.score is not None, run.status
            if has_score:  # As in every report, whoever proved the bound.
                status = (Status.OPTIMAL if run.score == known.bound else Status.FEASIBLE).value
            found = next((at for at, score, _ in run.progress if score == run.score), run.seconds)
            end = limit + _SLACK_SECONDS
            no_gap = 1.0 if status == FAILED else None
            rows.append(
                {
                    "condition": condition,
                    "document": document.id,
                    "system": entrant.name,
                    "score": run.score,
                    "optimum": known.score,
                    "bound": known.bound,
                    "status": status,
                    "length": run.length,
                    "budget": goal.knapsack(goal.tokenize(document)).capacity,
                    "seconds": run.seconds,
                    "signature": str(goal.signature(document)),
                    "proved_itself": run.status == Status.OPTIMAL and (run.seconds or 0) <= end,
                    "own_bound": run.own_bound,
                    "variables": run.variables,
                    "constraints": run.constraints,
                    "family": family,
                    "limit": limit,
                    "seed": seed,
                    "exact": entrant.exact or entrant.name in provers,
                    "reached": has_score and run.score == known.score and (found or 0) <= end,
                    "seconds_to_score": found,
                    "primal_gap": _gap(run.score, known.score) if has_score else no_gap,
                    "proven_gap": _gap(run.score, run.own_bound) if has_score else no_gap,
                    "unconfirmed": known.leaves_open(run),
                    "cut_short": run.cut_short,
                    "cause": run.cause,
                }
            )
        numbers = dict.fromkeys([*_MEANS, "own_bound", "seconds_to_score", *_GAPS], "float")
        kinds = numbers | {"budget": "int", "variables": "Int64", "constraints": "Int64"}
        return with_gap(pd.DataFrame(rows).astype(kinds), "length")


def _gap(low: float | None, high: float | None) -> float:
    if low is None or high is None:
        return 1.0
    return 0.0 if low == high else min(1.0, (high - low) / max(abs(low), abs(high)))
