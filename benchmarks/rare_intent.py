"""Whether `discover` finds an intent of 0.02% that is planted in a synthetic log."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import intentory
from benchmarks.common import parser, print_table, read
from benchmarks.synthetic import decorated, write_log

# Intents that the log's own two sets lack, by their file.
PLANTED = {
    "dev": {
        ("snips", "train"): ["RateBook", "SearchCreativeWork", "AddToPlaylist"],
        ("stackoverflow", "train"): ["excel", "svn", "haskell"],
        ("simplequestions", "dev"): ["P136", "P19", "P27", "R136"],
    },
    "test": {("snips", "train"): ["SearchScreeningEvent"]},
}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--distinct", type=int, default=1_000_000)
    options.add_argument("--split", choices=PLANTED, default="test")
    options.add_argument("--keep", type=Path, help="a folder for the log and the workspace")
    arguments = options.parse_args()
    size = arguments.distinct // 5_000
    planted = pl.concat(
        read(arguments.data, *file).filter(label=name).select("text", "label").head(size)
        for file, names in PLANTED[arguments.split].items()
        for name in names
    )
    planted = planted.with_columns(text=decorated(planted["text"], np.random.default_rng(1)))
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        distinct = arguments.distinct
        write_log(
            arguments.data, distinct + distinct // 10, distinct, folder / "log", planted["text"]
        )
        work = intentory.discover(folder / "log", folder / "work")
        found = planted.join(work.queries, on="text").group_by("label", "cluster").len()
        found = found.join(work.clusters, on="cluster")
        opened = work.clusters.filter(group="other", kind="request")  # by the second look
    # The cluster that shows the intent best: by F1, since a large one may hold more by chance.
    found = found.sort(pl.col("len") / (pl.col("queries") + size)).unique("label", keep="last")
    rows = found.select("label", pl.lit(size), "len", "queries", "suggested_name").rows()
    print_table(
        ["Intent", "Planted", "In its best cluster", "That cluster's size", "Its name"], rows
    )
    others = opened.join(found, on="cluster", how="anti")["suggested_name"]
    print(f"\nOther clusters that the second look opened: {len(others)} ({', '.join(others)})")
