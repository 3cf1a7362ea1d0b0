"""The queries of a large log that are outside its sample, as a run stores them.

They are files with the columns of `queries`. Sums of like queries, each under a key of its own,
stand for them in every figure, and a table of daily traffic stands for the logs.
"""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from intentory.workspace.migrations import migrated_table
from intentory.workspace.schema import QUERIES

_ALIKE = ("cluster", "kind", "topic", "covered_by", "guess", "guess_confidence")
_ROUNDED = (pl.col("guess_confidence") * 20).floor() / 20
_ROUNDED_ALIKE = [*map(pl.col, _ALIKE[:-1]), _ROUNDED]
_KEY, KEY_OF_SUM = (
    "\t" + pl.concat_str([each.cast(pl.String).fill_null("") for each in columns], separator="\t")
    for columns in (map(pl.col, _ALIKE), _ROUNDED_ALIKE)
)


@dataclass(frozen=True)
class Tail:
    folder: Path  # the run's

    @cached_property
    def files(self) -> list[Path]:
        return sorted(self.folder.glob("tail/*.parquet"))

    @cached_property
    def sums(self) -> pl.DataFrame:
        return pl.read_parquet(self.folder / "tail-sums.parquet", glob=False)

    @property
    def daily(self) -> pl.LazyFrame:
        """key, day and count, where a key is that of a query outside the tail or of a sum."""
        return pl.scan_parquet(self.folder / "daily.parquet", glob=False)

    @property
    def size(self) -> int:
        return int(self.sums["queries"].sum())

    @property
    def queries(self) -> pl.LazyFrame:
        if not self.files:
            return pl.LazyFrame(schema=QUERIES)
        return pl.scan_parquet(self.files, glob=False)

    def rows(self, keys: pl.Series) -> pl.DataFrame:
        """Those of its queries that have these keys."""
        rows = self.queries.filter(pl.col("key").is_in(keys.implode()))
        return migrated_table(rows.collect(engine="streaming"), QUERIES)

    def sums_without(self, queries: pl.DataFrame) -> pl.DataFrame:
        less = _summed(queries).with_columns(-pl.col("count", "added", "queries"))
        sums = pl.concat([self.sums, less], how="diagonal").group_by(_ALIKE)
        return sums.agg(pl.max("key"), pl.sum("count", "added", "queries"))

    def add(self, name: str, queries: pl.DataFrame) -> None:
        """Store some of its queries. Any worker may, under a name of its own."""
        if len(queries := migrated_table(queries.with_columns(vector=None), QUERIES)):
            queries.write_parquet(self._new("tail", f"{name}.parquet"), compression_level=1)
        _summed(queries).write_parquet(self._new("parts", f"sums-{name}"))

    def add_daily(self, name: str, daily: pl.DataFrame) -> None:
        daily = daily.group_by("key", "day").agg(pl.sum("count"))
        daily.write_parquet(self._new("parts", f"daily-{name}"))

    def finish(self) -> None:
        """Add up what was stored, and clear the run's `parts` away."""
        parts = self.folder / "parts"
        sums, daily = (
            pl.scan_parquet([*parts.glob(name)], glob=False) for name in ("sums-*", "daily-*")
        )
        sums = sums.group_by(_ALIKE).sum().with_columns(key=_KEY)
        sums.sink_parquet(self.folder / "tail-sums.parquet")
        daily = daily.group_by("key", "day").sum().filter(pl.col("count") > 0)
        daily.sink_parquet(self.folder / "daily.parquet")
        shutil.rmtree(parts)

    def _new(self, folder: str, name: str) -> Path:
        (self.folder / folder).mkdir(exist_ok=True)
        return self.folder / folder / name


def _summed(queries: pl.DataFrame) -> pl.DataFrame:
    sizes = pl.sum("count", "added"), pl.len().cast(pl.Int64).alias("queries")
    return queries.group_by(_ROUNDED_ALIKE).agg(*sizes)


def keys_after_merges(merges: dict[int, int]) -> pl.Expr:
    """The keys of sums, once these clusters have become those."""
    cluster = pl.col("key").str.extract(r"^\t(\d+)").cast(pl.Int64).replace(merges)
    return pl.format("\t{}{}", cluster, pl.col("key").str.replace(r"^\t\d+", "")).alias("key")


def read_queries(file: Path) -> pl.DataFrame:
    return migrated_table(pl.read_parquet(file, glob=False), QUERIES)
