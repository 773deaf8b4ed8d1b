"""The whole job on the sample, with no download."""

from packsum.experiments.experiment import Experiment, Setting

DEMO = Experiment(
    name="demo",
    title="Baselines beside the best possible extract",
    corpus="sample:all",
    settings=[
        Setting("1", "rouge-1", "abstract", "100w"),
        Setting("2", "rouge-1", "extract", "15%w"),
        Setting("3", "rouge-2", "abstract", "100w"),
        Setting("4", "rouge-2", "extract", "15%w"),
        Setting("5", "rouge-2", "extract", "10%u"),
    ],
)

if __name__ == "__main__":
    DEMO.main()
