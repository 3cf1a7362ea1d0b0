"""Five intents of 30 messages are planted in a second month of 1,200, beside 30 known ones.
How many does `discover` report, and what else? The months are simulated from labelled data."""

import shutil
import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl

import intentory
from benchmarks.common import Remembered, encoder_for, parser, print_table, read
from intentory.workspace import plan

MONTH, KNOWN, EXAMPLES, PLANTED, EACH = 1_200, 30, 10, 5, 30
# Whether the logs have dates, whether a person named the first month's clusters in place of giving
# known examples, and whether only the new queries are fitted, as in a large workspace.
WAYS = {
    "dated": (True, False, False),
    "undated, named": (False, True, False),
    "new queries only": (True, False, True),
}


def months(rows, seed):
    """Known examples, a first month, a second with planted intents, and one without."""
    rows, random = rows.unique("text", maintain_order=True), np.random.default_rng(seed)
    rows, label = rows.sample(fraction=1, shuffle=True, seed=seed), pl.col("label")
    sizes, place = Counter(rows["label"]), pl.int_range(pl.len()).over("label")
    new = random.permutation(sorted(name for name in sizes if sizes[name] >= EACH))[:PLANTED]
    old = rows.filter(label.is_in(random.permutation(sorted(sizes.keys() - {*new}))[:KNOWN]))
    planted = rows.filter(label.is_in(new), place < EACH)
    traffic = old.filter(place >= EXAMPLES).sample(fraction=1, shuffle=True, seed=seed)
    size = min(MONTH, len(traffic) // 2)  # smp2017 has no more
    first, quiet = traffic.head(size), traffic.slice(size, size)
    second = pl.concat([quiet.head(MONTH - len(planted)), planted])
    return old.filter(place < EXAMPLES), first, second, quiet, {*new}


def logged(rows, month, dated):
    days = np.random.default_rng(month).integers(0, 30, len(rows)).tolist()
    dates = pl.Series([date(2026, month, 1) + timedelta(day) for day in days])
    return rows.select("text", date=dates) if dated else rows.select("text")


def commonest(work, labels):
    """By cluster: the true intent of most of its queries."""
    queries = work.queries.join(labels, on="text").sort("label")
    return {
        cluster: Counter(each).most_common(1)[0][0]
        for cluster, each in queries.group_by("cluster").agg("label").rows()
    }


def trial(rows, encoder, seed, way, folder):
    dated, named, incremental = WAYS[way]
    known, first, second, quiet, new = months(rows, seed)
    work = intentory.discover(
        logged(first, 4, dated), folder / "first", known=None if named else known, encoder=encoder
    )
    tally = Counter(first=len(work.alerts))
    if named:
        work.decide(commonest(work, first))
    for name, month in ("planted", second), ("quiet", quiet):
        path = shutil.copytree(folder / "first", folder / name, symlinks=True)
        with patch.multiple(plan, **{"_CHEAP": 0, "_GROWTH": 9} if incremental else {"_GROWTH": 1}):
            work = intentory.discover(logged(month, 5, dated), path, encoder=encoder)
        truth = commonest(work, month)
        told = [(truth.get(row["cluster"]), row["kind"]) for row in work.alerts.to_dicts()]
        tally[name] += sum(intent not in new for intent, _ in told)
        tally["found"] += len({intent for intent, _ in told} & new)
        tally["as new"] += len({intent for intent, kind in told if kind == "new"} & new)
        tally["twice"] += sum(i in new for i, _ in told) - len({i for i, _ in told} & new)
    return tally


def table(arguments):
    for way in arguments.ways:
        for name in arguments.sets:
            rows, tally = read(arguments.data, name, *arguments.splits), Counter()
            for seed in range(arguments.seeds):
                with tempfile.TemporaryDirectory() as folder:
                    tally += trial(rows, Remembered(encoder_for(name)), seed, way, Path(folder))
            found = f"{tally['found']} of {PLANTED * arguments.seeds}"
            others = (tally[each] for each in ("as new", "twice", "planted", "quiet", "first"))
            yield way, name, found, *others


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--sets", nargs="+", default=["banking77", "clinc150", "smp2017"])
    options.add_argument("--splits", nargs="+", default=["train", "dev", "test"])
    options.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    options.add_argument("--seeds", type=int, default=6)
    header = "Found", "As new", "Told twice", "False", "False, quiet month", "False, first month"
    print_table(["Logs", "Data", *header], table(options.parse_args()))
