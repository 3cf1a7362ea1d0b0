"""The clusters that need no model: bare entities, and junk."""

import numpy as np
import polars as pl

from intentory.arrays import Bools
from intentory.discovery.task import RELEASED, Task
from intentory.labels import intents_in

JUNK, ENTITY = "junk", "entity_only"  # their names
JUNK_SCORE = 0.05


def groups_by_rule(task: Task, sample: pl.DataFrame, junk: Bools) -> dict[str, Bools]:
    """When the number of clusters is given, a little junk is not worth one of them."""
    groups = {}
    if (entities := task.lexicon.entities) is not None:
        groups[ENTITY] = np.array([entities.is_only_entity(text) for text in sample["text"]], bool)
        junk = junk & ~groups[ENTITY]  # a film may be called 1917
    if task.total is None or junk.mean() * task.total > 0.25:
        groups[JUNK] = junk
    groups = {name: group for name, group in groups.items() if group.any()}
    if task.total is not None and groups:
        others = ~np.any(list(groups.values()), axis=0)
        free = (others & sample["cluster"].is_null().to_numpy()).sum()
        needed = max(0, len(intents_in(task.known["label"])) - len(task.earlier))
        if not needed < task.total - len(task.earlier) - len(groups) <= free:
            return {}
    return groups


def earlier_cluster_of(sample: pl.DataFrame, group: Bools) -> int | None:
    """The earlier cluster that is mostly of this group, if there is one."""
    if sample.filter(group, RELEASED).height:
        return None
    members = sample.select("cluster", inside=group).drop_nulls().group_by("cluster")
    homes = members.agg(pl.sum("inside"), pl.len()).filter(pl.col("inside") > pl.col("len") / 2)
    return int(homes.sort("inside", "cluster")["cluster"][-1]) if len(homes) else None
