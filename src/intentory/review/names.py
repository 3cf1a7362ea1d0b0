"""What may be an intent's name, and which intent a name means."""

import unicodedata
from collections.abc import Container

from intentory.errors import IntentoryError
from intentory.labels import DISCARD, NONE, SEPARATOR, SKIP, join_labels, split_labels
from intentory.text.key import query_key
from intentory.workspace.journal import Edit, Topic
from intentory.workspace.state import State

MAX_CHARACTERS = 100
_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#ERROR!"}


class Names:
    """Checks the names of one action, and finds or makes their intents.

    An intent has one spelling: `Lost card` means the existing `lost_card`. The intents that are
    being `replaced` may be respelled or renamed.
    """

    def __init__(self, state: State, replaced: Container[str | None] = ()) -> None:
        self._ids = {name: id for id, name in reversed(state.catalogue.names.items())}
        self._spellings = {_key(name): name for name in state.intents if name not in replaced}
        self._spellings[NONE] = NONE
        self._replaced, self._action = replaced, state.decisions.position + 1
        self.edits: list[Edit] = []  # that make the new intents

    def checked(self, name: str) -> str:
        if not isinstance(name, str):
            raise IntentoryError(f"An intent's name is a string, not {name!r}.")
        if (name := name.strip()) in self._ids:
            return name
        if reason := _fault(name):
            raise IntentoryError(f"{name[:MAX_CHARACTERS]!r} cannot be an intent's name: {reason}.")
        return self._spellings.setdefault(_key(name), name)

    def checked_label(self, label: str, skips: bool = True) -> str:
        """One query, unlike a cluster, may have several intents."""
        if isinstance(label, str) and SEPARATOR in label and (intents := split_labels(label)):
            return join_labels(tuple(dict.fromkeys(map(self.checked, intents))))
        return SKIP if skips and label == SKIP else self.checked(label)

    def rename(self, old: str, new: str) -> None:
        """Let a new name stand for the intent `old`, if it is being replaced."""
        if old in self._replaced and old in self._ids and new not in [*self._ids, NONE, DISCARD]:
            self._ids[new] = self._ids.pop(old)
            self.edits.append(Edit(Topic.NAME, self._ids[new], old, new))

    def label(self, checked: str) -> str:
        """As it is stored: with ids."""
        if checked in (NONE, DISCARD):
            return checked
        for name in (name for name in split_labels(checked) if name not in self._ids):
            self._ids[name] = f"#{self._action}.{len(self.edits)}"
            self.edits.append(Edit(Topic.NAME, self._ids[name], None, name))
        return SEPARATOR.join(self._ids[name] for name in split_labels(checked))


def _key(name: str) -> str:
    return query_key(name.replace("_", " "))


def _fault(name: str) -> str | None:
    kinds = {unicodedata.category(character) for character in name}
    if not kinds - {"Cf", "Zs"}:
        return "it is blank"
    if SEPARATOR in name:
        return f"`{SEPARATOR}` joins several labels, and a cluster has one"
    if kinds & {"Cc", "Cs", "Zl", "Zp"}:
        return "it holds a line break or a control character"
    if len(name) > MAX_CHARACTERS:
        return f"it is longer than {MAX_CHARACTERS} characters"
    if name == SKIP:
        return "it stands for a skipped question"
    if name in _SPREADSHEET_ERRORS:
        return "it is a spreadsheet's error value"
    return None
