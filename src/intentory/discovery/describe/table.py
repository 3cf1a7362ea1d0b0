"""The table of a run's clusters, new and earlier."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from intentory.discovery.clustering import Clustering
from intentory.discovery.describe.layout import layout
from intentory.discovery.describe.naming import TERMS, public_words
from intentory.discovery.describe.summary import DESCRIPTION, describe
from intentory.discovery.methods import METHODS
from intentory.discovery.task import Task
from intentory.labels import intents_in


def clusters_table(task: Task, clustering: Clustering, clicks: pl.DataFrame) -> pl.DataFrame:
    """DESCRIPTION and covered_by. Earlier clusters keep their names, and stay even if empty."""
    earlier = dict(task.earlier.select("cluster", "suggested_name").rows())
    taken = intents_in(task.known["label"]) | set(earlier.values())
    names = {cluster: name for cluster, name in clustering.names.items() if name not in taken}
    plain = str if task.lexicon.entities is None else task.lexicon.entities.replace
    table = describe(clustering.sample, clicks, taken | set(names.values()), plain)
    if METHODS[task.method].as_published:
        table = table.update(_probable_terms(clustering.sample, plain), on="cluster")
    if ids := sorted(clustering.centres):
        with threadpool_limits(1):
            places = layout(np.array(ids), np.array([clustering.centres[each] for each in ids]))
        table = table.update(places, on="cluster")
    absent = task.earlier.join(table, on="cluster", how="anti")
    table = pl.concat([table, absent], how="diagonal_relaxed").select(DESCRIPTION.names())
    cluster = pl.col("cluster")
    return (
        table.cast(DESCRIPTION)
        .with_columns(
            suggested_name=cluster.replace_strict(
                earlier | names, default=pl.col("suggested_name"), return_dtype=pl.String
            ),
            covered_by=cluster.replace_strict(
                clustering.covered_by, default=None, return_dtype=pl.String
            ),
        )
        .sort("cluster")
    )


def _probable_terms(queries: pl.DataFrame, plain: Callable[[str], str]) -> pl.DataFrame:
    """What the paper shows a reviewer: each cluster's most probable terms."""
    rows = []
    for cluster, texts in queries.group_by("cluster").agg("text").rows():
        counts = Counter(word for text in texts for word in public_words(text, plain))
        rows.append((cluster, [term for term, _ in counts.most_common(TERMS)]))
    return pl.DataFrame(rows, {"cluster": pl.Int64, "top_terms": pl.List(pl.String)}, orient="row")
