"""The queries of a log that is too large for memory, in parts on disk.

Rows are dealt to parts by the hash of their key, so each part can be added up alone, by any
worker. Only the sample comes back.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from intentory.progress import track
from intentory.traffic.ledger import Ledger, scan
from intentory.traffic.totals import changed_logs
from intentory.workers import Workers
from intentory.workspace.clicks import clicks_by_site
from intentory.workspace.state import State

CARRIED = ("key", "count", "added", "cluster", "score", "fitted", "kind", "topic", "arrived")
ROWS_IN_PART = 1_000_000
_HEAVY = 0.25  # of a part's share of the sample goes to the most traffic, as in `choose_sample`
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
            (log, file, start)
            for log, (file, length) in enumerate(zip(files, lengths, strict=True))
            for start in range(0, length, ROWS_IN_PART)
        ]
        list(workers.map(cls._deal_traffic, parts, track(pieces, "Adding up")))
        for number, earlier in enumerate(state.carried()):
            parts._deal(earlier.select(CARRIED), f"earlier-{number}")
        return parts

    def file(self, part: int, name: str) -> Path:
        return self.folder / str(part) / name

    def table(self, part: int, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.file(part, name), glob=False)

    def sampled(self, workers: Workers) -> tuple[pl.DataFrame, pl.DataFrame, int]:
        """Add each part up. Gives the sample, its clicks, and the number of all queries."""
        parts = workers.map(Partitions._add_up, self, track(range(self.count), "Sampling"))
        queries, clicks, sizes = zip(*parts, strict=True)
        return pl.concat(queries).sort("order", "key"), pl.concat(clicks), sum(sizes)

    def _deal_traffic(self, piece: tuple[int, Path, int]) -> None:
        log, file, start = piece
        rows = (
            scan([file])
            .slice(start, ROWS_IN_PART)
            .select("key", "text", "day", "url", "count", "clicks")
        )
        order = pl.int_range(pl.len(), dtype=pl.Int64) + (log << 40) + start
        self._deal(rows.collect().with_columns(order=order), f"traffic-{log}-{start}")

    def _deal(self, rows: pl.DataFrame, name: str) -> None:
        dealt = rows.with_columns(part=pl.col("key").hash() % self.count)
        tables = dealt.partition_by("part", as_dict=True, include_key=False)
        for part in range(self.count):
            table = tables.get((part,), rows.clear())
            table.write_parquet(self.file(part, name), compression="lz4", statistics=False)

    def _dealt(self, part: int, kind: str) -> pl.DataFrame:
        files = sorted(self.file(part, "").glob(f"{kind}-*"))
        rows = pl.read_parquet(files, glob=False)
        for file in files:
            file.unlink()
        return rows

    def _add_up(self, part: int) -> tuple[pl.DataFrame, pl.DataFrame, int]:
        rows, earlier = self._dealt(part, "traffic").sort("order"), self._dealt(part, "earlier")
        totals = rows.group_by("key").agg(_TEXT.first(), pl.first("order"), total=pl.sum("count"))
        growth = pl.col("total") - pl.col("count").fill_null(0)
        queries = (
            totals.join(earlier, on="key", how="left")
            .with_columns(
                pl.col("arrived").fill_null(self.run),
                count="total",
                added=growth if self.grew else "added",
                pinned=pl.col("key").is_in(self.pinned.implode()),
            )
            .drop("total")
        )
        sampled = self._sampled(queries)
        clicks = clicks_by_site(rows.lazy())
        daily = rows.drop_nulls("day").group_by("key", "day").agg(pl.sum("count"))
        for name, table in {
            "rest": queries.filter(~sampled),
            "clicks": clicks,
            "daily": daily,
        }.items():
            table.write_parquet(self.file(part, name), compression="lz4", statistics=False)
        sample = queries.filter(sampled)
        return sample, clicks.join(sample, on="key", how="semi"), len(queries)

    def _sampled(self, queries: pl.DataFrame) -> pl.Series:
        """The heaviest, then at random: new queries for at least half, and those with vectors."""
        size, draw = -(-self.sample // self.count), pl.col("key").hash(self.seed + 1)
        new = queries.filter(pl.col("fitted").is_null())
        old = queries.filter(pl.col("fitted").is_not_null())
        places = min(len(new), max(size // 2, size - len(old)))
        chosen = [queries.filter("pinned")["key"]]
        for group, count in ((new, places), (old, size - places)):
            heavy = group.top_k(int(count * _HEAVY), by=["count", draw])["key"]
            order = [pl.col("key").is_in(heavy.implode()), pl.col("fitted").fill_null(False), draw]
            chosen.append(group.top_k(count, by=order)["key"])
        return queries["key"].is_in(pl.concat(chosen).implode())
