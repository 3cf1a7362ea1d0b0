"""The queries of a log that is too large for memory, in parts on disk.

Rows are dealt to parts by the hash of their key (`dealing.py`), so each part can be added up alone,
by any worker. Only the sample comes back.
"""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from intentory.discovery.large.sampling import HEAVY
from intentory.progress import track
from intentory.workers import Workers
from intentory.workspace.queries import Queries

# Never stored. Among ten million queries, two share one in about one log of 400,000.
ID = pl.col("key").hash().alias("id")
_TEXT = pl.coalesce("text", "key").alias("text")


@dataclass(frozen=True)
class Partitions:
    folder: Path
    count: int
    run: int  # its number
    grew: bool  # whether the run changed the traffic
    incremental: bool  # whether the parts hold only that change
    sample: int
    seed: int
    pinned: pl.Series  # keys that belong in the sample
    members: pl.Series  # and those that keep each earlier cluster in it

    def file(self, part: int, name: str) -> Path:
        return self.folder / str(part) / name

    def table(self, part: int, name: str) -> pl.DataFrame:
        """The tables whose names start so, as one."""
        return pl.read_parquet(sorted(self.file(part, "").glob(f"{name}*")), glob=False)

    def write(self, table: pl.DataFrame, part: int, name: str) -> None:
        table.write_parquet(self.file(part, name), compression="lz4", statistics=False)

    def deal(self, rows: pl.DataFrame, name: str) -> None:
        dealt = rows.with_columns(part=pl.col("id") % self.count)
        tables = dealt.partition_by("part", as_dict=True, include_key=False)
        for part in range(self.count):
            self.write(tables.get((part,), rows.clear()), part, name)

    def sampled(self, workers: Workers) -> Queries:
        """Add each part up, and take its share of the sample."""
        parts = list(workers.map(Partitions._add_up, self, track(range(self.count), "Sampling")))
        return Queries(
            pl.concat(each.table for each in parts).sort("order"),
            pl.concat(each.clicks for each in parts),
            sum(each.outside for each in parts),
            sum(each.unassigned for each in parts),
        )

    def _add_up(self, part: int) -> Queries:
        rows = self.table(part, "traffic")
        queries = self._counted(rows, self.table(part, "earlier"))
        sampled = self._sampled(queries)
        clicks = rows.drop_nulls("site").select("id", "site", "clicks")
        if self.incremental:
            clicks = pl.concat([clicks, self.table(part, "old-clicks")])
        clicks = clicks.group_by("id", "site").agg(pl.sum("clicks")).filter(pl.col("clicks") > 0)
        self.write(rest := queries.filter(~sampled), part, "rest")
        self.write(queries.filter(sampled), part, "sample")
        self.write(clicks, part, "clicks")
        self.write(rows.select("id", "day", "count").drop_nulls(), part, "daily")
        sample = self.table(part, "sample")  # a copy, or its texts would keep all the part's alive
        clicks = copied(clicks.join(sample, on="id").select("key", "site", "clicks"))
        return Queries(sample, clicks, len(rest), rest["cluster"].null_count())

    def _counted(self, rows: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
        """A query whose rows have all been replaced is no longer `present`."""
        firsts = rows.filter(pl.col("id").is_first_distinct()).select("id", "key", _TEXT, "order")
        totals = rows.group_by("id").agg(total=pl.sum("count"), present=pl.col("sign").max() >= 0)
        totals = firsts.join(totals, on="id")
        was, now = pl.col("count").fill_null(0), pl.col("total").fill_null(0)
        if self.incremental:
            now, either = was + now, ["key", "text", "order"]
            queries = (
                earlier.join(totals, on="id", how="full", coalesce=True)
                .with_columns(pl.coalesce(name, f"{name}_right") for name in either)
                .drop(f"{name}_right" for name in either)
            )
        else:
            queries = totals.join(earlier, on="id", how="left").with_columns(in_tail=False)
        return queries.with_columns(
            pl.col("arrived").fill_null(self.run),
            count=now,
            added=now - was if self.grew else "added",
            present=pl.col("present").fill_null(True) | (now > 0),
            pinned=pl.col("key").is_in(self.pinned.implode()),
        ).drop("total")

    def _sampled(self, queries: pl.DataFrame) -> pl.Series:
        """The heaviest, then at random: new queries for at least half, and those with vectors."""
        size, draw = -(-self.sample // self.count), pl.col("id").hash(self.seed)
        # The earlier traffic of a query in the tail is in a sum, so it cannot leave.
        free = queries.filter("present", ~pl.col("in_tail").fill_null(False))
        new, old = free.filter(pl.col("fitted").is_null()), free.drop_nulls("fitted")
        places = min(len(new), max(size // 2, size - len(old)))
        chosen = [
            free.filter(pl.col("pinned") | pl.col("key").is_in(self.members.implode()))["key"]
        ]
        for group, count in ((new, places), (old, size - places)):
            heavy = group.top_k(int(count * HEAVY), by=["count", draw])["key"]
            order = [pl.col("key").is_in(heavy.implode()), pl.col("fitted").fill_null(False), draw]
            chosen.append(group.top_k(count, by=order)["key"])
        return queries["key"].is_in(pl.concat(chosen).implode())


def copied(table: pl.DataFrame) -> pl.DataFrame:
    """With texts of its own. Those that are taken from a larger table keep all of that alive."""
    return table.with_columns(pl.col(pl.String) + "")
