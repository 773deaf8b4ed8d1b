"""What a solver is told beside its problem: the user's choices, and its own tuning."""

from dataclasses import dataclass

from packsum.document import Selection
from packsum.problem import Top

RATIO_METHODS = DINKELBACH, CHARNES_COOPER = "dinkelbach", "charnes-cooper"


@dataclass(frozen=True)
class Settings:
    """What the user asks of one run."""

    method: str | None = None
    """One of the solver's `methods` for a ratio. None leaves the choice to it."""
    seed: int = 0
    top: Top | None = None
    """For a solver that `ranks`. None asks for any one optimum, whichever way its ties fall."""
    start: Selection = ()
    """An allowed extract that is known. No exact answer is worse, and no proof depends on it."""


@dataclass(frozen=True)
class Params:
    """The built-in solvers' tuning. No choice here can make a proof false.

    Work is counted and never timed, so that a proven answer does not depend on the machine's load.
    """

    # The subset search. A million units of its work take about 5 ms.
    ample_work: int = 50_000_000  # What `auto` gives it first, where few utterances fit.
    brief_work: int = 1_000_000  # The same, where several do.
    opening_work: int = 50_000  # The same, where the Lagrangian search can list extracts after it.
    work_slice: int = 1_000_000  # Between two looks at the clock.
    stack_cells: int = 2**22  # A smaller stack may cut off extracts of more than 8 utterances.
    trusts_floats: bool = True  # Where they provably tell all values apart.
    most_extracts: int = 2**20  # That are ever enumerated.

    # The Lagrangian search. A million units of its work take about 0.1 s.
    search_only: bool = False  # With no fill rule: fixed work and no library, proven or not.
    rounds: tuple[tuple[int, int], ...] = ((80, 300_000), (320, 1_200_000), (1280, 4_000_000))
    """Steps at the root, and then work. Each round starts from the last one's multipliers."""
    uses_simplex: bool = True  # With no seams: `first_try` and `simplex_rounds`, not `rounds`.
    first_try: tuple[int, int] = (48, 30_000)  # Steps in each of three runs, and then work.
    simplex_rounds: tuple[int, ...] = (100_000, 400_000, 1_600_000, 4_000_000)
    closing_turns: int = 150  # Of the last round's work each, if that round narrowed the gap.
    listing_try: tuple[int, int] = (60, 60_000)  # The first steps and work, to list extracts.
    lattice_gap: int = 2  # A ratio's lattice is tried once the gap is down to so many hits.
    search_turn: int = 12_000_000  # About a second each, when it first takes turns with CP-SAT.
    cpsat_turn: float = 0.5
    sum_limit: int = 2**58  # It takes no objective whose sums could pass this, or overflow.

    # Dynamic and integer programs.
    table_cells: int = 3 * 10**8  # A byte each, and under a second in all.
    most_variables: int = 250_000  # With more, a library and its model can pass 2 GB.
    cbc_path: str | None = None  # None is PuLP's CBC, or else the one on the path.

    # Longest common subsequences. A billion units of their work take about 0.4 s.
    lcs_few_extracts: int = 200  # With no more, subsets go first. With 0 they never do.
    lcs_cells: int = 2**25  # In a table, of 8 bytes each.
    lcs_core: int = 20  # The utterances in the first core.
    lcs_nodes: int = 100_000  # That the search keeps open.
    lcs_work: int = 10**10  # For one best extract of many, against pooled references.
    lcs_sweeps: int = 60  # To make pooled references agree,
    lcs_sweep_cells: int = 2**23  # on a table of lengths if it is no larger than this.
    lcs_pool: int = 150  # The utterances that local search may add,
    lcs_kicks: int = 40  # and its restarts where the search gives no proof.

    # Facility location.
    facility_nodes: int = 300  # Before the search starts again on a smaller root.
    facility_held: int = 10**7  # Similarities that its open nodes keep: a few hundred MB.

    # The genetic algorithm: the paper's N, H and k.
    iterations: int = 5_000_000
    hypotheses: int = 5_000
    removed: int = 1
