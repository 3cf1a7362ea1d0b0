"""The clusters' descriptions. Those whose members a person has changed are described afresh."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import polars as pl

from intentory.workspace.schema import CLUSTERS
from intentory.workspace.snapshot import Snapshot

Description = dict[str, Any]  # a row of CLUSTERS
_COLUMNS = ("id", "key", "text", "count", "cluster", "score", "kind")
_OWN = ("title", "mixed", "top_terms", "top_sites", "site_clicks", "examples", "cohesion")
_NEAREST = 5


@dataclass(frozen=True)
class _Family:
    """A cluster of the run, and those that were split off it."""

    snapshot: Snapshot
    parent: int
    digest: int  # of the members, so that they are described only once
    members: pl.DataFrame = field(compare=False)


def descriptions_of(
    snapshot: Snapshot,
    sample: pl.DataFrame,
    alive: list[int],
    split_from: dict[int, int],
    members: Callable[..., pl.DataFrame],
) -> dict[int, Description]:
    """Of the `alive` clusters. `sample` is a state's, and `members` reads others from its table."""
    rows = {row["cluster"]: row for row in snapshot.clusters.to_dicts()}
    found = snapshot.sample.select("id", found="cluster")
    sample = sample.select(_COLUMNS).join(found, on="id", how="left")
    moved = sample.filter(pl.col("cluster") != pl.col("found"))
    changed = {*moved["cluster"], *moved["found"], *(set(alive) - rows.keys())}
    changed = (changed | {split_from[part] for part in split_from.keys() - rows.keys()}) & set(
        alive
    )
    queries = sample.filter(pl.col("cluster").is_in(changed))
    if unsampled := changed - set(queries["cluster"]):
        queries = pl.concat([queries, members(unsampled, *_COLUMNS)], how="diagonal")

    def root(cluster: int) -> int:
        return (
            cluster if cluster in rows or cluster not in split_from else root(split_from[cluster])
        )

    parent = pl.col("cluster").replace({cluster: root(cluster) for cluster in changed})
    families = queries.with_columns(parent=parent).sort("id").partition_by("parent", as_dict=True)
    for (number,), each in families.items():
        digest = hash((each["id"].to_numpy().tobytes(), each["cluster"].to_numpy().tobytes()))
        rows |= _described(_Family(snapshot, number, digest, each))
    return {c: rows[c] | {"nearest": [n for n in rows[c]["nearest"] if n in alive]} for c in alive}


@lru_cache(maxsize=512)
def _described(family: _Family) -> dict[int, Description]:
    from intentory.discovery.describe.summary import describe  # it needs SciPy

    snapshot, members = family.snapshot, family.members
    rows = snapshot.clusters.filter(cluster=family.parent).to_dicts()
    parent: Description = rows[0] if rows else dict.fromkeys(CLUSTERS) | {"nearest": []}
    clicks = snapshot.table.rows(members["id"], "clicks").join(members["id", "key"], on="id")
    taken = {*snapshot.clusters["suggested_name"], *snapshot.known["label"]}
    fresh = describe(members.select(_COLUMNS), clicks, taken, snapshot.lexicon).to_dicts()
    described = {}
    for row in fresh:
        own = parent | {name: row[name] for name in ("cluster", *_OWN)}
        if row["cluster"] != family.parent or len(fresh) > 1 or not rows:
            own["suggested_name"] = row["suggested_name"]
        siblings = [each["cluster"] for each in fresh if each is not row]
        described[row["cluster"]] = own | {"nearest": [*siblings, *parent["nearest"]][:_NEAREST]}
    return described
