"""The table of queries on disk, with their traffic by day and their clicks.

Each partition holds one range of ids in three files, so any worker can process it alone. A small
log has one partition.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Literal

import polars as pl

from intentory.workspace.schema import CLICKS, DAYS, QUERIES

Name = Literal["queries", "days", "clicks"]
_SCHEMAS = {"queries": QUERIES, "days": DAYS, "clicks": CLICKS}
_SLICES = 2**32  # of the ids; a partition has a whole number of them


@dataclass(frozen=True)
class Table:
    folder: Path = Path()
    partitions: int = 0

    @property
    def partition(self) -> pl.Expr:
        """The one that holds each `id`."""
        return (pl.col("id") // _SLICES + _SLICES // 2) * self.partitions // _SLICES

    def scan(self, partition: int, name: Name = "queries") -> pl.LazyFrame:
        return pl.scan_parquet(self._file(partition, name), glob=False)

    def write(self, partition: int, rows: pl.DataFrame, name: Name = "queries") -> None:
        """In one step, so that another worker can take over from one that dies."""
        scratch = (file := self._file(partition, name)).with_suffix(".partial")
        rows.write_parquet(scratch, compression_level=1, statistics=False)
        scratch.replace(file)

    def whole(self, name: Name = "queries") -> pl.LazyFrame:
        return self._concat([self.scan(each, name) for each in range(self.partitions)], name)

    def rows(self, ids: pl.Series, name: Name = "queries") -> pl.DataFrame:
        """Those with these ids, in the order of the ids' values."""
        homes = ids.to_frame("id").group_by(home=self.partition).agg("id").sort("home")
        found = [
            copied(self.scan(home, name).filter(pl.col("id").is_in(wanted.implode())).collect())
            for home, wanted in zip(homes["home"], homes["id"], strict=True)
            if self.partitions
        ]
        return pl.concat(found) if found else _SCHEMAS[name].to_frame()

    def clicks_by_cluster(self) -> pl.DataFrame:
        """cluster, site and clicks."""
        pairs = (self.scan(n, "clicks").join(self.scan(n), on="id") for n in range(self.partitions))
        return summed(
            (each.select("cluster", "site", "clicks") for each in pairs), "cluster", "site"
        )

    def share_of(self, other: "Table", partition: int, name: Name = "queries") -> pl.LazyFrame:
        """The rows that belong in this partition of an `other` table, which may have more."""
        first = partition * self.partitions // other.partitions
        last = -(-(partition + 1) * self.partitions // other.partitions)
        scans = [self.scan(each, name) for each in range(first, last)]
        return self._concat(scans, name).filter(other.partition == partition)

    @staticmethod
    def _concat(scans: list[pl.LazyFrame], name: Name) -> pl.LazyFrame:
        return pl.concat(scans) if scans else pl.LazyFrame(schema=_SCHEMAS[name])

    def _file(self, partition: int, name: Name) -> Path:
        return self.folder / f"{name}-{partition}.parquet"


def summed(pieces: Iterable[pl.LazyFrame], *by: str) -> pl.DataFrame:
    """The sums of the other columns. Only one piece's sums are held beside the total."""
    sums = (copied(each.group_by(by).sum().collect()) for each in pieces)
    return reduce(lambda total, more: copied(pl.concat([total, more]).group_by(by).sum()), sums)


def copied(rows: pl.DataFrame) -> pl.DataFrame:
    """With texts of its own. Those that are taken from a larger table keep all of that alive."""
    return rows.with_columns(pl.col(pl.String) + "")
