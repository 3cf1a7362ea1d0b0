"""From the sample's clusters to those of all the queries in parts, which stay on disk."""

from dataclasses import dataclass
from functools import partial, reduce

import polars as pl

from intentory.discovery.known.coverage import COVERAGE
from intentory.discovery.large.follower import Follower
from intentory.discovery.large.second_look import with_second_look
from intentory.discovery.pipeline import Result
from intentory.discovery.task import Task
from intentory.discovery.word_search import heaviest, matching
from intentory.progress import log, track
from intentory.workspace.partitions import Partitions, copied
from intentory.workspace.queries import Queries
from intentory.workspace.regrouping import release
from intentory.workspace.tail import KEY_OF_SUM, Tail

_SECOND_LOOK = 0.4  # times the sample's size


@dataclass(frozen=True)
class _Following:
    parts: Partitions
    follower: Follower
    staying: pl.DataFrame
    kinds: dict[int, str]  # of the clusters


@dataclass(frozen=True)
class _Storing:
    parts: Partitions
    table: str  # of each part: its queries outside the sample
    held: pl.Series  # the ids of those that the result has
    tail: Tail


def completed(task: Task, found: Result, parts: Partitions, sample: Queries, tail: Tail) -> Result:
    """The result with what a second look adds to the sample. The rest goes into the `tail`."""
    total = len(found.queries) + sample.outside
    follows = sample.unassigned if parts.incremental else sample.outside
    if follows:
        log.info(
            f"{'This run' if parts.incremental else 'The log'} has {total:,} distinct "
            f"queries. A sample of {len(found.queries):,} was fitted, from the heaviest and the "
            "tail; the rest follow by their words and clicks."
        )
        kinds = dict(found.clusters.select("cluster", "kind").iter_rows())
        work = _Following(parts, Follower.fit(task, found), task.earlier.select("cluster"), kinds)
        doubtful = task.workers.map(_follow, work, track(range(parts.count), "Assigning"))
        found = with_second_look(
            task, found, pl.concat(doubtful), total, partial(_search, task, parts)
        )
    storing = _Storing(parts, "assigned" if follows else "rest", found.queries["id"], tail)
    list(task.workers.map(_store, storing, track(range(parts.count), "Writing")))
    tail.finish()
    return found


def _follow(work: _Following, part: int) -> pl.DataFrame:
    """Assign the rest of a part. Gives the queries that are most in doubt."""
    parts = work.parts
    rest = release(parts.table(part, "rest"), work.staying)
    usual = pl.col("cluster").replace_strict(work.kinds, default=None, return_dtype=pl.String)
    rest = rest.with_columns(pl.col("kind").fill_null(usual))
    settled = pl.col("cluster").is_not_null() & parts.incremental
    followed = work.follower.follow(rest.filter(~settled), parts.table(part, "clicks"))
    share = int(_SECOND_LOOK * parts.sample / parts.count) + 1
    doubtful = followed.drop_nulls("confidence").bottom_k(share, by=["confidence", "key"])
    rest = pl.concat([rest.filter(settled), followed], how="diagonal_relaxed")
    parts.write(rest, part, "assigned")
    return copied(doubtful.drop("confidence"))


def _search(task: Task, parts: Partitions, weights: pl.DataFrame) -> pl.DataFrame:
    each = task.workers.map(_matching, (parts, weights), track(range(parts.count), "Searching"))
    found = reduce(lambda best, more: heaviest(pl.concat([best, more])), each)
    return found.unique("key").drop("group", "most", "weight", "confidence")


def _matching(shared: tuple[Partitions, pl.DataFrame], part: int) -> pl.DataFrame:
    """Only requests that this run assigned may change their cluster."""
    parts, weights = shared
    return copied(matching(parts.table(part, "assigned").drop_nulls("confidence"), weights))


def _store(work: _Storing, part: int) -> None:
    parts, held = work.parts, pl.col("id").is_in(work.held.implode())
    rest = pl.concat([parts.table(part, work.table), COVERAGE.to_frame()], how="diagonal")
    work.tail.add(str(part), rest.filter(~held, "present"))
    keys = [
        parts.table(part, "sample").select("id", "key"),
        rest.select("id", key=pl.when(held).then("key").otherwise(KEY_OF_SUM)),
    ]
    work.tail.add_daily(str(part), parts.table(part, "daily").join(pl.concat(keys), on="id"))
