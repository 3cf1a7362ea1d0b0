"""Giving every query of a run its cluster: kept from before, fitted, or following the sample."""

from dataclasses import replace

import polars as pl

from intentory.progress import log
from intentory.text.lexicon import Lexicon
from intentory.workers import Workers
from intentory.workspace.clustering import Job, cluster_queries
from intentory.workspace.review.state import State
from intentory.workspace.snapshot import QUERIES, Settings
from intentory.workspace.spread import spread


def staying_clusters(
    state: State, settings: Settings, lexicon: Lexicon, total: int | None, grew: bool
) -> pl.DataFrame:
    """All the clusters, unless the user asks for another grouping: then only the decided ones."""
    before = state.snapshot
    clusters = state.clusters.select(before.clusters.columns)
    # The same --clusters as last week is no new wish, even if a person has merged some since.
    recount = total is not None and (
        total < len(clusters) or (total > len(clusters) and total != before.settings.clusters)
    )
    same = replace(before.settings, where=settings.where, clusters=settings.clusters) == settings
    if same and not recount and not _reads_anew(before.lexicon, lexicon, grew):
        return clusters
    log.info("Regrouping the clusters that nobody has decided on.")
    return clusters.filter(pl.col("cluster").is_in(list(state.settled)))


def release(queries: pl.DataFrame, staying: pl.DataFrame) -> pl.DataFrame:
    """Free the queries of the clusters that do not stay, noting where they were."""
    stays = pl.col("cluster").is_in(staying["cluster"].implode())
    return queries.with_columns(
        pl.when(stays).then(pl.col("cluster", "score")), previous=pl.when(~stays).then("cluster")
    )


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


def _reads_anew(old: Lexicon, new: Lexicon, grew: bool) -> bool:
    """A product list that comes with each week's log, a little longer each time, is no change."""
    if old.tags is None and new.tags is not None:
        return True
    if old.entities is None or new.entities is None:
        return new.entities is not None
    return not grew and old.entities.types != new.entities.types
