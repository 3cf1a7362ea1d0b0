"""Filling the parts of a large log with its rows, and with what the earlier run found.

An incremental run deals only the logs that changed, the earlier sample, and the queries of the
tail that those logs have. The others go straight into the new tail.
"""

from pathlib import Path

import polars as pl

from intentory.discovery.large.sampling import EACH_CLUSTER
from intentory.discovery.sites import sites_of
from intentory.progress import track
from intentory.traffic.ledger import Ledger, scan
from intentory.traffic.totals import changed_logs
from intentory.workers import Workers
from intentory.workspace.evidence import CARRIED, carried
from intentory.workspace.partitions import ID, Partitions
from intentory.workspace.state import State
from intentory.workspace.tail import Tail, keys_after_merges, read_queries

ROWS_IN_PART = 1_000_000
_NOWHERE = pl.lit(None, pl.Int64)  # as `previous`: this run takes no query out of a cluster
_RUN = 2**40  # more rows than any run has, so that a later run's come later in `order`

Piece = tuple[Path, int, int]  # a log's counted rows, their sign, and the first to take


def dealt(
    tail: Tail,
    ledger: Ledger,
    state: State,
    workers: Workers,
    sample: int,
    seed: int,
    incremental: bool,
) -> Partitions:
    """The parts of the run that is to write this `tail`."""
    before = state.snapshot.ledger
    files = _changes(before, ledger) if incremental else _changes(Ledger(Path()), ledger)
    lengths = [scan([file]).select(pl.len()).collect().item() for file, _ in files]
    count = sum(n for n, (_, sign) in zip(lengths, files, strict=True) if sign) // ROWS_IN_PART + 1
    grew, run = any(changed_logs(before, ledger)), state.run_number + 1
    parts = Partitions(
        tail.folder / "parts",
        count,
        run,
        grew,
        incremental,
        sample,
        seed,
        state.pinned,
        _members(state, seed),
    )
    for part in range(count):
        parts.file(part, "").mkdir(parents=True)
    pieces = [
        (file.resolve(), sign, start)
        for (file, sign), length in zip(files, lengths, strict=True)
        for start in range(0, length, ROWS_IN_PART)
    ]
    list(workers.map(_deal_traffic, parts, track([*enumerate(pieces)], "Adding up")))
    if incremental:
        _carry(parts, state, tail, workers)
    else:
        for number, earlier in enumerate(carried(state)):
            parts.deal(earlier.select(ID, *CARRIED[1:]), f"earlier-{number}")
    return parts


def _members(state: State, seed: int) -> pl.Series:
    """The keys of a few fitted queries of each cluster, first those that have a vector."""
    queries = state.snapshot.queries.select("key", "fitted", "vector")
    fitted = queries.with_columns(cluster=state.assignments.cluster).filter("fitted")
    ranked = fitted.sort(pl.col("vector").is_null(), ID.hash(seed))
    return ranked.group_by("cluster").head(EACH_CLUSTER)["key"]


def _changes(before: Ledger, after: Ledger) -> list[tuple[Path, int]]:
    """The files to add (1) and to take away (-1), and those (0) that may have a count of 0 for a
    query that is otherwise gone."""
    gone, come = changed_logs(before, after)
    tallies = [e for e in after.entries if gone and e.content.is_tally and e not in come]
    return [
        *((after.counted_file(entry), 1) for entry in come),
        *((before.counted_file(entry), -1) for entry in gone),
        *((after.counted_file(entry), 0) for entry in tallies),
    ]


def _deal_traffic(parts: Partitions, piece: tuple[int, Piece]) -> None:
    number, (file, sign, start) = piece
    taken = scan([file]).slice(start, ROWS_IN_PART).filter((pl.col("count") == 0) | (sign != 0))
    rows = taken.select("key", "text", "day", "url", "count", "clicks").collect()
    url = rows.select(pl.when(pl.col("clicks") > 0).then("url")).to_series()
    rows = rows.with_columns(ID, site=sites_of(url, rows["clicks"])).with_row_index()
    # Added up first, or the rows of one heavy query would overfill its part.
    cells = rows.group_by("id", "day", "site").agg(pl.min("index"), pl.sum("count", "clicks"))
    cells = cells.sort("index")
    first = parts.incremental * parts.run * _RUN + number * ROWS_IN_PART
    rows = cells.hstack(rows.select("key", "text")[cells["index"]]).select(
        pl.when(pl.col("id").is_first_distinct()).then(pl.col("key", "text")),
        *("id", "day", "site", pl.col("count", "clicks") * sign),
        sign=pl.lit(sign, pl.Int8),
        order=pl.col("index").cast(pl.Int64) + first,
    )
    parts.deal(rows, f"traffic-{number:09}")


def _carry(parts: Partitions, state: State, tail: Tail, workers: Workers) -> None:
    before, merges = state.snapshot, state.merges
    assert before.tail is not None
    sample = before.queries.with_columns(
        cluster=pl.Series(state.assignments.cluster, dtype=pl.Int64), previous=_NOWHERE
    )
    parts.deal(sample.with_columns(ID, in_tail=False), "earlier")
    parts.deal(before.clicks.select(ID, "site", "clicks"), "old-clicks")
    daily, summed = before.tail.daily, pl.col("key").str.starts_with("\t")
    parts.deal(daily.filter(~summed).select(ID, "day", "count").collect(), "daily-old")
    tail.add_daily("old", daily.filter(summed).with_columns(keys_after_merges(merges)).collect())

    files = [*parts.folder.glob("*/traffic-*")]
    ids = pl.scan_parquet(files, glob=False).select("id").unique()
    ids.sink_parquet(parts.folder / "ids")
    pieces = [*enumerate(file.resolve() for file in before.tail.files)]
    list(workers.map(_carry_file, (parts, tail, merges), track(pieces, "Updating")))


def _carry_file(shared: tuple[Partitions, Tail, dict[int, int]], piece: tuple[int, Path]) -> None:
    (parts, tail, merges), (number, file) = shared, piece
    queries = read_queries(file).with_columns(
        pl.col("cluster").replace(merges), ID, in_tail=True, previous=_NOWHERE
    )
    changed = pl.col("id").is_in(pl.read_parquet(parts.folder / "ids", glob=False)["id"].implode())
    changed = pl.lit(queries.select(changed).to_series())
    parts.deal(queries.filter(changed), f"earlier-{number}")
    tail.add(f"old-{number}", queries.filter(~changed).with_columns(added=0))
