"""The whole `discover` command against BERTopic's whole process, with the same encoder."""

import json
import os
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.common import COMMAND, ROOT, matched_accuracy, measured, parser, print_table, read
from intentory.text.key import query_key

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def told_the_count(data, folder):
    """Accuracy on the test rows, of what the command exports when it is given the true count."""
    work, table = folder / "told", folder / "queries.parquet"
    measured(*COMMAND, "discover", folder / "log.csv", "-o", work, "--clusters", 77)
    measured(*COMMAND, "export", work, "--format", "queries", "-o", table)
    placed = {query_key(text): to for text, to in pl.read_parquet(table)["text", "cluster"].rows()}
    test = read(data, "banking77", "test")
    return matched_accuracy(test["label"], (placed[query_key(text)] for text in test["text"]))


def main():
    given = parser(__doc__).parse_args()
    rows = read(given.data, "banking77", "train", "test").select(query="text")
    job = {"runs": [{"texts": rows["query"].to_list(), "encoder": ENCODER, "seed": 0}]}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows.write_csv(folder / "log.csv")
        rows.head(50).write_csv(folder / "few.csv")
        measured(*COMMAND, "discover", folder / "few.csv", "-o", folder / "few")  # fetches `small`
        ours = measured(*COMMAND, "discover", folder / "log.csv", "-o", folder / "work")
        print(f"Accuracy with --clusters 77: {100 * told_the_count(given.data, folder):.1f}")
    script = ROOT / "benchmarks/peers/bertopic_topics.py"
    with tempfile.TemporaryDirectory() as kernels:
        os.environ["NUMBA_CACHE_DIR"] = kernels  # the first run compiles some that the second finds
        first, later = (measured(given.peers, script, stdin=json.dumps(job)) for _ in range(2))
    runs = {"intentory": ours, "BERTopic, its first run": first, "BERTopic, later runs": later}
    print_table(
        [f"{len(rows):,} queries", "Seconds", "Peak MiB", "Times intentory's"],
        (
            (name, f"{seconds:.1f}", f"{peak:.0f}", f"{seconds / ours[0]:.1f}")
            for name, (seconds, peak) in runs.items()
        ),
    )


if __name__ == "__main__":
    main()
