"""Simulated live traffic. Some of a set's intents are known, and the others are out of scope."""

from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks.common import Remembered, read, some_intents
from intentory.encoder import encode
from intentory.labels import NONE

TUNING = {  # settings were chosen on logs from these files
    "banking77": ["train"],
    "clinc150": ["train_10", "dev"],
    "stackoverflow": ["dev"],
    "smp2017": ["train", "dev"],
    "movies": ["log_labels"],
    "multidogo": ["airline", "finance", "software"],
}
HELD_OUT = {"snips": ["dev"], "simplequestions": ["dev"], "dstc11_insurance": ["all"]}
_NO_REQUEST = "greeting|contentonly|thankyou|confirmation|rejection|outofdomain|^none$|[|<]"


class Scenario(NamedTuple):
    data: str
    known: float  # the share of the set's intents
    style: str  # an intent's examples are `random` ones, its `short` ones, or all much `alike`
    examples: int  # of a typical intent
    outside: float  # the share of traffic that is out of scope
    unrelated: float  # the share of that which comes from another set
    size: int  # of the log, if the set has enough; as many again are scored

    @classmethod
    def drawn(cls, data, seed):
        random = np.random.default_rng([seed, *data.encode()])
        style = str(random.choice(["random", "random", "short", "alike"]))
        known, outside, unrelated = random.uniform([0.15, 0.1, -0.8], 0.8)
        examples, size = random.choice([5, 10, 10, 15, 30]), random.choice([200, 400, 1000])
        return cls(data, known, style, examples, outside, max(unrelated, 0), size)

    @property
    def encoder(self):
        return Remembered("chinese" if self.data == "smp2017" else "small")


def simulate(data, scenario, seed):
    """Known examples, a log and other traffic."""
    random = np.random.default_rng(seed)
    pool = _pool(data, scenario.data).sample(fraction=1, shuffle=True, seed=seed)
    intents = max(2, round(scenario.known * pool["label"].n_unique()))
    inside = pl.col("label").is_in(some_intents(pool, intents, seed))
    known = pl.concat(
        _examples(rows, scenario, random) for rows in pool.filter(inside).partition_by("label")
    )
    rest = pool.join(known, on="text", how="anti", maintain_order="left")
    other = {"smp2017": "kuake_qic", "movies": "clinc150"}.get(scenario.data, "movies")
    sources = [rest.filter(inside), rest.filter(~inside), _pool(data, other)]
    unrelated = scenario.outside * scenario.unrelated
    shares = np.array([1 - scenario.outside, scenario.outside - unrelated, unrelated])
    size = min(2 * scenario.size, *(0.8 * np.array([*map(len, sources)]) / shares.clip(1e-9)))
    parts = [
        _uneven(s, int(size * share), random) for s, share in zip(sources, shares, strict=True)
    ]
    parts[1:] = [part.with_columns(label=pl.lit(NONE)) for part in parts[1:]]
    traffic = pl.concat(parts).sample(fraction=1, shuffle=True, seed=seed)
    return known, traffic[::2], traffic[1::2]


@cache
def _pool(data, name):
    rows = read(data, name, *(TUNING | HELD_OUT).get(name, ["train"])).select("text", "label")
    rows = rows.filter(~pl.col("label").str.contains(_NO_REQUEST))
    return rows.unique("text", maintain_order=True).filter(pl.len().over("label") >= 12)


def _examples(rows, scenario, random):
    """Those of one intent."""
    order, lengths = np.arange(len(rows)), rows["text"].str.len_chars().to_numpy()
    if scenario.style == "short":
        order = np.argsort(lengths * random.lognormal(0, 0.25, len(rows)))
    elif scenario.style == "alike":
        vectors = encode(scenario.encoder, rows["text"].head(200).str.to_lowercase().to_list())
        order = np.argsort(lengths[:200] / 300 - (vectors @ vectors[:2].T).max(axis=1))
    count = random.lognormal(np.log(scenario.examples), 0.4)
    return rows[order[: int(np.clip(count, 3, len(rows) // 2))]]


def _uneven(rows, count, random):
    """A sample in which the intents' frequencies follow Zipf's law."""
    _, labels, sizes = np.unique(rows["label"], return_inverse=True, return_counts=True)
    weights = (random.permutation(np.arange(2, len(sizes) + 2) ** -0.8) / sizes)[labels]
    return rows[random.choice(len(rows), count, False, weights / weights.sum())]
