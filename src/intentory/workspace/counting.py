"""Adding up the logs into a run's table. Each query keeps what the run before found about it."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from intentory.discovery.sites import crowded_sites, sites_of
from intentory.progress import track
from intentory.text.query_keys import query_ids
from intentory.traffic.ledger import Ledger, scan
from intentory.traffic.totals import changed_logs
from intentory.workers import Workers
from intentory.workspace.schema import CLICKS, DAYS, FINDINGS, QUERIES, TRAFFIC
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.table import Table

ROWS_IN_PARTITION = 1_000_000
_SURVEYED = 200_000  # rows, whose clicks show how finely to divide sites
_ROWS_IN_LOG = 2**40  # more than any log has, so that `order` sorts by log and then by row

_SUMS = pl.col(*TRAFFIC).sum()
_Piece = tuple[int, Path, int]  # a log's id, the file of its counted rows, and the first to take


@dataclass(frozen=True)
class Counted:
    table: Table
    crowded_sites: list[str]
    queries: int
    new: int  # of those


@dataclass(frozen=True)
class _Counting:
    table: Table
    earlier: Table
    adds_to_earlier: bool  # only new logs are read
    changed: bool  # the traffic
    crowded_sites: list[str]
    moved: pl.DataFrame
    run: int

    def scattered(self, partition: int) -> Path:
        return self.table.folder / "scattered" / str(partition)


def count(
    folder: Path, ledger: Ledger, before: Snapshot, moved: pl.DataFrame, workers: Workers
) -> Counted:
    """`moved` has the id and cluster of the queries that people have moved since `before`."""
    rows = {entry.id: scan([ledger.counted_file(entry)]) for entry in ledger.entries}
    lengths = {id: each.select(pl.len()).collect().item() for id, each in rows.items()}
    total = sum(lengths.values())
    table = Table(folder.resolve() / "table", total // ROWS_IN_PARTITION + 1)
    crowded = _crowded_sites(ledger.counted(), total)
    gone, come = changed_logs(before.ledger, ledger)
    adds = not gone and crowded == before.about.crowded_sites
    run = len(before.about.runs)
    work = _Counting(table, before.table, adds, bool(gone or come), crowded, moved, run)
    for partition in range(table.partitions):
        work.scattered(partition).mkdir(parents=True)
    pieces = [
        (entry.id, ledger.counted_file(entry).resolve(), start)
        for entry in (come if adds else ledger.entries)
        for start in range(0, lengths[entry.id], ROWS_IN_PARTITION)
    ]
    list(workers.map(_scatter, work, track(pieces, "Sorting")))
    sizes = list(workers.map(_add_up, work, track(range(table.partitions), "Adding up")))
    shutil.rmtree(table.folder / "scattered")
    return Counted(table, crowded, *map(sum, zip(*sizes, strict=True)))


def _crowded_sites(rows: pl.LazyFrame, total: int) -> list[str]:
    surveyed = pl.col("checksum").fill_null(0) % (total // _SURVEYED + 1) == 0
    clicked = rows.filter(surveyed, pl.col("clicks") > 0).drop_nulls("url")
    urls = clicked.group_by("url").agg(pl.sum("clicks")).collect(engine="streaming")
    return crowded_sites(urls["url"], urls["clicks"])


def _scatter(work: _Counting, piece: _Piece) -> None:
    """Write some rows of a log to the partitions of their queries."""
    log, file, start = piece
    taken = scan([file]).slice(start, ROWS_IN_PARTITION)
    rows = taken.select("key", "text", "day", "url", "count", "clicks", "failed").collect()
    # Ids are slow to compute, so a quick hash first finds the distinct keys. It is never stored.
    first, count = (hashes := rows["key"].hash()).is_first_distinct(), pl.col("count")
    url = rows.select(pl.when(pl.col("clicks") > 0).then("url")).to_series()
    rows = rows.with_row_index().with_columns(
        id=hashes.replace_strict(hashes.filter(first), query_ids(rows["key"].filter(first))),
        site=sites_of(url, work.crowded_sites),
        rated=count * pl.col("failed").is_not_null(),
        failed=count * pl.col("failed").fill_null(False),
    )
    # Added up first, or the rows of one heavy query would overfill its partition.
    cells = rows.group_by("id", "day", "site").agg(pl.min("index"), pl.sum("clicks"), _SUMS)
    cells = cells.sort("index")
    cells = cells.hstack(rows.select("key", "text")[cells["index"]]).select(
        pl.when(pl.col("id").is_first_distinct()).then(pl.col("key", "text")),
        *("id", "day", "site", "clicks", *TRAFFIC),
        order=pl.col("index").cast(pl.Int64) + log * _ROWS_IN_LOG + start,
        log=pl.lit(log, pl.Int32),
        partition=work.table.partition,
    )
    for (number,), each in cells.partition_by("partition", as_dict=True, include_key=False).items():
        target = work.scattered(number) / f"{log:09}-{start:012}"
        each.write_parquet(target, compression="lz4", statistics=False)


def _add_up(work: _Counting, partition: int) -> tuple[int, int]:
    """Write a partition. Gives the number of its queries, and of its new ones."""
    earlier = work.earlier.share_of(work.table, partition).collect()
    queries, days, clicks = [earlier.clear()], [DAYS.to_frame()], [CLICKS.to_frame()]
    if work.adds_to_earlier:
        queries = [earlier]
        days = [work.earlier.share_of(work.table, partition, "days").collect()]
        clicks = [work.earlier.share_of(work.table, partition, "clicks").collect()]
    own = ["id", "key", "text", "order", *TRAFFIC]
    if files := sorted(work.scattered(partition).iterdir()):
        cells = pl.read_parquet(files, glob=False)
        queries.append(cells)
        days.append(cells.select(DAYS.names()))
        clicks.append(cells.select(CLICKS.names()).drop_nulls())
    by_day = pl.concat(days).group_by("id", "day", "log").agg(_SUMS).filter(pl.col("count") > 0)
    work.table.write(partition, by_day.sort("id", "day"), "days")
    work.table.write(partition, pl.concat(clicks).group_by("id", "site").sum().sort("id"), "clicks")

    rows = pl.concat(each.select(own) for each in queries)
    firsts = rows.filter(pl.col("id").is_first_distinct()).drop(TRAFFIC)
    kept = earlier.select("id", *FINDINGS, "added", "arrived", "joined", was="count")
    placed = work.moved.join(kept.select("id", joined="arrived"), on="id")  # by a person, not a run
    rows = (
        firsts.join(rows.group_by("id").agg(_SUMS), on="id")
        .join(kept.update(placed, on="id"), on="id", how="left")
        .with_columns(
            pl.col("arrived").fill_null(work.run),
            text=pl.coalesce("text", "key"),
            added=pl.col("count") - pl.col("was").fill_null(0) if work.changed else "added",
        )
    )
    work.table.write(partition, rows.select(QUERIES.names()).cast(QUERIES).sort("id"))
    return len(rows), rows["cluster"].null_count()
