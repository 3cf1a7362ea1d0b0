"""Polars and DuckDB on the two jobs of the table of queries: adding up a log, and grouping it.

DuckDB is a peer, so install it beside this checkout: `pip install duckdb --target DIR`.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.common import measured, print_table

_POLARS = """
import sys
from pathlib import Path
import polars as pl
from intentory.workers import Workers
from intentory.workspace.counting import count
from intentory.workspace.snapshot import Snapshot
import intentory
work, scratch = intentory.Workspace(sys.argv[1]), Path(sys.argv[2])
"""
_DUCKDB = """
import sys, duckdb, json
run = f"{sys.argv[1]}/" + json.load(open(f"{sys.argv[1]}/intentory.json"))["current"]
db = duckdb.connect(config={"memory_limit": "1GB", "temp_directory": sys.argv[2]})
db.execute("SET preserve_insertion_order = false")
"""
JOBS = {
    ("Add up", "Polars"): _POLARS
    + """
moved = pl.DataFrame(schema={"id": pl.Int64, "cluster": pl.Int64})
count(scratch, work.snapshot.ledger, Snapshot(None), moved, Workers())
""",
    ("Add up", "DuckDB"): _DUCKDB
    + """
for name, columns, keys in [
    ("queries", "key, arg_min(text, position), min(position), sum(count)", "key"),
    ("days", "hash(key), day, sum(count)", "1, 2"),
    ("clicks", "hash(key), split_part(url, '/', 3), sum(clicks)", "1, 2"),
]:
    rows = f"SELECT {columns} FROM '{run}/traffic/*.parquet' GROUP BY {keys}"
    db.execute(f"COPY ({rows}) TO '{sys.argv[2]}/{name}.parquet' (COMPRESSION zstd)")
""",
    ("Group", "Polars"): _POLARS + "work.state.sums, work.state.daily",
    ("Group", "DuckDB"): _DUCKDB
    + """
queries, days = (f"'{run}/table/{name}-*.parquet'" for name in ("queries", "days"))
alike = "cluster, kind, covered_by"
db.execute(f"SELECT {alike}, topic, guess, sum(count) FROM {queries} GROUP BY ALL").fetchall()
joined = f"{days} d JOIN {queries} USING (id)"
db.execute(f"SELECT day, {alike}, sum(d.count) FROM {joined} GROUP BY ALL").fetchall()
""",
}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("workspace", type=Path)
    workspace, rows = options.parse_args().workspace, []
    for (job, engine), program in JOBS.items():
        with tempfile.TemporaryDirectory() as scratch:
            seconds, memory = measured(sys.executable, "-c", program, workspace, scratch)
        rows.append((job, engine, f"{seconds:.0f}", f"{memory:,.0f}"))
    print_table(["Job", "Engine", "Seconds", "Peak MiB"], rows)
