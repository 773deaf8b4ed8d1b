"""The whole job on the sample, with no download."""

from packsum.cli.run import run
from packsum.experiments.experiment import Experiment
from packsum.experiments.settings import Setting

DEMO = Experiment(
    name="demo",
    title="Baselines beside the best possible extract",
    settings=[
        Setting("1", "sample:all", "rouge-1", "100w", "abstract"),
        Setting("2", "sample:all", "rouge-1", "15%w", "extract"),
        Setting("3", "sample:all", "rouge-2", "100w", "abstract"),
        Setting("4", "sample:all", "rouge-2", "15%w", "extract"),
        Setting("5", "sample:all", "rouge-2", "10%u", "extract"),
    ],
)

if __name__ == "__main__":
    run(DEMO.command())
