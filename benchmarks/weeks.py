"""What a synthetic week costs in a workspace that holds a year, beside that week alone."""

import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.common import COMMAND, measured, parser, print_table
from benchmarks.synthetic import sentences

_ROWS = 20_000  # in a week


def write_weeks(data, folder):
    """53 files. Queries are real sentences, drawn with a long tail."""
    random, texts = np.random.default_rng(0), sentences(data, "train")["text"].shuffle(0)
    weights = 1 / np.arange(1, len(texts) + 1) ** 1.1
    for week in range(53):
        monday = date(2026, 1, 5) + timedelta(weeks=week)
        log = pl.DataFrame(
            {"query": texts[random.choice(len(texts), _ROWS, p=weights / weights.sum())]}
        )
        log = log.with_columns(date=monday + pl.duration(days=pl.int_range(_ROWS) * 7 // _ROWS))
        log.write_parquet(folder / f"{week:02}.parquet")
    return sorted(folder.glob("*.parquet"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        *year, week = write_weeks(parser(__doc__).parse_args().data, folder := Path(scratch))
        runs = {
            "The year": (*year, "-o", folder / "year"),
            "One more week": (week, "-o", folder / "year"),
            "That week alone": (week, "-o", folder / "week"),
        }
        rows = (
            (name, f"{measured(*COMMAND, 'discover', *rest)[0]:.1f}") for name, rest in runs.items()
        )
        print_table(["Run", "Seconds"], rows)
