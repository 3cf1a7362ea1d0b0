"""Simulated live traffic, from training and dev files: the logs that settings were chosen on."""

from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks.common import Remembered, read, some_intents
from intentory.labels import NONE

POOLS = {
    "banking77": ["train"],
    "clinc150": ["train_10", "dev"],
    "stackoverflow": ["dev"],
    "smp2017": ["train", "dev"],
}


class Scenario(NamedTuple):
    data: str
    intents: int
    style: str  # an intent's examples are `random` ones, its `short` ones, or all much `alike`
    outside: float  # the share of traffic that is out of scope
    size: int  # of the log; as many again are scored

    @property
    def encoder(self):
        return Remembered("chinese" if self.data == "smp2017" else "small")


SCENARIOS = [
    Scenario("banking77", 25, "random", 0.5, 400),
    Scenario("banking77", 25, "short", 0.5, 400),
    Scenario("banking77", 25, "alike", 0.5, 400),
    Scenario("banking77", 25, "random", 0.1, 400),
    Scenario("banking77", 25, "alike", 0.1, 400),
    Scenario("banking77", 55, "random", 0.25, 1500),
    Scenario("banking77", 6, "random", 0.75, 500),
    Scenario("clinc150", 30, "alike", 0.5, 300),
    Scenario("stackoverflow", 12, "short", 0.5, 400),
    Scenario("smp2017", 15, "random", 0.5, 400),
]


def simulate(data, scenario, seed):
    """Known examples, a log and other traffic. Out of scope are the intents that were left out."""
    random = np.random.default_rng(seed)
    pool = read(data, scenario.data, *POOLS[scenario.data]).unique("text", maintain_order=True)
    pool = pool.sample(fraction=1, shuffle=True, seed=seed)
    inside = pl.col("label").is_in(some_intents(pool, scenario.intents, seed))
    known = pl.concat(
        _examples(rows, scenario, random) for rows in pool.filter(inside).partition_by("label")
    )
    rest = pool.join(known, on="text", how="anti", maintain_order="left")
    count = min(round(2 * scenario.size * (1 - scenario.outside)), len(rest.filter(inside)))
    others = round(count * scenario.outside / (1 - scenario.outside))
    parts = [
        _uneven(rest.filter(inside), count, random),
        _uneven(rest.filter(~inside), others, random).with_columns(label=pl.lit(NONE)),
    ]
    traffic = pl.concat(parts).sample(fraction=1, shuffle=True, seed=seed)
    return known, traffic[::2], traffic[1::2]


def _examples(rows, scenario, random):
    """About twelve of one intent."""
    order, lengths = np.arange(len(rows)), rows["text"].str.len_chars().to_numpy()
    if scenario.style == "short":
        order = np.argsort(lengths * random.lognormal(0, 0.25, len(rows)))
    elif scenario.style == "alike":
        vectors = scenario.encoder.encode(rows["text"].str.to_lowercase().to_list())
        order = np.argsort(lengths / 300 - (vectors @ vectors[:2].T).max(axis=1))
    return rows[order[: int(np.clip(random.lognormal(np.log(12), 0.5), 3, len(rows) // 2))]]


def _uneven(rows, count, random):
    """A sample in which the intents' frequencies follow Zipf's law."""
    _, labels, sizes = np.unique(rows["label"], return_inverse=True, return_counts=True)
    weights = (random.permutation(np.arange(2, len(sizes) + 2) ** -0.8) / sizes)[labels]
    return rows[random.choice(len(rows), min(count, len(rows)), False, weights / weights.sum())]
