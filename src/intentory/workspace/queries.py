"""The queries that a run works on: all those of its logs, or the sample of a large one."""

from dataclasses import dataclass

import polars as pl

from intentory.discovery.sites import sites_of
from intentory.traffic.ledger import Ledger
from intentory.traffic.totals import changed_logs, recounted
from intentory.workspace.evidence import CARRIED, carried
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.state import State

_MOST_QUERIES, _MOST_ROWS = 200_000, 5_000_000  # a log with more goes in parts


@dataclass(frozen=True)
class Queries:
    table: pl.DataFrame  # as a Task's; new ones have no cluster
    clicks: pl.DataFrame  # key, site and clicks
    outside: int = 0  # how many more are in parts on disk
    unassigned: int = 0  # of those


def goes_in_parts(before: Snapshot, ledger: Ledger, sample: int) -> bool:
    rows = sum(entry.content.rows for entry in ledger.entries if entry.counted)
    if rows > _MOST_ROWS or (before.stored_tail and before.stored_tail.files):
        return True
    _, come = changed_logs(before.ledger, ledger)
    keys = [before.queries.lazy(), *([ledger.counted(*come)] if come else [])]
    distinct = pl.concat(each.select("key") for each in keys).select(
        pl.col("key").hash().n_unique()
    )
    return bool(distinct.collect(engine="streaming").item() > max(_MOST_QUERIES, sample))


def in_memory(state: State, ledger: Ledger) -> Queries:
    earlier = next(carried(state)).select("text", *CARRIED)
    table = recounted(earlier, state.snapshot.ledger, ledger).with_columns(
        pl.col("arrived").fill_null(state.run_number + 1),
        pinned=pl.col("key").is_in(state.pinned.implode()),
    )
    return Queries(table, _clicks_by_site(ledger.counted()))


def _clicks_by_site(rows: pl.LazyFrame) -> pl.DataFrame:
    clicks = rows.filter(pl.col("clicks") > 0).drop_nulls("url")
    urls = clicks.group_by("url").agg(pl.sum("clicks")).sort("url").collect()
    sites = urls.select("url", site=sites_of(urls["url"], urls["clicks"])).drop_nulls()
    return (
        clicks.join(sites.lazy(), on="url").group_by("key", "site").agg(pl.sum("clicks")).collect()
    )
