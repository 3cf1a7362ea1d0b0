"""The steps of discovery on a sample of queries, in order."""

from dataclasses import dataclass

import polars as pl

from intentory.arrays import Floats
from intentory.discovery.chats.kinds import with_kinds
from intentory.discovery.clustering import cluster_sample
from intentory.discovery.describe.table import clusters_table
from intentory.discovery.describe.topics import with_topics
from intentory.discovery.fitting.long_messages import with_stories_cut
from intentory.discovery.known.coverage import cover
from intentory.discovery.novelty import with_new_intents
from intentory.discovery.task import Task


@dataclass(frozen=True)
class Result:
    # The task's queries, each with its kind, cluster, score, topic and coverage, and the
    # `prepared` text that the encoder saw.
    queries: pl.DataFrame
    clusters: pl.DataFrame  # the description of each
    by: str  # "intent" if the clusters leave subjects out, which are then each query's `topic`
    projection: Floats | None  # see `joint.projection.projected`
    novel: dict[int, int]  # the clusters of new intents, each with the one that it left


def find_clusters(task: Task) -> Result:
    """A query that has a cluster keeps it, and its score."""
    queries = with_kinds(task.prepared(task.queries), task.turns, task.kinds, task.encoder)
    clustering = cluster_sample(task, with_stories_cut(task, queries))
    clustering, novel = with_new_intents(task, clustering)
    queries = with_topics(task, clustering.frames, clustering.sample).drop("by_rule")
    clusters, queries = clusters_table(task, clustering), cover(task, queries).drop("matched")
    by = "topic" if clustering.frames is None else "intent"
    return Result(queries, clusters, by, clustering.projection, novel)
