"""The steps of discovery, in order."""

from dataclasses import dataclass

import polars as pl

from intentory.discovery.assign import assign_unsampled
from intentory.discovery.clustering import cluster_sample
from intentory.discovery.describe.table import clusters_table
from intentory.discovery.sampling import choose_sample
from intentory.discovery.task import Task
from intentory.progress import log


@dataclass(frozen=True)
class Result:
    # The task's queries, each with its cluster and score. Those of the sample are `fitted`, and
    # have the `prepared` text that the encoder saw.
    queries: pl.DataFrame
    clusters: pl.DataFrame  # the description of each cluster, and `covered_by`
    clicks: pl.DataFrame  # key, site and clicks of the sample


def find_clusters(task: Task) -> Result:
    """A query that has a cluster keeps it, and its score."""
    # Sample: all of a small log. Sorted, so that the order of a log's rows does not matter.
    sampled = choose_sample(task.queries, task.sample_size, task.seed)
    sample = task.queries.filter(sampled).sort("key")
    rest = task.queries.filter(~sampled, pl.col("cluster").is_null())
    clicks = task.clicks.join(sample, on="row").select("key", "site", "clicks").sort(pl.all())
    if len(rest):
        log.info(
            f"The log has {len(task.queries):,} distinct queries. Fitting a sample of "
            f"{len(sample):,}, from the heaviest and the tail; the rest follow by their "
            "words and clicks."
        )

    # Prepare.
    sample = sample.with_columns(prepared=pl.Series(task.lexicon.prepare(sample["text"])))

    # Encode and cluster.
    clustering = cluster_sample(task, sample, clicks)
    sample = clustering.sample

    # Assign the rest.
    queries = task.queries.update(sample.select("row", "cluster", "score"), on="row")
    if len(rest):
        queries = queries.update(assign_unsampled(task, sample, rest), on="row")
    queries = queries.join(
        sample.select("row", "prepared"), on="row", how="left", maintain_order="left"
    ).with_columns(fitted=sampled | pl.col("fitted").fill_null(False))

    # Describe.
    return Result(queries, clusters_table(task, clustering, clicks), clicks)
