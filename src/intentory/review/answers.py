"""A person's word on single queries: their intent, or their kind."""

from collections.abc import Mapping, Sequence

from intentory.errors import IntentoryError
from intentory.labels import SEPARATOR, join_labels, split_labels
from intentory.progress import counted
from intentory.review.names import Names
from intentory.review.operations import found, logged
from intentory.text.key import query_key
from intentory.text.kinds import Kind
from intentory.workspace.decisions import SKIP, Action, Edit, Topic
from intentory.workspace.state import State

KINDS = tuple(Kind)


def answer(state: State, answers: Mapping[str, str | None]) -> Action | None:
    """By text: an intent, new or not, `none`, DISCARD, or None to skip the question."""
    names, edits, texts = Names(state.intents), {}, {}
    for text, intent in answers.items():
        if not isinstance(text, str) or not (key := query_key(text)):
            raise IntentoryError(f"An answer is about a text, not {text!r:.60}.")
        label, old = (
            SKIP if intent is None else checked_label(names, intent),
            state.answered.get(key),
        )
        if label != old and (label != SKIP or old is None):
            edits[key], texts[key] = Edit(Topic.ANSWER, key, old, label), text
    if not edits:
        return None
    in_log = logged(state, edits)
    others = [Edit(Topic.TEXT, key, None, texts[key]) for key in edits if key not in in_log]
    others += [Edit(Topic.REMOVED, key, True, None) for key in edits if key in state.removed]
    summary = f"Answered {counted(len(edits), 'question')}"
    if len(edits) == 1:
        (only,) = edits.values()
        summary = "Skipped a question" if only.new == SKIP else f"Answered “{only.new}”"
    return Action("answer", summary, [*edits.values(), *others])


def checked_label(names: Names, label: str) -> str:
    """One query, unlike a cluster, may have several intents."""
    if isinstance(label, str) and SEPARATOR in label and (intents := split_labels(label)):
        return join_labels(tuple(map(names.checked, intents)))
    return SKIP if label == SKIP else names.checked(label)


def set_kind(state: State, queries: Sequence[str] | int, kind: str) -> Action | None:
    """Of some queries, or of all in a cluster."""
    if kind not in KINDS:
        raise IntentoryError(f"There is no kind `{kind}`. Choose from {', '.join(KINDS)}.")
    if isinstance(queries, Sequence):
        subjects = found(state, queries)["key"].to_list()
        what = counted(len(subjects), "query", "queries")
    else:
        subjects, what = [state.described(queries)["cluster"]], f"cluster {queries}"
    changed = (subject for subject in subjects if state.kinds.get(subject) != kind)
    edits = [Edit(Topic.KIND, subject, state.kinds.get(subject), kind) for subject in changed]
    return Action("kind", f"Marked {what} as {kind.replace('_', ' ')}", edits) if edits else None
