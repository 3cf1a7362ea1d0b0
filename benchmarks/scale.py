"""Time and memory of `discover` on synthetic logs, against merely encoding their queries."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import COMMAND, measured, parser, peer, print_table
from benchmarks.synthetic import distinct_queries, write_log
from intentory.encoder.choice import NAMED

_PART = 2_000  # queries that the peer encodes; its time is scaled from them


def run(data, rows, peer_seconds):
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch) / "log.csv"
        write_log(data, rows, log)
        seconds, memory = measured(*COMMAND, "discover", log, "-o", Path(scratch) / "work")
    theirs = peer_seconds * (rows // 10) / _PART
    sizes = f"{rows:,}", f"{rows // 10:,}"
    return *sizes, f"{seconds:.1f}", f"{memory:,.0f}", f"{theirs:,.0f}", f"{theirs / seconds:.1f}"


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rows", type=int, nargs="+", default=[10**n for n in range(4, 8)])
    arguments = options.parse_args()
    texts = distinct_queries(arguments.data, _PART, np.random.default_rng(1))["text"].to_list()
    model, revision = NAMED["small"]
    seconds = peer(arguments.peers, "encoder", model=model, revision=revision, texts=texts)
    print_table(
        ["Rows", "Distinct", "Seconds", "Peak MiB", "sentence-transformers, seconds", "Ratio"],
        (run(arguments.data, rows, seconds) for rows in arguments.rows),
    )
