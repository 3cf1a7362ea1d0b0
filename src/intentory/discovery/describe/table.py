"""The table of a run's clusters, new and earlier."""

from collections import Counter

import numpy as np
import polars as pl

from intentory.arrays import Floats
from intentory.discovery.clustering import Clustering
from intentory.discovery.describe.groups import group_names
from intentory.discovery.describe.layout import layout
from intentory.discovery.describe.summary import describe
from intentory.discovery.describe.terms import TERMS, public_words
from intentory.discovery.methods import METHODS
from intentory.discovery.rules import BARE, ERRORS, NAVIGATIONAL
from intentory.discovery.task import Task
from intentory.labels import intents_in
from intentory.text.kinds import Kind
from intentory.text.lexicon import Lexicon
from intentory.threads import one_blas_thread

_LIKE = "like_"  # before the name of a mixed cluster of bare names, which is only one of them
_OTHER = pl.lit("other")  # the group of small talk, answers and junk


def clusters_table(task: Task, clustering: Clustering) -> pl.DataFrame:
    """A DESCRIPTION of each. Earlier clusters keep their names."""
    earlier = dict(task.earlier.select("cluster", "suggested_name").drop_nulls().rows())
    taken = intents_in(task.known["label"]) | set(earlier.values())
    names = {cluster: name for cluster, name in clustering.names.items() if name not in taken}
    modelled = pl.col("cluster").is_in(list(clustering.centres))
    # Only new clusters need names, and those that are formed by rule have theirs.
    subjects = pl.col("cluster").is_in(clustering.subjects)
    unnamed = (modelled | subjects) & ~pl.col("cluster").is_in(list(earlier))
    members = clustering.sample.with_columns(pl.when(unnamed).then("prepared"))
    taken |= {*names.values(), *(name.removeprefix(_LIKE) for name in taken)}
    # A name no longer suits a cluster that has taken in more of the earlier queries than it had.
    same = members.filter((pl.col("previous") == pl.col("cluster")).mean().over("cluster") > 0.5)
    called = {c: task.names[c] for c in same["cluster"].unique() if c in task.names}
    table = describe(
        members, task.clicks, taken, task.lexicon, clustering.frames, task.encoder, called
    )
    if METHODS[task.method].as_published:
        table = table.update(_probable_terms(clustering.sample, task.lexicon), on="cluster")
    cluster, name = pl.col("cluster"), pl.col("suggested_name")
    found = pl.when(subjects, "mixed").then(_LIKE + name).otherwise(name)
    table = table.with_columns(
        suggested_name=cluster.replace_strict(
            names | earlier, default=found, return_dtype=pl.String
        ),
        mixed=pl.col("mixed") & (modelled | subjects),
    )
    group = pl.when(name.is_in(BARE) | subjects).then(pl.lit(NAVIGATIONAL))
    table = table.with_columns(group=group.when(name == ERRORS).then(name).otherwise(_OTHER))
    if clustering.centres:
        table = table.update(_arranged(table.filter(modelled), clustering.centres), on="cluster")
    return table.sort("cluster")


def _arranged(clusters: pl.DataFrame, centre_of: dict[int, Floats]) -> pl.DataFrame:
    """cluster, group, nearest, x and y."""
    clusters = clusters.sort("cluster")
    centres = np.array([centre_of[each] for each in clusters["cluster"]])
    names, terms = clusters["suggested_name"].to_list(), clusters["top_terms"].to_list()
    with one_blas_thread:
        groups = pl.Series(group_names(centres, names, terms))
        return layout(clusters["cluster"].to_numpy(), centres).with_columns(group=groups)


def _probable_terms(queries: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """What the paper shows a reviewer: each cluster's most probable terms."""
    rows, queries = [], queries.filter(pl.col("kind") != Kind.ANSWER.value)
    plain = str if lexicon.entities is None else lexicon.entities.replace
    for cluster, texts in queries.group_by("cluster").agg("text").rows():
        counts = Counter(
            word for text in texts for word in public_words(plain(text), lexicon.corpus)
        )
        rows.append((cluster, [term for term, _ in counts.most_common(TERMS)]))
    return pl.DataFrame(rows, {"cluster": pl.Int64, "top_terms": pl.List(pl.String)}, orient="row")
