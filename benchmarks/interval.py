"""How often the 95% interval of `compare --judged` holds the true change, on simulated logs.

python -m benchmarks.interval
"""

import argparse

import numpy as np
import polars as pl

from benchmarks.common import print_table
from intentory.evaluation.judging import DRAWABLE, Judgement, in_sample_order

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
    """True values and their estimates: the changes in accuracy and in right and wrong answers,
    and the lost share. A fifth of the traffic changes."""
    random = np.random.default_rng([seed, 1])  # not the numbers that draw the sample
    counts = np.minimum(random.zipf(2, queries), 500) if long_tailed else np.ones(queries, int)
    pairs = np.array([("none", "b"), ("a", "none"), ("a", "b")])
    old, new = pairs[random.choice(3, queries, p=[0.6, 0.1, 0.3])].T
    change = random.choice([1, -1, 0], queries, p=[fixed, broken, 1 - fixed - broken])
    truth = np.choose(change % 3, [np.full(queries, "other"), new, old])
    rows = pl.DataFrame(
        {"key": np.arange(queries), "count": counts, "old": old, "new": new, "truth": truth}
    )
    same = pl.DataFrame([(-1, 4 * counts.sum(), "a", "a", "a")], rows.schema, orient="row")
    rows = in_sample_order(pl.concat([rows, same]).with_columns(trained=False), seed)
    asked = DRAWABLE & (DRAWABLE.cum_sum() <= judged)
    found = Judgement.of(rows.with_columns(label=pl.when(asked).then("truth")), "a simulation")
    was, now = (1 * (each != "none") * (each == truth) for each in (old, new))
    more_answers = 1 * (new != "none") - (old != "none")
    true = np.array([change, now - was, more_answers - now + was, was]) @ counts / 5 / counts.sum()
    return true, [found.gain, found.shift.right, found.shift.wrong, found.lost]


def held(trials, *case):
    """For each figure, the share of the intervals that hold the truth, and their mean width."""
    true, found = map(np.array, zip(*(trial(seed, *case) for seed in range(trials)), strict=True))
    low, high = found[..., 1], found[..., 2]
    return ((low - 1e-9 <= true) & (true <= high + 1e-9)).mean(axis=0), (high - low).mean(axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1_000)
    trials = parser.parse_args().trials
    rows = []
    for case in CASES:
        figures = zip(*held(trials, *case), strict=True)
        rows.append([*case, *(f"{share:.1%} ({100 * width:.1f})" for share, width in figures)])
    header = ["Changed queries", "Long-tailed", "Fixed", "Broken", "Judged"]
    print_table([*header, "Accuracy", "Right", "Wrong", "Lost"], rows)
