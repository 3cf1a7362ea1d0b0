"""What a synthetic week costs in a workspace that holds a year, beside that week alone."""

import tempfile
from datetime import date, timedelta
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.common import COMMAND, measured, parser, print_table
from benchmarks.synthetic import distinct_queries, sentences


def write_weeks(data, folder, rows, distinct=None):
    """53 files, drawn with a long tail from real sentences, or from that many synthetic ones."""
    random = np.random.default_rng(0)
    queries = distinct_queries(data, distinct, random) if distinct else sentences(data, "train")
    texts = queries["text"].shuffle(0)
    weights = 1 / np.arange(1, len(texts) + 1) ** 1.1
    for week in range(53):
        monday = date(2026, 1, 5) + timedelta(weeks=week)
        log = pl.DataFrame(
            {"query": texts[random.choice(len(texts), rows, p=weights / weights.sum())]}
        )
        log = log.with_columns(date=monday + pl.duration(days=pl.int_range(rows) * 7 // rows))
        log.write_parquet(folder / f"{week:02}.parquet")


def runs(arguments, folder):
    # In a process of its own, since Linux counts a parent's memory in its child's peak.
    given = arguments.data, folder, arguments.rows, arguments.distinct
    writer = get_context("spawn").Process(target=write_weeks, args=given)
    writer.start()
    writer.join()
    *year, week = sorted(folder.glob("*.parquet"))
    for name, logs, work in (
        ("The year", year, "year"),
        ("One more week", [week], "year"),
        ("That week alone", [week], "week"),
    ):
        seconds, memory = measured(*COMMAND, "discover", *logs, "-o", folder / work)
        yield name, f"{seconds:.1f}", f"{memory:,.0f}"


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rows", type=int, default=20_000, help="in a week")
    options.add_argument("--distinct", type=int, help="synthetic queries to draw from")
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Run", "Seconds", "Peak MiB"], runs(options.parse_args(), Path(scratch)))
