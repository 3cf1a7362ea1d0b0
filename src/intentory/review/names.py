"""What may be an intent's name."""

import unicodedata
from collections.abc import Iterable

from intentory.errors import IntentoryError
from intentory.labels import NONE, SEPARATOR
from intentory.text.key import query_key
from intentory.workspace.decisions import SKIP

MAX_CHARACTERS = 100
_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#ERROR!"}


class Names:
    """Checks names, and gives each intent one spelling: `Refund` is the existing `refund`."""

    def __init__(self, existing: Iterable[str]) -> None:
        self._existing = set(existing)
        self._spellings = {query_key(name): name for name in sorted(self._existing)}
        self._spellings[NONE] = NONE

    def checked(self, name: str) -> str:
        if not isinstance(name, str):
            raise IntentoryError(f"An intent's name is a string, not {name!r}.")
        name = name.strip()
        if name in self._existing:
            return name
        if reason := _fault(name):
            raise IntentoryError(f"{name[:MAX_CHARACTERS]!r} cannot be an intent's name: {reason}.")
        return self._spellings.setdefault(query_key(name), name)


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
