"""From a table of queries to described clusters with lasting ids."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from intentory.arrays import Bools, Floats
from intentory.discovery.describe import DESCRIPTION, describe
from intentory.discovery.layout import layout
from intentory.discovery.naming import TERMS, public_words
from intentory.errors import IntentoryError
from intentory.labels import intents_in
from intentory.text.junk import is_junk
from intentory.workspace.grouping.fitting import Job as Job
from intentory.workspace.grouping.fitting import fit_queries, loose

METHODS = ("joint", "cim")
JUNK_SCORE = 0.05
JUNK, ENTITY = "junk", "entity_only"  # the names of the clusters that are formed by rule


def cluster_queries(job: Job) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The queries with every cluster and score filled in, and the table of all clusters.

    A query that has a cluster keeps it, and its score.
    """
    intents = intents_in(job.known["label"])
    _check_total(job, len(intents))
    free = job.queries["cluster"].is_null().to_numpy()
    clusters = job.queries["cluster"].fill_null(0).to_numpy().copy()
    junk = np.array([is_junk(key) for key in job.queries["key"]], bool)
    scores, rest = np.ones(len(free)), np.ones(len(free), bool)
    room = None if job.total is None else job.total - len(job.earlier)
    names: dict[int, str] = {}
    groups = dict(_groups_by_rule(job, junk, len(intents)))
    for name, group in groups.items():
        rest &= ~group
        if (joining := group & free).any():
            clusters[joining] = home = _home(job, group) or -len(free) - len(names) - 1
            if home < 0:
                names[home] = name
    covered: dict[int, str] = {}
    centres: dict[int, Floats] = {}
    if rest.any():
        fit = fit_queries(
            job, job.queries.filter(rest), None if room is None else room - len(names)
        )
        clusters[rest & free] = fit.clusters[free[rest]]
        scores[rest], covered, centres = fit.scores, fit.covered, fit.centres
    scores[junk & ~groups.get(ENTITY, np.zeros_like(junk))] = JUNK_SCORE

    queries = job.queries.with_columns(
        cluster=clusters, score=pl.col("score").fill_null(pl.Series(scores.round(4)))
    ).cast({"score": pl.Float32})
    opened = queries.filter(pl.col("cluster") < 0).group_by("cluster").agg(pl.sum("count"))
    order = opened.sort("count", "cluster", descending=True)["cluster"]
    id_of = dict(zip(order, job.new_ids(len(order)), strict=True))
    queries = queries.with_columns(pl.col("cluster").replace(id_of))
    covered = {id_of.get(cluster, cluster): intent for cluster, intent in covered.items()}
    centres = {id_of.get(cluster, cluster): centre for cluster, centre in centres.items()}
    names = {id_of[cluster]: name for cluster, name in names.items()}
    described = _described(job, queries, intents, names, centres)
    covering = pl.col("cluster").replace_strict(covered, default=None, return_dtype=pl.String)
    return queries, described.with_columns(covered_by=covering)


def _check_total(job: Job, known: int) -> None:
    if job.total is None:
        return
    free, kept = job.queries["cluster"].null_count(), len(job.earlier)
    if job.total <= known:
        problem = f"is the total, so it must exceed the {known:,} known intents"
    elif job.total > kept + free:
        problem = f"is more than the {free:,} distinct queries to group"
        problem += f" and the {kept:,} decided clusters" if kept else ""
    elif job.total < kept + loose(job.queries).any():
        problem = f"is the total, so it must exceed the {kept:,} decided clusters"
    else:
        return
    raise IntentoryError(f"--clusters {job.total:,} {problem}.")


def _groups_by_rule(job: Job, junk: Bools, known: int) -> list[tuple[str, Bools]]:
    """The queries that need no model: bare entities, and junk. When the number of clusters is
    given, a little junk is not worth one of them."""
    groups = []
    if (entities := job.lexicon.entities) is not None:
        bare = np.array([entities.is_only_entity(text) for text in job.queries["text"]], bool)
        groups.append((ENTITY, bare))
        junk = junk & ~bare  # a film may be called 1917
    if job.total is None or junk.mean() * job.total > 0.25:
        groups.append((JUNK, junk))
    groups = [(name, group) for name, group in groups if group.any()]
    if job.total is not None and groups:
        others = ~np.any([group for _, group in groups], axis=0)
        left = (others & job.queries["cluster"].is_null().to_numpy()).sum()
        if (
            not max(0, known - len(job.earlier))
            < job.total - len(job.earlier) - len(groups)
            <= left
        ):
            return []
    return groups


def _home(job: Job, group: Bools) -> int | None:
    """The earlier cluster that is mostly of this group, if there is one."""
    if loose(job.queries)[group].any():
        return None
    members = job.queries.select("cluster", inside=group).drop_nulls().group_by("cluster")
    homes = members.agg(pl.sum("inside"), pl.len()).filter(pl.col("inside") > pl.col("len") / 2)
    return int(homes.sort("inside", "cluster")["cluster"][-1]) if len(homes) else None


def _described(
    job: Job,
    queries: pl.DataFrame,
    intents: set[str],
    names: dict[int, str],
    centres: dict[int, Floats],
) -> pl.DataFrame:
    """DESCRIPTION of every cluster. Earlier ones keep their names, and stay even if empty."""
    earlier = dict(job.earlier.select("cluster", "suggested_name").rows())
    taken = intents | set(earlier.values())
    names = {cluster: name for cluster, name in names.items() if name not in taken}
    plain = str if job.lexicon.entities is None else job.lexicon.entities.replace
    table = describe(queries, job.clicks, taken | set(names.values()), plain)
    if job.vectors is None:
        table = table.update(_probable_terms(queries, plain), on="cluster")
    if centres:
        with threadpool_limits(1):
            ids = sorted(centres)
            places = layout(np.array(ids), np.array([centres[cluster] for cluster in ids]))
        table = table.update(places, on="cluster")
    absent = job.earlier.join(table, on="cluster", how="anti")
    table = pl.concat([table, absent], how="diagonal_relaxed").select(DESCRIPTION.names())
    name = pl.col("cluster").replace_strict(
        earlier | names, default=pl.col("suggested_name"), return_dtype=pl.String
    )
    return table.with_columns(suggested_name=name).cast(DESCRIPTION).sort("cluster")


def _probable_terms(queries: pl.DataFrame, plain: Callable[[str], str]) -> pl.DataFrame:
    """What the paper shows a reviewer: each cluster's most probable terms."""
    rows = []
    for cluster, texts in queries.group_by("cluster").agg("text").rows():
        counts = Counter(word for text in texts for word in public_words(text, plain))
        rows.append((cluster, [term for term, _ in counts.most_common(TERMS)]))
    return pl.DataFrame(rows, {"cluster": pl.Int64, "top_terms": pl.List(pl.String)}, orient="row")
