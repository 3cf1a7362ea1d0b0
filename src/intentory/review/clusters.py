"""Changing which queries a cluster has: merge and move. `split.py` has the third way."""

from collections.abc import Sequence

import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import DISCARD, NONE, Origin
from intentory.progress import counted
from intentory.review.labelling import confirmed, edit, found, members, relabelled
from intentory.review.names import Names
from intentory.text.kinds import Kind
from intentory.workspace.journal import Action, Topic
from intentory.workspace.state import State


def merge(state: State, clusters: Sequence[int], into: int) -> Action:
    """Saying that clusters are one thing accepts the intent that one of them has."""
    into = state.described(into)["cluster"]
    sources = sorted({state.described(cluster)["cluster"] for cluster in clusters} - {into})
    if not sources:
        raise IntentoryError(f"Cluster {into} cannot be merged with itself. Choose another.")
    inherited = sorted({state.label(cluster) or NONE for cluster in sources} - {NONE, DISCARD})
    if not (intent := state.label(into)) and len(inherited) > 1:
        raise IntentoryError(f"The clusters have different intents. Name cluster {into} first.")
    if intent in (DISCARD, NONE) and inherited:
        raise IntentoryError(
            f"Cluster {into} is {_called(into, intent)}, so the queries of “{inherited[0]}” "
            "would be too. Merge it the other way, or take one of the decisions back first."
        )
    intent = intent or next(iter(inherited), None)
    edits = [edit(state, Topic.LABEL, each, None) for each in sources if each in state.verdicts]
    is_named, queries = into in state.verdicts, members(state, [*sources, into])
    # Discarded and out-of-scope queries stay so, including those that joined after that decision.
    aside = [each for each in sources if state.label(each) in (NONE, DISCARD)]
    changes = []
    for each in aside:
        later = queries.filter(~pl.col("reviewed"), cluster=each)
        changes += state.decisions.changes(later, label=state.label(each), origin=Origin.INFERRED)
    moving = queries.filter(pl.col("cluster") != into) if is_named else queries
    labelled = ~pl.col("cluster").is_in(aside) & bool(intent)
    changes += state.decisions.changes(moving.filter(~labelled), cluster=into)
    if intent:
        label = Names(state).label(intent)
        edits += [] if is_named else [edit(state, Topic.LABEL, into, label)]
        changes += relabelled(state, moving.filter(labelled), pl.lit(label, pl.String), into)
    merged = f"cluster {sources[0]}" if len(sources) == 1 else f"{len(sources)} clusters"
    return Action("merge", f"Merged {merged} into {_called(into, intent)}", edits, changes)


def move(state: State, queries: Sequence[str], to: int | str) -> Action:
    """To an intent, which labels them where they are, or into a cluster, whose intent they then
    have as soon as it has one."""
    rows, names = found(state, queries), Names(state)
    what = counted(len(rows), "query", "queries")
    if isinstance(to, str):
        intent = names.checked_label(to, skips=False)
        changes = confirmed(state, rows, label=names.label(intent))
        summary, is_request = f"Moved {what} to {_called(0, intent)}", intent not in (NONE, DISCARD)
    else:
        to, own = state.described(to)["cluster"], state.label(to)
        follows = None if own in (NONE, DISCARD) else state.run_number
        label = own and names.label(own)
        changes = confirmed(state, rows, label=label, follows=follows, cluster=to)
        verb = "Confirmed {} in" if (rows["cluster"] == to).all() else "Moved {} to"
        summary = f"{verb.format(what)} {_called(to, own)}"
        is_request = follows is not None and state.described(to)["kind"] == Kind.REQUEST
    if is_request:  # a query with an intent is a request, unless a person has corrected its kind
        others = rows.filter(pl.col("kind") != Kind.REQUEST.value, ~pl.col("corrected"))
        changes += state.decisions.changes(others, kind=Kind.REQUEST)
    return Action("move", summary, names.edits, changes, dict(rows["id", "text"].rows()))


def _called(cluster: int, intent: str | None) -> str:
    if intent in (NONE, DISCARD):
        return "out of scope" if intent == NONE else "discarded"
    return f"“{intent}”" if intent else f"cluster {cluster}"
