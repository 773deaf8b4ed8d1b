"""Programs with large weights whose best extracts differ by a few units, and their true values."""

from itertools import combinations

import numpy as np


class NearTies:
    """Facility location under a budget. With `covers`, a target is worth the same to all."""

    def __init__(self, seed, total, targets=14, size=12, most=3):
        rng, unit = np.random.default_rng(seed), total // targets
        noise = rng.integers(0, 3, (targets, 1 if seed % 2 else size))
        grades = rng.random((targets, size)) < 0.3 if seed % 2 else rng.integers(0, 4, noise.shape)
        self.worth = (grades * unit // grades.max() + noise) * (grades > 0)
        self.lengths = rng.integers(8, 13, size)
        self.capacity = 10 * most

    def build(self, program):
        x = program.choices
        for j in range(len(self.lengths)):
            x[j] = program.variable(f"x_{j}", whole=True)
        program.at_most([(x[j], int(self.lengths[j])) for j in x], self.capacity)
        for t, row in enumerate(self.worth.tolist()):
            served = {j: program.variable(f"y_{t}_{j}", worth=row[j]) for j in x if row[j]}
            program.at_most([(y, 1) for y in served.values()], 1)
            for j, y in served.items():
                program.at_most([(y, 1), (x[j], -1)], 0)

    def value(self, selection):
        assert self.lengths[list(selection)].sum() <= self.capacity
        return int(self.worth[:, list(selection)].max(axis=1, initial=0).sum())

    def optimum(self):
        sizes, lengths = range(self.capacity // 8 + 1), self.lengths.tolist()
        every = (each for k in sizes for each in combinations(range(len(lengths)), k))
        return max(self.value(s) for s in every if sum(lengths[j] for j in s) <= self.capacity)
