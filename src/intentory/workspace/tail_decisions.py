"""When the sums of a large log's tail can stand for its queries, in a run or a report."""

from intentory.workspace.state import State


def needs_tail(state: State) -> bool:
    """Whether a state that left its tail on disk would differ from a review's, which loads it."""
    snapshot = state.snapshot
    conversations = any(entry.content.conversations for entry in snapshot.ledger.entries)
    return bool(
        snapshot.tail and snapshot.fits_in_memory and (conversations or _divides_tail(state))
    )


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
