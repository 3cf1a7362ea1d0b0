"""Giving the queries of each part their clusters, and keeping those of a huge log on disk.

Such a workspace holds only the sample in its `queries`. The others are its tail: files of the same
columns, and sums of like queries, which stand for them in every figure under a key of their own.
"""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from intentory.discovery.follower import Follower
from intentory.discovery.pipeline import Result
from intentory.discovery.second_look import with_second_look
from intentory.discovery.task import Task
from intentory.progress import log, track
from intentory.workspace.migrations import migrated_table
from intentory.workspace.partitions import Partitions
from intentory.workspace.regrouping import release
from intentory.workspace.schema import QUERIES

MOST_IN_MEMORY = 1_200_000  # distinct queries that a review works on, one by one
_SECOND_LOOK = 0.25  # times the sample's size
_ALIKE = ("cluster", "kind", "topic", "covered_by", "guess", "guess_confidence")
_ROUNDED = (pl.col("guess_confidence") * 10).floor() / 10
_KEY_OF_SUM = "\t" + pl.concat_str(pl.col(_ALIKE).cast(pl.String).fill_null(""), separator="\t")


@dataclass(frozen=True)
class _Work:
    parts: Partitions
    follower: Follower
    staying: pl.DataFrame
    doubtful: int  # queries that each part hands back for a second look
    target: Path


def completed(task: Task, found: Result, parts: Partitions, total: int, folder: Path) -> Result:
    """The sample's result, extended to all `total` queries. Any tail goes into `folder`."""
    log.info(
        f"The log has {total:,} distinct queries. A sample of {len(found.queries):,} was fitted, "
        "from the heaviest and the tail; the rest follow by their words and clicks."
    )
    (target := folder.resolve() / "tail").mkdir()
    share = int(_SECOND_LOOK * parts.sample / parts.count) + 1
    work = _Work(parts, Follower.fit(task, found), task.earlier.select("cluster"), share, target)
    results = task.workers.map(_follow, work, track(range(parts.count), "Assigning"))
    doubtful, sums, daily = next(results)
    for more_doubtful, more_sums, more_daily in results:
        doubtful = pl.concat([doubtful, more_doubtful])
        sums = pl.concat([sums, more_sums]).group_by("key", *_ALIKE).sum()
        daily = pl.concat([daily, more_daily]).group_by("key", "day").sum()
    found = with_second_look(task, found, doubtful, total)
    shutil.rmtree(parts.folder)
    if total > MOST_IN_MEMORY:
        sums.write_parquet(folder / "tail-sums.parquet")
        daily.write_parquet(folder / "daily.parquet")
        return found
    tail = pl.read_parquet(sorted(target.iterdir()), glob=False)
    shutil.rmtree(target)
    queries = pl.concat([found.queries, tail], how="diagonal_relaxed")
    return replace(found, queries=queries.sort("order"))


def _follow(work: _Work, part: int) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Write a part's tail. Gives its most doubtful queries, the tail's sums, and daily traffic."""
    rest = release(work.parts.table(part, "rest"), work.staying)
    rest = work.follower.follow(rest, work.parts.table(part, "clicks"))
    doubtful = rest.drop_nulls("confidence").bottom_k(work.doubtful, by=["confidence", "key"])
    tail = rest.join(doubtful, on="key", how="anti").sort("order")
    stored = migrated_table(tail, QUERIES).with_columns(tail["order"])
    stored.write_parquet(work.target / f"{part}.parquet", compression_level=1)
    tail = tail.with_columns(_ROUNDED).with_columns(sum=_KEY_OF_SUM)
    sums = tail.group_by(pl.col("sum").alias("key"), *_ALIKE).agg(
        pl.sum("count", "added"), queries=pl.len().cast(pl.Int64)
    )
    own = pl.concat(
        [rows.select("id", "key") for rows in (work.parts.table(part, "sample"), doubtful)]
    )
    keys = pl.concat([own, tail.select("id", key="sum")])
    daily = (
        work.parts.table(part, "daily")
        .join(keys, on="id")
        .group_by("key", "day")
        .agg(pl.sum("count"))
    )
    # Copies, or each text would keep the whole part's alive.
    own_text = pl.col(pl.String) + ""
    doubtful, sums, daily = (each.with_columns(own_text) for each in (doubtful, sums, daily))
    return doubtful.drop("confidence"), sums, daily
