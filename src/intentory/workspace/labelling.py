"""From what was found about the sample to every row of the table."""

from dataclasses import dataclass
from functools import partial, reduce

import polars as pl

from intentory.discovery.known.coverage import exact_coverage
from intentory.discovery.large.labeller import Labeller
from intentory.discovery.large.rare_intents import with_rare_intents
from intentory.discovery.large.word_search import heaviest, matching
from intentory.discovery.pipeline import Result
from intentory.discovery.task import Task
from intentory.progress import track
from intentory.workers import Workers
from intentory.workspace.plan import Plan
from intentory.workspace.schema import FINDINGS, QUERIES
from intentory.workspace.table import Table, copied

_DOUBT = 0.9  # a query is in doubt if its words give its best cluster a lower probability
_MOST_IN_DOUBT = 0.4  # times the size of the sample: so many are encoded after all


@dataclass(frozen=True)
class Labelling:
    table: Table
    plan: Plan
    workers: Workers

    def label_rest(self, task: Task, found: Result, total: int) -> tuple[Result, pl.DataFrame]:
        """Label the queries outside the sample. Gives the result with any rare intents, and the
        queries that were in doubt, as their vectors place them."""
        sample, most = found.queries, int(_MOST_IN_DOUBT * len(found.queries))
        labeller = Labeller.fit(task, sample)
        work = self.table, self.plan, labeller, sample["id"], most
        each = self.workers.map(_label, work, track(range(self.table.partitions), "Labelling"))
        doubtful = reduce(lambda a, b: _least_sure(pl.concat([a, b]), most), each).sort("key")
        if task.encoder is None or doubtful.is_empty():
            return found, doubtful
        doubtful, clicks = task.prepared(doubtful), self.table.rows(doubtful["id"], "clicks")
        doubtful = labeller.with_vectors(task.encoder, sample, doubtful, clicks)
        found = with_rare_intents(task, found, doubtful, total, self._search)
        return found, doubtful.join(found.queries, on="id", how="anti")

    def store(self, findings: pl.DataFrame, known: pl.DataFrame, run: int) -> None:
        """Finish the table, with these ids and FINDINGS."""
        work = self.table, findings, exact_coverage(known), run
        list(self.workers.map(_store, work, track(range(self.table.partitions), "Writing")))

    def _search(self, weights: pl.DataFrame) -> pl.DataFrame:
        partitions = track(range(self.table.partitions), "Searching")
        each = self.workers.map(partial(_matching, self.table), weights, partitions)
        found = reduce(lambda best, more: heaviest(pl.concat([best, more])), each)
        return found.unique("key").drop("group", "most", "weight")


def _label(work: tuple[Table, Plan, Labeller, pl.Series, int], partition: int) -> pl.DataFrame:
    table, plan, labeller, sampled, most = work
    rows = table.scan(partition).collect()
    # A worker that died may have done this already.
    if "previous" not in rows:
        rows = plan.released(rows)
        wanted = ~pl.col("id").is_in(sampled.implode()) & (pl.col("cluster").is_null() | plan.whole)
        labelled = labeller.label(rows.filter(wanted), table.scan(partition, "clicks").collect())
        rows = pl.concat([labelled, rows.filter(~wanted)], how="diagonal").sort("id")
        table.write(partition, rows)
    return copied(_least_sure(rows.filter(pl.col("confidence") < _DOUBT), most))


def _least_sure(queries: pl.DataFrame, most: int) -> pl.DataFrame:
    return queries.bottom_k(most, by=["confidence", "id"])


def _matching(table: Table, weights: pl.DataFrame, partition: int) -> pl.DataFrame:
    """Only requests that this run has placed may change their cluster."""
    return copied(matching(table.scan(partition).drop_nulls("confidence").collect(), weights))


def _store(work: tuple[Table, pl.DataFrame, pl.DataFrame, int], partition: int) -> None:
    table, findings, exact, run = work
    rows = table.scan(partition).collect()
    previous = rows["previous" if "previous" in rows else "cluster"]
    rows = rows.update(findings.select("id", *FINDINGS), on="id", include_nulls=True)
    joined = pl.when(pl.col("cluster") == previous).then("joined").otherwise(run)
    rows = rows.update(exact, on="key").with_columns(joined=joined)
    table.write(partition, rows.select(QUERIES.names()).cast(QUERIES))
