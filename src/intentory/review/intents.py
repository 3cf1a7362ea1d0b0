"""Changing whole intents, known or named: rename, merge, delete, and remove an example."""

from collections.abc import Sequence

from intentory.errors import IntentoryError
from intentory.labels import NONE, SEPARATOR, intents_in, split_labels
from intentory.progress import counted
from intentory.review.names import Names
from intentory.review.operations import check_intents, logged
from intentory.text.key import query_key
from intentory.workspace.decisions import DISCARD, Action, Edit, Topic, latest
from intentory.workspace.state import State


def rename_intent(state: State, old: str, new: str) -> Action | None:
    check_intents(state, [old])
    others = [intent for intent in state.intents if intent != old]
    new = Names(others).checked(new)
    if new in others:
        raise IntentoryError(f"There is an intent “{new}” already. To make them one, merge them.")
    if new in (NONE, DISCARD):
        raise IntentoryError(f"`{new}` is no intent's name. To be rid of “{old}”, delete it.")
    if new == old:
        return None
    edits = _replaced(state, {old}, new)
    if (old in state.left_out) != (new in state.left_out):
        edits.append(Edit(Topic.LEFT_OUT, new, new in state.left_out, old in state.left_out))
    return Action("intent", f"Renamed “{old}” to “{new}”", edits)


def merge_intents(state: State, intents: Sequence[str], into: str) -> Action:
    check_intents(state, [*intents, into])
    if not (merged := set(intents) - {into}):
        raise IntentoryError(f"“{into}” cannot be merged with itself. Choose another.")
    summary = f"Merged {', '.join(f'“{each}”' for each in sorted(merged))} into “{into}”"
    return Action("intent", summary, _replaced(state, merged, into))


def delete_intent(state: State, intent: str) -> Action:
    """Its clusters and answers become undecided, and its known examples are not used."""
    check_intents(state, [intent])
    return Action("intent", f"Deleted “{intent}”", _replaced(state, {intent}, None))


def remove_examples(state: State, texts: Sequence[str]) -> Action | None:
    """Known examples or queries of the log, which are then never trained on."""
    keys = set(map(query_key, texts))
    missing = keys - logged(state, keys)
    if missing := missing - {*map(query_key, state.snapshot.known["text"]), *state.answered}:
        raise IntentoryError(f"There is no example {min(missing)!r}. Nothing was changed.")
    edits = [Edit(Topic.REMOVED, key, None, True) for key in sorted(keys - state.removed)]
    return Action("intent", f"Removed {counted(len(edits), 'example')}", edits) if edits else None


def _replaced(state: State, old: set[str], new: str | None) -> list[Edit]:
    """The edits that put `new` wherever one of the `old` names stands."""
    edits = [Edit(Topic.INTENT, c, name, new) for c, name in state.verdicts.items() if name in old]
    for key, label in state.answered.items():
        if old.intersection(intents := split_labels(label)):
            names = dict.fromkeys(filter(None, (new if each in old else each for each in intents)))
            edits.append(Edit(Topic.ANSWER, key, label, SEPARATOR.join(names) or None))
    stored = latest(state.actions, Topic.RENAMED)
    for name in sorted(intents_in(state.snapshot.known["label"])):
        if stored.get(name, name) in old:
            edits.append(Edit(Topic.RENAMED, name, stored.get(name), new or DISCARD))
    return edits + [
        Edit(Topic.LEFT_OUT, name, True, False) for name in old if name in state.left_out
    ]
