"""Time and memory of `discover`, and of what follows it, on synthetic logs."""

import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.common import COMMAND, measured, parser, peer, print_table
from benchmarks.synthetic import distinct_queries, write_log
from intentory.encoder.named import NAMED

_PART = 2_000  # queries that the peer encodes; its time is scaled from them
_DISTINCT = 0.12  # of the rows
_DECIDE = "import intentory, sys; intentory.Workspace(sys.argv[1]).merge(2, into=1)"


@contextmanager
def dask_cluster():
    """The address of a scheduler with two workers, all on 127.0.0.1."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        for command in (["scheduler", "--port", str(port)], worker, worker):
            arguments = [sys.executable, "-m", "dask", *command, *local]
            process = stack.enter_context(subprocess.Popen(arguments, stderr=subprocess.DEVNULL))
            stack.callback(process.terminate)
        yield address


def runs(arguments, rows, folder):
    """What was run, and its seconds and peak MiB."""
    log, work, distinct = folder / "log", folder / "work", int(_DISTINCT * rows)
    # In a process of its own, since Linux counts a parent's memory in its child's peak.
    writer = get_context("spawn").Process(
        target=write_log, args=(arguments.data, rows, distinct, log)
    )
    writer.start()
    writer.join()
    if arguments.dask:
        with dask_cluster() as address:
            yield (
                "discover --scheduler",
                measured(*COMMAND, "discover", log, "-o", work, "--scheduler", address),
            )
        return
    yield "discover", measured(*COMMAND, "discover", log, "-o", work)
    if arguments.after:
        yield "A merge, and the report", measured(sys.executable, "-c", _DECIDE, work)
        export = *COMMAND, "export", work, "--format", "queries", "-o", folder / "queries.parquet"
        yield "export queries", measured(*export)
    if arguments.beside:
        other = *arguments.beside.split(), "discover", log, "-o", folder / "other"
        yield "discover, the other release", measured(*other)


def table(arguments, peer_seconds):
    for rows in arguments.rows:
        distinct = int(_DISTINCT * rows)
        with tempfile.TemporaryDirectory() as scratch:
            for what, (seconds, memory) in runs(arguments, rows, Path(scratch)):
                ratio = (
                    f"{peer_seconds * distinct / _PART / seconds:.1f}" if what == "discover" else ""
                )
                yield f"{rows:,}", f"{distinct:,}", what, f"{seconds:.1f}", f"{memory:,.0f}", ratio


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rows", type=int, nargs="+", default=[10**n for n in range(4, 9)])
    options.add_argument("--after", action="store_true", help="also a decision and an export")
    options.add_argument("--dask", action="store_true", help="with a scheduler and two workers")
    options.add_argument("--beside", metavar="COMMAND", help="another release's `intentory`")
    arguments = options.parse_args()
    texts = distinct_queries(arguments.data, _PART, np.random.default_rng(1))["text"].to_list()
    small = NAMED["small"]
    seconds = peer(
        arguments.peers,
        "encoder",
        model=small.repository.split("/")[1],
        revision=small.revision,
        texts=texts,
    )
    header = ["Rows", "Distinct", "Run", "Seconds", "Peak MiB", "Times as fast as encoding alone"]
    print_table(header, table(arguments, seconds))
