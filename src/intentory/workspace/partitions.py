"""The queries of a log that is too large for memory, in parts on disk.

Rows are dealt to parts by the hash of their key, so each part can be added up alone, by any
worker. Only the sample comes back.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from intentory.discovery.sites import sites_of
from intentory.progress import track
from intentory.traffic.ledger import Ledger, scan
from intentory.traffic.totals import changed_logs
from intentory.workers import Workers
from intentory.workspace.state import State

CARRIED = ("key", "count", "added", "cluster", "score", "fitted", "kind", "topic", "arrived")
ROWS_IN_PART = 1_000_000
_HEAVY = 0.25  # of a part's share of the sample goes to the most traffic, as in `choose_sample`
# Never stored. Among ten million queries, two share one in about one log of 400,000.
_ID = pl.col("key").hash().alias("id")
_TEXT = pl.coalesce("text", "key").alias("text")


@dataclass(frozen=True)
class Partitions:
    folder: Path
    count: int
    run: int  # its number
    grew: bool  # whether the run changed the traffic
    sample: int
    seed: int
    pinned: pl.Series  # keys that belong in the sample

    @classmethod
    def of(
        cls, folder: Path, ledger: Ledger, state: State, workers: Workers, sample: int, seed: int
    ) -> Self:
        files = [ledger.counted_file(entry).resolve() for entry in ledger.entries]
        lengths = [scan([file]).select(pl.len()).collect().item() for file in files]
        grew = any(changed_logs(state.snapshot.ledger, ledger))
        count, run = sum(lengths) // ROWS_IN_PART + 1, state.run_number + 1
        parts = cls(folder.resolve(), count, run, grew, sample, seed, state.pinned)
        for part in range(parts.count):
            parts.file(part, "").mkdir(parents=True)
        pieces = [
            (file, start)
            for file, length in zip(files, lengths, strict=True)
            for start in range(0, length, ROWS_IN_PART)
        ]
        list(workers.map(cls._deal_traffic, parts, track([*enumerate(pieces)], "Adding up")))
        for number, earlier in enumerate(state.carried()):
            parts._deal(earlier.select(_ID, *CARRIED[1:]), f"earlier-{number}")
        return parts

    def file(self, part: int, name: str) -> Path:
        return self.folder / str(part) / name

    def table(self, part: int, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.file(part, name), glob=False)

    def sampled(self, workers: Workers) -> tuple[pl.DataFrame, pl.DataFrame, int]:
        """Add each part up. Gives the sample, its clicks, and the number of all queries."""
        parts = workers.map(Partitions._add_up, self, track(range(self.count), "Sampling"))
        queries, clicks, sizes = zip(*parts, strict=True)
        return pl.concat(queries).sort("order"), pl.concat(clicks), sum(sizes)

    def _deal_traffic(self, piece: tuple[int, tuple[Path, int]]) -> None:
        number, (file, start) = piece
        columns = "key", "text", "day", "url", "count", "clicks"
        rows = scan([file]).slice(start, ROWS_IN_PART).select(columns).collect()
        url = rows.select(pl.when(pl.col("clicks") > 0).then("url")).to_series()
        rows = rows.with_columns(_ID, site=sites_of(url, rows["clicks"])).with_row_index()
        # Added up first, or the rows of one heavy query would overfill its part.
        cells = rows.group_by("id", "day", "site").agg(pl.min("index"), pl.sum("count", "clicks"))
        cells = cells.sort("index")
        spelled = rows.select("key", "text")[cells["index"]]
        rows = cells.hstack(spelled).select(
            pl.when(pl.col("id").is_first_distinct()).then(pl.col("key", "text")),
            *("id", "day", "site", "count", "clicks"),
            order=pl.col("index").cast(pl.Int64) + number * ROWS_IN_PART,
        )
        self._deal(rows, f"traffic-{number:09}")

    def _deal(self, rows: pl.DataFrame, name: str) -> None:
        dealt = rows.with_columns(part=pl.col("id") % self.count)
        tables = dealt.partition_by("part", as_dict=True, include_key=False)
        for part in range(self.count):
            self._write(tables.get((part,), rows.clear()), part, name)

    def _write(self, table: pl.DataFrame, part: int, name: str) -> None:
        table.write_parquet(self.file(part, name), compression="lz4", statistics=False)

    def _dealt(self, part: int, kind: str) -> pl.DataFrame:
        return pl.read_parquet(sorted(self.file(part, "").glob(f"{kind}-*")), glob=False)

    def _add_up(self, part: int) -> tuple[pl.DataFrame, pl.DataFrame, int]:
        rows, earlier = self._dealt(part, "traffic"), self._dealt(part, "earlier")
        firsts = rows.filter(pl.col("id").is_first_distinct()).select("id", "key", _TEXT, "order")
        totals = firsts.join(rows.group_by("id").agg(total=pl.sum("count")), on="id")
        growth = pl.col("total") - pl.col("count").fill_null(0)
        queries = (
            totals.join(earlier, on="id", how="left")
            .with_columns(
                pl.col("arrived").fill_null(self.run),
                count="total",
                added=growth if self.grew else "added",
                pinned=pl.col("key").is_in(self.pinned.implode()),
            )
            .drop("total")
        )
        sampled = self._sampled(queries)
        clicks = rows.drop_nulls("site").group_by("id", "site").agg(pl.sum("clicks"))
        self._write(queries.filter(~sampled), part, "rest")
        self._write(queries.filter(sampled), part, "sample")
        self._write(clicks, part, "clicks")
        self._write(rows.select("id", "day", "count").drop_nulls(), part, "daily")
        sample = self.table(part, "sample")  # a copy, or its texts would keep all the part's alive
        clicks = clicks.join(sample, on="id").select("key", pl.col("site") + "", "clicks")
        return sample, clicks, len(queries)

    def _sampled(self, queries: pl.DataFrame) -> pl.Series:
        """The heaviest, then at random: new queries for at least half, and those with vectors."""
        size, draw = -(-self.sample // self.count), pl.col("id").hash(self.seed)
        new = queries.filter(pl.col("fitted").is_null())
        old = queries.filter(pl.col("fitted").is_not_null())
        places = min(len(new), max(size // 2, size - len(old)))
        chosen = [queries.filter("pinned")["key"]]
        for group, count in ((new, places), (old, size - places)):
            heavy = group.top_k(int(count * _HEAVY), by=["count", draw])["key"]
            order = [pl.col("key").is_in(heavy.implode()), pl.col("fitted").fill_null(False), draw]
            chosen.append(group.top_k(count, by=order)["key"])
        return queries["key"].is_in(pl.concat(chosen).implode())
