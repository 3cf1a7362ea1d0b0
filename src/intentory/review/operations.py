"""Each operation looks at a state and gives the action to store, or None if nothing changes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import NONE
from intentory.progress import counted
from intentory.review.names import Names
from intentory.text.key import query_key
from intentory.workspace.decisions import DISCARD, Action, Edit, Move, Topic, latest, standing
from intentory.workspace.state import State

NewIds = Callable[[int], list[int]]


def name(
    state: State, verdicts: Mapping[int, str | None], seen_in: Mapping[int, int] | None = None
) -> Action | None:
    """None takes a cluster's decision back. The same name again accepts its later queries.

    `seen_in` has the number of the run that the person saw a cluster in, if not this one.
    """
    names, edits, others = names_beside(state, verdicts), [], []
    reviewed = latest(state.actions, Topic.REVIEWED)
    for cluster, intent in verdicts.items():
        cluster = state.described(cluster)["cluster"]  # a plain int, whatever was given
        intent = None if intent is None else names.checked(intent)
        run, old = (seen_in or {}).get(cluster, state.run_number), state.verdicts.get(cluster)
        if intent != old or (run > reviewed.get(cluster, 0) and state.unreviewed(cluster)):
            edits.append(Edit(Topic.INTENT, cluster, old, intent))
            others.append(Edit(Topic.REVIEWED, cluster, reviewed.get(cluster), run))
            # A new name for an intent that is left out must not count it in again.
            renamed = intent is not None and intent not in [*state.intents, NONE, DISCARD]
            if intent and renamed and state.label(cluster) in state.left_out - {NONE, DISCARD}:
                others.append(Edit(Topic.LEFT_OUT, intent, intent in state.left_out, True))
    if len(edits) != 1:
        summary = f"Decided {len(edits):,} clusters"
        return Action("name", summary, [*edits, *others]) if edits else None
    phrases = {
        None: "Took back the decision on cluster {}",
        DISCARD: "Discarded cluster {}",
        NONE: "Marked cluster {} out of scope",
    }
    phrase = phrases.get(edits[0].new, "Named cluster {} “{}”")
    if edits[0].old == edits[0].new:
        phrase = "Accepted the later queries of cluster {}"
    return Action("name", phrase.format(edits[0].subject, edits[0].new), [*edits, *others])


def names_beside(state: State, renamed: Iterable[int]) -> Names:
    """The names in use, but for those that only the `renamed` clusters have."""
    others = {state.verdicts.get(c) for c in state.descriptions.keys() - set(renamed)}
    return Names(state.known_intents | {*filter(None, others), *state.answers["intent"]})


def merge(state: State, clusters: Sequence[int], into: int) -> Action:
    target = state.described(into)
    sources = [state.described(c) for c in clusters if c != into]
    sources = list({source["cluster"]: source for source in sources}.values())
    if not sources:
        raise IntentoryError(f"Cluster {into} cannot be merged with itself. Choose another.")
    into, ids = target["cluster"], [source["cluster"] for source in sources]
    lists = {
        column: _interleaved([row[column] for row in (target, *sources)])
        for column in ("top_terms", "top_sites", "examples", "nearest")
    }
    lists["nearest"] = [near for near in lists["nearest"] if near != into]
    edits = [redescribed(state, into, **lists)]
    # Saying that clusters are one thing accepts the name that one of them has.
    inherited = {state.label(cluster) for cluster in ids} - {None, DISCARD}
    if not state.label(into) and len(inherited) > 1:
        raise IntentoryError(f"The clusters have different intents. Name cluster {into} first.")
    if state.label(into) in (DISCARD, NONE) and (lost := sorted(filter(None, inherited - {NONE}))):
        raise IntentoryError(
            f"Cluster {into} is {_called(into, state.label(into))}, so the queries of “{lost[0]}” "
            "would be too. Merge it the other way, or take one of the decisions back first."
        )
    intent = state.label(into) or next(iter(inherited), None)
    if intent != state.verdicts.get(into):
        edits.append(Edit(Topic.INTENT, into, None, intent))
        edits.append(Edit(Topic.REVIEWED, into, None, state.run_number))
    merged = f"cluster {ids[0]}" if len(ids) == 1 else f"{len(ids)} clusters"
    moves = [Move(cluster, into, state.assignments.keys(cluster)) for cluster in ids]
    return Action("merge", f"Merged {merged} into {_called(into, intent)}", edits, moves)


def move(state: State, queries: Sequence[str], to: int | str, new_ids: NewIds) -> Action:
    """`to` is a cluster, or an intent, which gets a cluster if it has none."""
    chosen = found(state, queries)
    answered = (key for key in chosen["key"] if key in state.answered)
    edits = [Edit(Topic.ANSWER, key, state.answered[key], None) for key in answered]
    if isinstance(to, str):
        intent: str | None = Names(state.intents).checked(to)
        homes = (c for c in state.clusters["cluster"] if state.label(c) == intent)
        target = next(homes, None)
        if target is None:
            (target,) = new_ids(1)
            examples = chosen["text"].head(5).to_list()
            edits += [
                created(state, target, chosen["cluster"][0], examples=examples),
                Edit(Topic.INTENT, target, None, intent),
            ]
    else:
        target, intent = state.described(to)["cluster"], state.label(to)
    moves, texts = [], set(chosen["text"])
    for source, taken in chosen.group_by("cluster", maintain_order=True).agg("key").iter_rows():
        moves.append(Move(source, target, pl.Series(taken)))
        examples = state.described(source)["examples"]
        if source != target and texts.intersection(examples):
            staying = [example for example in examples if example not in texts]
            edits.append(redescribed(state, source, examples=staying))
    what = counted(len(chosen), "query", "queries")
    stay = all(move.source == target for move in moves)
    summary = f"Confirmed {what} in" if stay else f"Moved {what} to"
    return Action("move", f"{summary} {_called(target, intent)}", edits, moves)


def found(state: State, queries: Sequence[str]) -> pl.DataFrame:
    """Their rows of `state.queries`, or an error if one has none."""
    keys = pl.Series([query_key(query) for query in queries], dtype=pl.String)
    state = state.with_queries(keys)
    rows = state.snapshot.queries["key"].is_in(keys.implode()).arg_true().to_numpy()
    chosen = state.queries_at(rows)
    if missing := set(keys) - set(chosen["key"]):
        raise IntentoryError(f"There is no query {min(missing)!r}. Nothing was changed.")
    if chosen.is_empty():
        raise IntentoryError("Choose at least one query.")
    return chosen


def logged(state: State, keys: Iterable[str]) -> set[str]:
    """Those of the `keys` that the log has."""
    wanted = pl.Series(list(keys), dtype=pl.String)
    own = state.snapshot.with_queries(wanted).queries["key"]
    return set(own.filter(own.is_in(wanted.implode())))


def check_intents(state: State, intents: Iterable[str]) -> None:
    for intent in intents:
        if intent not in state.intents:
            raise IntentoryError(f"There is no intent {intent!r}. Nothing was changed.")


def leave_out(state: State, subjects: Sequence[int | str], out: bool) -> Action | None:
    edits = []
    for subject in dict.fromkeys(subjects):
        if not out and subject in state.left_out:
            pass  # it can be counted again even if it is gone
        elif not isinstance(subject, str):
            subject = state.described(subject)["cluster"]
            if not out and (intent := state.label(int(subject))) in state.left_out:
                raise IntentoryError(
                    f"Cluster {subject} is left out with its intent. Count in “{intent}” instead."
                )
        elif subject not in (NONE, DISCARD):
            check_intents(state, [subject])
        if (subject in state.left_out) != out:
            edits.append(Edit(Topic.LEFT_OUT, subject, not out, out))
    what = ", ".join(
        f"“{e.subject}”" if isinstance(e.subject, str) else f"cluster {e.subject}" for e in edits
    )
    summary = f"Left {what} out of coverage" if out else f"Counted {what} in coverage again"
    return Action("coverage", summary, edits) if edits else None


def undo(state: State, expected: int | None = None) -> Action:
    """Reverse the latest standing action. With `expected`, only if that is its id."""
    if not (actions := standing(state.actions)):
        raise IntentoryError("There is nothing to undo.")
    last = actions[-1]
    if expected not in (None, last.id):
        raise IntentoryError(
            f"Nothing was undone, since a later decision was made elsewhere: {last.summary}."
        )
    edits = [replace(e, old=e.new, new=e.old) for e in last.edits if e.topic != Topic.SEEN]
    moves = [Move(move.target, move.source, move.keys) for move in last.moves]
    # A cluster that the action made goes away, also with the queries that later runs sent to it.
    made = {edit.subject for edit in last.edits if edit.topic == Topic.SEEN and edit.old is None}
    if last.run != state.run:
        for back in {move.source: move for move in moves if move.source in made}.values():
            keys = state.assignments.keys(back.source)
            later = keys.filter(~keys.is_in(pl.concat([move.keys for move in moves]).implode()))
            moves += [replace(back, keys=later)] if len(later) else []
    return Action("undo", f"Undone: {last.summary}", edits, moves, undoes=last.id)


def stamped(state: State, action: Action) -> Action:
    """The action as it is stored: with its run, and the clusters as the person saw them."""
    touched = sorted(action.clusters & state.descriptions.keys())
    seen = [Edit(Topic.SEEN, cluster, {}, state.recorded[cluster]) for cluster in touched]
    return replace(action, edits=[*seen, *action.edits], run=state.run)


def created(state: State, cluster: int, parent: int, **columns: Any) -> Edit:
    """A new cluster, which lies where its parent does."""
    own = {"cluster": cluster, "covered_by": None, "suggested_name": f"cluster_{cluster}"}
    lists = {"title": None, "top_terms": [], "top_sites": [], "nearest": [parent]}
    return Edit(Topic.SEEN, cluster, None, state.described(parent) | own | lists | columns)


def redescribed(state: State, cluster: int, **columns: Any) -> Edit:
    old = {column: state.described(cluster)[column] for column in columns}
    return Edit(Topic.DESCRIPTION, cluster, old, columns)


def _interleaved(lists: list[list[Any]]) -> list[Any]:
    mixed = dict.fromkeys(item for row in zip_longest(*lists) for item in row if item is not None)
    return list(mixed)[: max(map(len, lists))]


def _called(cluster: int, intent: str | None) -> str:
    if intent in (NONE, DISCARD):
        return "out of scope" if intent == NONE else "discarded"
    return f"“{intent}”" if intent else f"cluster {cluster}"
