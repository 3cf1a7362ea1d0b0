"""Keeping a person from deciding over what someone else decided in the meantime."""

from collections.abc import Collection
from dataclasses import dataclass

from intentory.errors import IntentoryError
from intentory.workspace.decisions import Action, standing
from intentory.workspace.state import State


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
        for later in reversed(state.actions):
            if str(later.id) == position:
                return
            if later.id not in self.own and _subjects(later) & _subjects(action):
                raise Conflict(
                    f"Not saved, since this was decided elsewhere meanwhile: {later.summary}. "
                    "Decide again to overrule it."
                )

    def check_undo(self, state: State) -> None:
        for last in standing(state.actions)[-1:]:
            if last.id not in self.own:
                raise Conflict(f"The latest decision was made elsewhere: {last.summary}.")


def _subjects(action: Action) -> set[int | str]:
    return {*action.clusters, *(edit.subject for edit in action.edits)}
