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
    if snapshot.tail and snapshot.fits_in_memory and (conversations or reaches_tail(state)):
        return State.of(Snapshot(folder), actions)
    return state


def reaches_tail(state: State) -> bool:
    """Whether a decision may have treated the queries of one of the tail's sums differently."""
    snapshot, pinned = state.snapshot, state.pinned
    if not snapshot.tail or not snapshot.tail.files:
        return False
    since = (action for action in state.actions if action.id > snapshot.about.decided)
    moves = [(action.kind, move) for action in state.moves_since_run for move in action.moves]
    return (
        any(action.run != state.run for action in since)  # made as the run was ending
        or any(kind not in ("merge", "move") for kind, _ in moves)
        or any(kind == "move" and move.source in state.merges for kind, move in moves)
        or snapshot.tail.has_any(pinned.filter(~pinned.is_in(snapshot.queries["key"].implode())))
    )
