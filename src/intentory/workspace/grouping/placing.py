"""Giving every query of a run its cluster: kept from before, fitted, or following the sample."""

import polars as pl

from intentory.progress import log
from intentory.workers import Workers
from intentory.workspace.grouping.clustering import Job, cluster_queries
from intentory.workspace.grouping.spread import spread
from intentory.workspace.snapshot import QUERIES


def job_tables(queries: pl.DataFrame, clicks: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The chosen queries and their clicks, as a Job takes them."""
    chosen = queries.filter("chosen").sort("key")
    clicks = clicks.join(chosen, on="row").select("key", "site", "clicks").sort(pl.all())
    return chosen.select("key", "text", "count", "cluster", "score", "previous"), clicks


def place(
    job: Job, queries: pl.DataFrame, clicks: pl.DataFrame, workers: Workers
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Fit the job's queries, and let the others follow. Gives QUERIES and the clusters."""
    rest = queries.filter(~pl.col("chosen"), pl.col("cluster").is_null())
    if len(rest):
        log.info(
            f"The log has {len(queries):,} distinct queries. Fitting a sample of "
            f"{len(job.queries):,}, from the heaviest and the tail; the rest follow by their "
            "words and clicks."
        )
    placed, described = cluster_queries(job)
    queries = queries.update(placed.select("key", "cluster", "score"), on="key")
    if len(rest):
        sample = queries.filter("chosen").sort("key")
        queries = queries.update(spread(job, sample, rest, clicks, workers), on="row")
    rows = job.vectors.rows if job.vectors else {}
    used = [rows.get(text) for text in job.lexicon.prepare(placed["text"])] if rows else None
    vector = placed.select("key", vector=pl.Series(used) if used else None)
    queries = queries.join(vector, on="key", how="left", maintain_order="left")
    queries = queries.with_columns(fitted=pl.col("chosen") | pl.col("fitted").fill_null(False))
    return queries.select(QUERIES.names()).cast(QUERIES), described
