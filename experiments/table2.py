"""Table 2 of Riedhammer et al., with the optimum proven."""

from packsum.cli.run import run
from packsum.experiments.experiment import Experiment, Optimizer
from packsum.experiments.papers import RIEDHAMMER
from packsum.experiments.settings import EQ_4, ROUGE_ROWS

TABLE_2 = Experiment(
    name="table2",
    title="Table 2: the best ROUGE-2 that any extract can reach",
    settings=ROUGE_ROWS,
    optimizers={
        "genetic": Optimizer("genetic", ("rouge-2", EQ_4)),
        "eq4": Optimizer(metric=("rouge-2", EQ_4)),
    },
    published=RIEDHAMMER,
)

if __name__ == "__main__":
    run(TABLE_2.command())
