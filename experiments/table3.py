"""Table 3 of Riedhammer et al., with the optimum proven."""

from packsum.cli.run import run
from packsum.experiments.experiment import Experiment, Optimizer
from packsum.experiments.papers import RIEDHAMMER
from packsum.experiments.settings import WP_ROWS

TABLE_3 = Experiment(
    name="table3",
    title="Table 3: the best weighted precision of any extract that fills its budget",
    settings=WP_ROWS,
    optimizers={"genetic": Optimizer("genetic")},
    published=RIEDHAMMER,
)

if __name__ == "__main__":
    run(TABLE_3.command())
