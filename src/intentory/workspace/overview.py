"""A state for runs and their reports, which leaves the tail of a large log on disk."""

from collections.abc import Sequence
from pathlib import Path

from intentory.workspace.decisions import Action
from intentory.workspace.snapshot import Snapshot
from intentory.workspace.state import State


def overview(folder: Path, actions: Sequence[Action]) -> State:
    """The tail is loaded, as in a review, only where its sums would give other figures."""
    state = State.of(snapshot := Snapshot(folder, load_tail=False), actions)
    conversations = any(entry.content.conversations for entry in snapshot.ledger.entries)
    if snapshot.tail and snapshot.fits_in_memory and (conversations or _divides_tail(state)):
        return State.of(Snapshot(folder), actions)
    return state


def reaches_tail(state: State) -> bool:
    """Whether a decision may have treated the queries of one of the tail's sums differently."""
    return len(state.snapshot.from_tail) > 0 or _divides_tail(state)


def _divides_tail(state: State) -> bool:
    snapshot = state.snapshot
    if not snapshot.tail or not snapshot.tail.files:
        return False
    since = (action for action in state.actions if action.id > snapshot.about.decided)
    during_run = any(action.run != state.run for action in since)
    return during_run or any(a.kind not in ("merge", "move") for a in state.moves_since_run)
