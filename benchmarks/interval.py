"""How often the 95% interval of `compare --judged` holds the true gain, on simulated logs.

python -m benchmarks.interval
"""

import argparse

import numpy as np
import polars as pl

from benchmarks.common import print_table
from intentory.evaluation.judging import gain_of, with_design

# Changed queries, whether their counts are long-tailed, the chances of a fix and of a break, and
# how many rows of the sample are judged.
CASES = [
    (2_000, False, 0.6, 0.2, 150),
    (2_000, True, 0.6, 0.2, 150),
    (2_000, True, 0.95, 0.01, 150),
    (2_000, True, 0.3, 0.3, 150),
    (2_000, True, 0.6, 0.2, 30),
    (200, False, 0.6, 0.2, 150),
    (100, True, 0.6, 0.2, 150),
]


def trial(seed, queries, long_tailed, fixed, broken, judged):
    """The true gain and the estimated one, where a fifth of the traffic changes."""
    random = np.random.default_rng([seed, 1])  # not the numbers that draw the sample
    counts = np.minimum(random.zipf(2, queries), 500) if long_tailed else np.ones(queries, int)
    change = random.choice([1, -1, 0], queries, p=[fixed, broken, 1 - fixed - broken])
    truth = np.array(["other", "new", "old"])[change]
    rows = pl.DataFrame({"key": np.arange(queries), "count": counts, "truth": truth})
    rows = rows.with_columns(old=pl.lit("old"), new=pl.lit("new"), trained=False)
    asked = pl.col("drawn") & (pl.col("drawn").cum_sum() <= judged)
    design = with_design(rows, seed).with_columns(intent=pl.when(asked).then("truth"))
    return counts @ change / (5 * counts.sum()), gain_of(design, 5 * counts.sum())


def held(trials, *case):
    """The share of the intervals that hold the truth, and their mean width."""
    results = [trial(seed, *case) for seed in range(trials)]
    inside = [gain.low - 1e-9 <= true <= gain.high + 1e-9 for true, gain in results]
    return np.mean(inside), np.mean([gain.high - gain.low for _, gain in results])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1_000)
    trials = parser.parse_args().trials
    rows = []
    for case in CASES:
        share, width = held(trials, *case)
        rows.append([*case, f"{share:.1%}", f"{100 * width:.1f}"])
    header = [
        "Changed queries",
        "Long-tailed",
        "Fixed",
        "Broken",
        "Judged",
        "Held",
        "Width, points",
    ]
    print_table(header, rows)
