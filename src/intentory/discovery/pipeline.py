"""The steps of discovery, in order."""

from dataclasses import dataclass

import polars as pl

from intentory.arrays import Floats
from intentory.discovery.chats.kinds import with_kinds
from intentory.discovery.chats.speech import with_speech_cut
from intentory.discovery.clustering import cluster_sample
from intentory.discovery.describe.table import clusters_table, with_main_kind
from intentory.discovery.describe.topics import with_topics
from intentory.discovery.known.coverage import cover
from intentory.discovery.large.assign import assign_unsampled
from intentory.discovery.large.sampling import choose_sample
from intentory.discovery.rules import release_corrected
from intentory.discovery.task import Task
from intentory.progress import log
from intentory.text.kinds import Kind

_OTHERS = 0.1  # times the sample's size: enough of what is no request to describe its clusters


@dataclass(frozen=True)
class Result:
    # The task's queries, each with its kind, cluster, score and coverage. Those of the sample are
    # `fitted`, and have the `prepared` text that the encoder saw.
    queries: pl.DataFrame
    clusters: pl.DataFrame  # the description of each cluster, its `kind` and `covered_by`
    clicks: pl.DataFrame  # key, site and clicks of the sample
    by: str  # "intent" if the clusters leave subjects out, which are then each query's `topic`
    projection: Floats | None  # see `joint.projection.projected`


def find_clusters(task: Task) -> Result:
    """A query that has a cluster keeps it, and its score."""
    # Prepare, and tell requests from the rest.
    prepared = pl.Series(task.lexicon.prepare(task.queries["text"].to_list()), dtype=pl.String)
    queries = with_kinds(task.queries.with_columns(prepared=prepared), task.turns, task.kinds)
    queries = release_corrected(queries, task.earlier, task.kinds)
    queries = with_speech_cut(queries)

    # Sample: all of a small log. Sorted, so that the order of a log's rows does not matter.
    sampled = _sampled(task, queries)
    sample = queries.filter(sampled).sort("key")
    rest = queries.filter(~sampled, pl.col("cluster").is_null())
    clicks = task.clicks.join(sample, on="row").select("key", "site", "clicks").sort(pl.all())
    if len(rest):
        log.info(
            f"The log has {len(queries):,} distinct queries. Fitting a sample of "
            f"{len(sample):,}, from the heaviest and the tail; the rest follow by their "
            "words and clicks."
        )

    # Encode and cluster.
    clustering = cluster_sample(task, sample, clicks)
    sample = clustering.sample

    # Assign the rest.
    queries = queries.update(sample.select("row", "cluster", "score"), on="row")
    if len(rest):
        queries = queries.update(assign_unsampled(task, sample, rest), on="row")
    queries = with_topics(task, clustering.frames, sample, queries)
    queries = queries.drop("by_rule").with_columns(
        pl.when(sampled).then("prepared"), fitted=sampled | pl.col("fitted").fill_null(False)
    )

    # Describe, and compare with the known intents.
    clusters = with_main_kind(clusters_table(task, clustering, clicks), queries)
    queries, clusters = cover(task, queries, clusters)
    by = "topic" if clustering.frames is None else "intent"
    return Result(queries, clusters, clicks, by, clustering.projection)


def _sampled(task: Task, queries: pl.DataFrame) -> pl.Series:
    """Requests have the sample to themselves. Each group of the others adds some of its own."""
    if len(queries) <= task.sample_size:
        return pl.repeat(True, len(queries), eager=True)
    rows = []
    for group in queries.partition_by("by_rule"):
        share = 1 if group["kind"][0] == Kind.REQUEST else _OTHERS
        chosen = choose_sample(group, round(share * task.sample_size), task.seed)
        rows.append(group["row"].filter(chosen))
    return queries["row"].is_in(pl.concat(rows).implode())
