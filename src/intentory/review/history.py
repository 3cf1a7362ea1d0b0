"""Going back through the decisions, and not deciding over what someone else did meanwhile."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import split_labels
from intentory.workspace.journal import Action, Change, standing
from intentory.workspace.state import State


def undo(state: State, expected: int | None = None) -> Action:
    """Reverse the latest standing action. With `expected`, only if that is its id."""
    if not (actions := standing(state.decisions.actions)):
        raise IntentoryError("There is nothing to undo.")
    last = actions[-1]
    if expected not in (None, last.id):
        raise IntentoryError(
            f"Nothing was undone, since a later decision was made elsewhere: {last.summary}."
        )
    edits = [replace(edit, old=edit.new, new=edit.old) for edit in reversed(last.edits)]
    changes = [Change(change.ids, change.new, change.old) for change in reversed(last.changes)]
    if last.kind == "split":  # its parts go, also with the queries that later runs sent to them
        parent = last.changes[0].old["cluster"]
        parts = state.members(set(last.clusters) - {parent}, "id", "cluster")
        later = parts.filter(~pl.col("id").is_in(last.ids))
        changes += state.decisions.changes(later, cluster=parent)
    return Action("undo", f"Undone: {last.summary}", edits, changes, undoes=last.id)


class Conflict(IntentoryError):
    """The workspace is no longer as the person saw it."""


@dataclass(frozen=True)
class Seen:
    """What a person knew when they decided."""

    version: str  # of the state that they were shown
    own: Collection[int]  # the actions that they made themselves

    def check(self, state: State, action: Action) -> None:
        run, _, position = self.version.rpartition(".")
        if run not in state.snapshot.about.runs:
            raise Conflict("Not saved: this is another workspace than the one that was shown.")
        if run != state.run and action.clusters:
            raise Conflict("Not saved: the clusters were formed anew meanwhile. Look again.")
        for later in reversed(state.decisions.actions):
            if str(later.id) == position:
                return
            if later.id not in self.own and _overlap(later, action):
                raise Conflict(
                    f"Not saved, since this was decided elsewhere meanwhile: {later.summary}. "
                    "Decide again to overrule it."
                )

    def check_undo(self, state: State) -> None:
        for last in standing(state.decisions.actions)[-1:]:
            if last.id not in self.own:
                raise Conflict(f"The latest decision was made elsewhere: {last.summary}.")


def _overlap(first: Action, second: Action) -> bool:
    """Whether they are about one query or cluster, or one changes an intent that both use."""
    edited = [{edit.subject for edit in action.edits} for action in (first, second)]
    used = [{*action.clusters, *_intents(action)} for action in (first, second)]
    shared = edited[0] & (edited[1] | used[1]) or edited[1] & used[0]
    return bool(shared or np.isin(first.ids, second.ids).any())


def _intents(action: Action) -> set[str]:
    return {id for change in action.changes for id in split_labels(change.new.get("label") or "")}
