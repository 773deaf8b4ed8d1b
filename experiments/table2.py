"""Table 2 of Riedhammer et al., with the optimum proven."""

from packsum.experiments.experiment import Experiment, Setting
from packsum.experiments.papers import RIEDHAMMER, RIEDHAMMER_TABLE_2
from packsum.experiments.tables import Published

TABLE_2 = Experiment(
    name="table2",
    title="Table 2: the best ROUGE-2 that any extract can reach",
    corpus="icsi:test",
    settings=[
        Setting("1", "rouge-2", "abstract", "350w"),
        Setting("2", "rouge-2", "extract", "12.7%w"),
        Setting("3", "rouge-2", "extract", "16%w"),
        Setting("4", "rouge-2", "extract", "4.2%u"),
        Setting("5", "rouge-2", "extract", "10%u"),
    ],
    # The paper's oracle maximizes its Eq. 4, which counts each bigram once and no seams.
    optima={"eq4": ("rouge-2", "distinct")},
    published=Published(RIEDHAMMER, RIEDHAMMER_TABLE_2),
)

if __name__ == "__main__":
    TABLE_2.main()
