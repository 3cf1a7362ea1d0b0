"""What is known of each language, as data: `<code>/<topic>.toml`. See docs/languages.md.

In those files a string is a list of words, in which `_` joins the words of a phrase. An array is a
list of regular expressions, in which `{key}` stands for another entry of the same file.
"""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeAlias

from intentory.storage.parts import schema

Table: TypeAlias = dict[str, Any]

FOLDER = Path(__file__).parent
NOTHING = r"[^\s\S]"  # a pattern that never matches, in Python and in Polars
_NOT_STORED = ("cases", "privacy")  # what is shown always follows the newest rules of privacy
_REFERENCE = re.compile(r"\{([a-z_]+)\}")


@dataclass(frozen=True, eq=False)
class Languages:
    """The data that a model stored, and the installed files for the topics that it did not."""

    SCHEMA = schema("stored")

    stored: dict[str, dict[str, Table]] = field(default_factory=dict, repr=False)

    def tables(self, topic: str) -> dict[str, Table]:
        """By the code of each language that has this file."""
        return self.stored[topic] if topic in self.stored else _read(topic)

    def words(self, topic: str, key: str, code: str | None = None) -> list[str]:
        """A list's words and phrases, in one language or in all."""
        return [word for table in self._of(topic, code) for word in _words(table.get(key, ""))]

    def pattern(self, topic: str, key: str, code: str | None = None) -> str:
        """A group that matches any item of an entry, in one language or in all. Words match inside
        longer ones too, so the caller adds the boundaries."""
        return _any([item for table in self._of(topic, code) for item in _items(table, key)])

    def snapshot(self) -> Self:
        """With every topic stored, so that later changes to the files change nothing."""
        topics = {file.stem for file in FOLDER.glob("*/*.toml")}.difference(_NOT_STORED)
        return type(self)({topic: self.tables(topic) for topic in sorted({*topics, *self.stored})})

    def _of(self, topic: str, code: str | None) -> list[Table]:
        return [table for each, table in self.tables(topic).items() if code in (None, each)]


INSTALLED = Languages()


@cache
def _read(topic: str) -> dict[str, Table]:
    files = sorted(FOLDER.glob(f"*/{topic}.toml"))
    return {file.parent.name: tomllib.loads(file.read_text("utf-8")) for file in files}


def _words(listed: str) -> list[str]:
    return [word.replace("_", " ") for word in listed.split()]


def _items(table: Table, key: str) -> list[str]:
    entry = table.get(key, "")
    if isinstance(entry, str):
        longest_first = sorted(_words(entry), key=len, reverse=True)
        return [re.escape(word).replace("\\ ", " ") for word in longest_first]
    return [_REFERENCE.sub(lambda name: _any(_items(table, name[1])), item) for item in entry]


def _any(items: list[str]) -> str:
    return f"(?:{'|'.join(items) or NOTHING})"
