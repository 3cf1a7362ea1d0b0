"""What a person needs to judge a cluster: a name, terms, sites and examples."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

import polars as pl

from intentory.discovery.describe.naming import (
    public_words,
    rejoined,
    suggest_name,
    telling_terms,
    term_shares,
)

DESCRIPTION = pl.Schema(
    {
        "cluster": pl.Int64(),
        "suggested_name": pl.String(),
        "top_terms": pl.List(pl.String),
        "top_sites": pl.List(pl.String),
        "examples": pl.List(pl.String),
        "cohesion": pl.Float64(),  # the members' mean score, from 0 to 1
        "nearest": pl.List(pl.Int64),  # clusters, nearest first
        "x": pl.Float64(),  # a place on a map of the clusters, from 0 to 1
        "y": pl.Float64(),
    }
)
_READ = 300  # members of each cluster, spread evenly from the surest to the least sure
_CANDIDATES = 40  # for the examples
_SHOWN = 5  # examples, and sites


def describe(
    members: pl.DataFrame,
    clicks: pl.DataFrame,
    taken: Collection[str],
    plain: Callable[[str], str] = str,
) -> pl.DataFrame:
    """One row of DESCRIPTION for each cluster. Names are unique, and none is `taken`.

    `members` has key, text, count, cluster and score; `clicks` has key, site and clicks.
    Names and terms come from the `plain` text, which may have its entities replaced.
    `nearest`, `x` and `y` are left empty: they come from `layout`, which needs vectors.
    """
    ranked = members.sort("score", "count", "key", descending=[True, True, False])
    place, size = pl.int_range(pl.len()), pl.len()
    heavy = pl.col("count").filter(place < size * 0.75).arg_max()
    clusters = ranked.group_by("cluster").agg(
        texts=pl.col("text").filter(place % (size // _READ + 1) == 0),
        heaviest=pl.col("text").get(heavy),
        # Whole numbers, so that the sum does not depend on how threads share it.
        cohesion=(pl.col("score") * 1_000).round().cast(pl.Int64).sum() / size / 1_000,
        traffic=pl.col("count").sum(),
    )
    clusters = clusters.sort("traffic", "cluster", descending=[True, False])
    read = clusters["texts"].to_list()
    documents = [rejoined([public_words(text, plain) for text in texts]) for texts in read]
    shares = Counter[str]()
    for each in documents:
        shares.update(term_shares(each))
    sites, names = _top_sites(members, clicks), set(taken)
    rows: list[tuple[object, ...]] = []
    for (cluster, heaviest, cohesion), texts, each in zip(
        clusters.select("cluster", "heaviest", "cohesion").rows(), read, documents, strict=True
    ):
        terms = telling_terms(each, shares)
        names.add(name := suggest_name(terms, each, names))
        examples, top_sites = _varied(heaviest, texts), sites.get(cluster, [])
        rows.append((cluster, name, terms, top_sites, examples, cohesion, [], None, None))
    return pl.DataFrame(rows, DESCRIPTION, orient="row").sort("cluster")


def _varied(first: str, texts: Sequence[str]) -> list[str]:
    """`first`, then sure members that share few words with those before them."""
    sure = max(_SHOWN * 2, len(texts) * 2 // 3)
    rows = range(0, min(sure, len(texts)), sure // _CANDIDATES + 1)
    pool = {texts[row]: set(public_words(texts[row])) or {texts[row]} for row in rows}
    doubt = {text: 0.3 * place / len(pool) for place, text in enumerate(pool)}
    overlap = dict.fromkeys(pool, 0.0)
    shown, last = [first], set(public_words(first)) or {first}
    while len(shown) < _SHOWN:
        pool = {text: terms for text, terms in pool.items() if terms != last}
        if not pool:
            break
        for text, terms in pool.items():
            overlap[text] = max(overlap[text], len(terms & last) / len(terms | last))
        shown.append(min(pool, key=lambda text: overlap[text] + doubt[text]))
        last = pool[shown[-1]]
    return shown


def _top_sites(members: pl.DataFrame, clicks: pl.DataFrame) -> dict[int, list[str]]:
    """The sites that many of a cluster's queries click, and other clusters' less."""
    pairs = clicks.join(members.select("key", "cluster"), on="key").group_by("cluster", "site")
    queries = pl.col("len").cast(pl.Float64)
    gain = queries * queries / queries.sum().over("site")
    ranked = pairs.len().sort(gain, "site", descending=[True, False])
    return dict(ranked.group_by("cluster").agg(pl.col("site").head(_SHOWN)).rows())
