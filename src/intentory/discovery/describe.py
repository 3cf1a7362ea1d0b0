"""What a person needs to judge a cluster: a name, terms, sites and examples."""

from collections import Counter
from collections.abc import Collection

import polars as pl

from intentory.text.normalize import normalize
from intentory.text.privacy import mask
from intentory.text.tokens import words

DESCRIPTION = pl.Schema(
    {
        "cluster": pl.Int64(),
        "suggested_name": pl.String(),
        "top_terms": pl.List(pl.String),
        "top_sites": pl.List(pl.String),
        "examples": pl.List(pl.String),
        "cohesion": pl.Float64(),  # from 0 to 1
        "nearest": pl.List(pl.Int64),  # clusters, nearest first
        "x": pl.Float64(),  # a place on a map of the clusters
        "y": pl.Float64(),
    }
)
_MEMBERS = 500  # of each cluster that are read


def describe(members: pl.DataFrame, clicks: pl.DataFrame, taken: Collection[str]) -> pl.DataFrame:
    """One row of DESCRIPTION for each cluster. Names are unique, and none is `taken`.

    `members` has key, text, count, cluster and score; `clicks` has key, site and clicks.
    """
    members = members.sort("score", "count", "key", descending=True)
    groups = members.group_by("cluster").head(_MEMBERS).partition_by("cluster", as_dict=True)
    terms = {
        cluster: Counter(word for text in group["text"] for word in words(normalize(mask(text))))
        for (cluster,), group in sorted(groups.items())
    }
    overall = sum(terms.values(), Counter[str]())
    by_site = clicks.join(members, on="key").group_by("cluster", "site").len()
    by_site = by_site.sort("len", "site", descending=True)
    rows: list[tuple[object, ...]] = []
    names = set(taken)
    for cluster, counts in terms.items():
        top = sorted(counts, key=lambda word: -(counts[word] ** 2) / overall[word])[:10]
        name = "_".join(top[:3]) or "cluster"
        name = f"{name}_{cluster}" if name in names else name
        names.add(name)
        group = groups[cluster,]
        sites = by_site.filter(cluster=cluster)["site"].head(5).to_list()
        examples = group["text"].head(5).to_list()
        rows.append((cluster, name, top, sites, examples, group["score"].mean(), [], None, None))
    return pl.DataFrame(rows, DESCRIPTION, orient="row")
