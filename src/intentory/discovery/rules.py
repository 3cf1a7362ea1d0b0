"""The clusters that need no model: bare entities, error messages, small talk, answers and junk."""

from math import ceil

import numpy as np
import polars as pl

from intentory.arrays import Bools
from intentory.discovery.chats.kinds import ANSWERS, JUNK
from intentory.discovery.task import RELEASED, Task
from intentory.labels import intents_in
from intentory.text.frames import Frames
from intentory.text.frames.errors import pasted_errors
from intentory.text.kinds import Kind

BARE = ENTITY, NAVIGATIONAL = "entity_only", "navigational"  # clusters' names
ERRORS = "error_message"
_MUCH_TALK = 0.05  # of the queries must be small talk for it to get one of a given total
_MANY_NAMES = 0.2  # of the traffic or of the queries; fewer bare names stay one cluster
_SUBJECT_SHARE, _SUBJECT_SIZE = 0.05, 10  # of the log, and queries, for each subject of theirs


def groups_by_rule(task: Task, sample: pl.DataFrame, frames: Frames | None) -> dict[str, Bools]:
    """The members of each group, by its name."""
    names = sample["by_rule"].fill_null("").to_numpy()
    if frames is not None:
        names = np.where(pasted_errors(sample["text"].to_list()) & (names == ""), ERRORS, names)
        bare = np.array([frames.is_navigational(text) for text in sample["prepared"]], bool)
        names = np.where(bare & (names == ""), NAVIGATIONAL, names)
    if (entities := task.lexicon.entities) is not None:
        bare = np.array([entities.is_only_entity(text) for text in sample["text"]], bool)
        names = np.where(bare & (names == ""), ENTITY, names)
    return {name: names == name for name in sorted(set(names) - {""})}


def by_subject(task: Task, sample: pl.DataFrame, bare: Bools | None) -> tuple[Bools, int]:
    """Where the queries that only name something are much of a log, they are clustered by subject.
    Gives the rows for that, if any, and the number of clusters to open for them."""
    nothing = np.zeros(len(sample), bool), 0
    if bare is None:
        return nothing
    free = sample["cluster"].is_null().to_numpy()
    # A query that has a cluster goes with most of that cluster.
    shares = sample.select("cluster", bare=bare).select(pl.mean("bare").over("cluster"))
    rows = np.where(free, bare, shares["bare"].to_numpy() > 0.5)
    earlier = sample.filter(rows)["cluster"].drop_nulls().n_unique()
    if earlier and sample.filter(rows, RELEASED).is_empty():
        return (rows, 0) if earlier > 1 else nothing
    share = max(np.average(rows & free, weights=sample["count"].clip(1)), np.mean(rows & free))
    new = min(ceil(share / _SUBJECT_SHARE), int((rows & free).sum()) // _SUBJECT_SIZE)
    return (rows, new) if task.total is None and share > _MANY_NAMES and new > 1 else nothing


def within_total(task: Task, sample: pl.DataFrame, groups: dict[str, Bools]) -> dict[str, Bools]:
    """The groups that get a cluster when the number of clusters is given.

    All small talk shares one. A group under a quarter of the mean cluster's size gets none.
    """
    if (total := task.total) is None:
        return groups
    earlier = {n: g for n, g in groups.items() if earlier_cluster_of(sample, g) is not None}
    new = {name: group for name, group in groups.items() if name not in earlier}
    free = sample["cluster"].is_null().to_numpy()
    talk = np.zeros(len(sample), bool)
    for name in set(new) - {*BARE, ERRORS, ANSWERS, JUNK}:
        talk |= new.pop(name)
    new = {n: g for n, g in new.items() if n == ENTITY or g.mean() * total > 0.25}
    if talk.mean() > _MUCH_TALK:
        new[Kind.SMALL_TALK.value] = talk
    new = {name: group for name, group in new.items() if (group & free).any()}
    needed = max(0, len(intents_in(task.known["label"])) - len(task.earlier))
    for chosen, opened in (earlier | new, len(new)), (earlier, 0):
        others = free & ~np.any(list(chosen.values()), axis=0)
        if needed < total - len(task.earlier) - opened <= others.sum():
            return chosen
    return earlier if total == len(task.earlier) else {}


def earlier_cluster_of(sample: pl.DataFrame, group: Bools) -> int | None:
    """The earlier cluster that is mostly of this group, if there is one."""
    if sample.filter(group, RELEASED).height:
        return None
    members = sample.select("cluster", inside=group).drop_nulls().group_by("cluster")
    mostly = members.agg(pl.sum("inside"), pl.len()).filter(pl.col("inside") > pl.col("len") / 2)
    return int(mostly.sort("inside", "cluster")["cluster"][-1]) if len(mostly) else None
