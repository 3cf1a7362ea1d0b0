"""Giving each query of the sample a cluster with a lasting id, by rule or by the task's method."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from intentory.arrays import Bools, Floats, Ints
from intentory.discovery.by_intent import choose_frames
from intentory.discovery.fitting.fit import Fit, fit
from intentory.discovery.rules import (
    BARE,
    NAVIGATIONAL,
    by_subject,
    earlier_cluster_of,
    groups_by_rule,
    within_total,
)
from intentory.discovery.task import RELEASED, Task
from intentory.errors import IntentoryError
from intentory.labels import intents_in
from intentory.text.frames import Frames
from intentory.text.kinds import Kind

_JUNK_SCORE = 0.05  # of junk and answers, which keeps them out of training


@dataclass(frozen=True)
class Clustering:
    # With every cluster and score, and whether that cluster is `matched` by a known intent.
    sample: pl.DataFrame
    centres: dict[int, Floats]  # of the clusters that the method formed
    names: dict[int, str]  # of those that were formed by rule
    subjects: list[int]  # the clusters of bare names, if those are divided by subject
    frames: Frames | None  # if the clusters follow intents and not subjects
    projection: Floats | None  # of vectors onto those frames


def cluster_sample(task: Task, sample: pl.DataFrame) -> Clustering:
    _check_total(task, sample)
    frames = choose_frames(task, sample.filter(pl.col("by_rule").is_null())["prepared"].to_list())
    groups = groups_by_rule(task, sample, frames)
    free = sample["cluster"].is_null().to_numpy()
    clusters = sample["cluster"].fill_null(0).to_numpy().copy()
    scores, matched = np.ones(len(sample)), np.zeros(len(sample), bool)

    bare, new_subjects = by_subject(task, sample, groups.get(NAVIGATIONAL))
    if bare.any():
        groups = {name: rows & ~bare for name, rows in groups.items() if name != NAVIGATIONAL}

    modelled, names, opened = ~bare, {}, {}  # `opened` has the members of new clusters by rule
    for name, group in within_total(task, sample, groups).items():
        modelled &= ~group
        if (earlier := earlier_cluster_of(sample, group)) is not None:
            clusters[group & free], names[earlier] = earlier, name
            if name not in BARE:  # a request that strayed into it must not draw others there
                modelled &= free | (clusters != earlier)
        elif (group & free).any():
            opened[name] = np.flatnonzero(group & free)

    def place(found: Fit, part: Bools) -> list[int]:
        """Fill the clusters that stay, and give their ids. New ones are added to `members`."""
        rows = np.flatnonzero(part)
        ids = sample.filter(part)["cluster"].drop_nulls().unique().sort().to_list()
        scores[rows], matched[rows] = found.scores, found.matched
        for number in range(len(found.centres)):
            joining = rows[(found.clusters == number) & free[rows]]
            if number < len(ids):
                clusters[joining] = ids[number]
            else:
                members.append(joining)
        return ids

    found, members, kept, subjects = None, list[Ints](), [], []
    if modelled.any():
        room = None if task.total is None else task.total - len(task.earlier) - len(opened)
        kept = place(found := fit(task, sample.filter(modelled), room, frames), modelled)
    intents = len(members)
    if bare.any():
        without_known = replace(task, known=task.known.clear())
        subjects = place(fit(without_known, sample.filter(bare), new_subjects), bare)
    scores[sample["kind"].is_in([Kind.ANSWER, Kind.JUNK]).to_numpy()] = _JUNK_SCORE

    new = lasting_ids(task, sample, [*members, *opened.values()])
    for cluster, rows in zip(new, [*members, *opened.values()], strict=True):
        clusters[rows] = cluster
    score = pl.col("score").fill_null(pl.Series(scores.round(4))).cast(pl.Float32)
    return Clustering(
        sample.with_columns(cluster=clusters, score=score, matched=matched),
        centres=dict(zip(kept + new[:intents], found.centres, strict=False)) if found else {},
        names=names | dict(zip(new[len(members) :], opened, strict=True)),
        subjects=subjects + new[intents : len(members)],
        frames=frames,
        projection=found.projection if found else None,
    )


def lasting_ids(
    task: Task, queries: pl.DataFrame, members: list[Ints], taken: Container[int] = ()
) -> list[int]:
    """An id for each new cluster: that of an earlier one most of whose `queries` it has, or else
    one that was never used, the lowest for the cluster with the most traffic."""
    previous, staying = queries["previous"], {*task.earlier["cluster"], *task.retired}
    sizes, ids = Counter(previous.drop_nulls()), dict[int, int]()
    shared = [
        (times, old, new)
        for new, rows in enumerate(members)
        for old, times in Counter(previous.gather(rows).drop_nulls()).items()
        if 2 * times > sizes[old] and old not in staying and old not in taken
    ]
    ids |= {new: old for _, old, new in sorted(shared)}
    counts = queries["count"].to_numpy()
    others = sorted(
        set(range(len(members))) - ids.keys(), key=lambda n: (-counts[members[n]].sum(), n)
    )
    ids |= zip(others, task.new_ids(len(others)), strict=True)
    return [ids[new] for new in range(len(members))]


def _check_total(task: Task, sample: pl.DataFrame) -> None:
    if task.total is None:
        return
    known = len(intents_in(task.known["label"]))
    free, kept = sample["cluster"].null_count(), len(task.earlier)
    if task.total <= known:
        problem = f"is the total, so it must exceed the {known:,} known intents"
    elif task.total > kept + free:
        problem = f"is more than the {free:,} distinct queries to group"
        problem += f" and the {kept:,} decided clusters" if kept else ""
    elif task.total < kept + sample.select(RELEASED.any()).item():
        problem = f"is the total, so it must exceed the {kept:,} decided clusters"
    else:
        return
    raise IntentoryError(f"--clusters {task.total:,} {problem}.")
