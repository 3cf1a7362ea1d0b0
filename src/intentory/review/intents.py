"""Changing whole intents, known or named, and what counts in training and in coverage."""

from collections.abc import Iterable, Sequence

import polars as pl

from intentory.errors import IntentoryError
from intentory.labels import DISCARD, NONE
from intentory.limits import TEXT_CHARACTERS
from intentory.progress import counted
from intentory.review.labelling import edit, ids_of
from intentory.review.names import Names
from intentory.workspace.journal import Action, Edit, Topic
from intentory.workspace.state import State


def rename_intent(state: State, old: str, new: str) -> Action | None:
    _check(state, [old])
    new = Names(state, replaced={old}).checked(new)
    if new == old:
        return None
    if new in state.intents:
        raise IntentoryError(f"There is an intent “{new}” already. To make them one, merge them.")
    if new in (NONE, DISCARD):
        raise IntentoryError(f"`{new}` is no intent's name. To be rid of “{old}”, delete it.")
    return Action("intent", f"Renamed “{old}” to “{new}”", _set(state, [old], Topic.NAME, new))


def describe_intent(state: State, intent: str, description: str) -> Action | None:
    """A blank description takes a person's back."""
    _check(state, [intent])
    if not isinstance(description, str) or len(description) > TEXT_CHARACTERS:
        raise IntentoryError(f"A description is a text of up to {TEXT_CHARACTERS:,} characters.")
    edits = _set(state, [intent], Topic.DESCRIPTION, description.strip() or None)
    return Action("intent", f"Described “{intent}”", edits) if edits else None


def merge_intents(state: State, intents: Sequence[str], into: str) -> Action:
    _check(state, [*intents, into])
    if not (merged := sorted(set(intents) - {into})):
        raise IntentoryError(f"“{into}” cannot be merged with itself. Choose another.")
    summary = f"Merged {', '.join(f'“{each}”' for each in merged)} into “{into}”"
    edits = _set(state, merged, Topic.NAME, into) + _set(state, merged, Topic.LEFT_OUT, None)
    return Action("intent", summary, edits)


def delete_intent(state: State, intent: str) -> Action:
    """Its clusters and answers become undecided, and its known examples are not used."""
    _check(state, [intent])
    return Action("intent", f"Deleted “{intent}”", _set(state, [intent], Topic.NAME, DISCARD))


def remove_examples(state: State, texts: Sequence[str]) -> Action | None:
    """Known examples or queries of the log, which are then never trained on."""
    ids = ids_of(texts)
    examples = ids_of(state.snapshot.known["text"].to_list()), state.singly["id"]
    there = ids.is_in(pl.concat([state.rows(ids)["id"], *examples]).implode())
    if not there.all():
        missing = texts[there.arg_min() or 0]
        raise IntentoryError(f"There is no example {missing!r}. Nothing was changed.")
    changes = state.decisions.changes(ids.unique().to_frame(), removed=True)
    changes = [change for change in changes if change.old != change.new]
    summary = f"Removed {counted(sum(len(change.ids) for change in changes), 'example')}"
    return Action("intent", summary, [], changes) if changes else None


def leave_out(state: State, subjects: Sequence[int | str], out: bool) -> Action | None:
    edits, named = list[Edit](), []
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
            _check(state, [subject])
        if (subject in state.left_out) != out:
            ids = set[int | str](state.catalogue.ids(subject) if isinstance(subject, str) else [])
            edits += [edit(state, Topic.LEFT_OUT, id, out) for id in ids or {subject}]
            named.append(f"“{subject}”" if isinstance(subject, str) else f"cluster {subject}")
    what = ", ".join(named)
    summary = f"Left {what} out of coverage" if out else f"Counted {what} in coverage again"
    return Action("coverage", summary, edits) if edits else None


def _set(state: State, intents: Iterable[str], topic: Topic, value: object) -> list[Edit]:
    edits = (edit(state, topic, id, value) for name in intents for id in state.catalogue.ids(name))
    return [each for each in edits if each.old != each.new]


def _check(state: State, intents: Iterable[str]) -> None:
    for intent in intents:
        if intent not in state.intents:
            raise IntentoryError(f"There is no intent {intent!r}. Nothing was changed.")
